"""What is said about the wrong answers above a threshold. Values are users' text, and must be shown as text."""

from selective.core.samples.evidence import Evidence
from selective.core.samples.units import Sample
from selective.diagnostics.patterns import Pattern
from selective.wording import numbers

LONGEST_VALUE = 60
NO_RISE = "None of note: apart from small wobbles, a stricter threshold never gives a higher FDR here."
RISE = (
    "In a rise, a stricter threshold gives a higher FDR. "
    "The model may be confidently wrong there, or the labels may be."
)
RELABELLING = (
    "Relabelling or dropping only the errors voids the guarantee, because it can only lower the FDR. "
    "Review right and wrong answers alike, or certify again on fresh rows."
)
DESCRIPTIVE = "This is descriptive: it shows no cause and certifies nothing."


def untested(evidence: Evidence) -> str:
    return f"With {' and '.join(evidence.kinds)}, a rise is not tested, so any of these may be chance."


def counted(errors: int, answered: int, threshold: float, sample: Sample) -> str:
    evidence = sample.evidence
    where = f"With a score {numbers.sign(sample.comparison)} {numbers.short_threshold(threshold, sample.counts)}"
    answers = numbers.plural(answered, "answer") + (" with a true label" if evidence and evidence.judged else "")
    verbs = ("loses credit", "lose credit") if evidence and evidence.partial_credit else ("is wrong", "are wrong")
    unweighted = " These are counts of rows, without their weights." if evidence and evidence.weighted else ""
    return f"{where}, {errors:,} of {answers} {verbs[errors != 1]}.{unweighted}"


def described(pattern: Pattern, errors: int, answered: int) -> str:
    among = f"{pattern.errors:,} of the {errors:,} errors ({numbers.percent(pattern.errors / errors, digits=2)})"
    if pattern.column is None:
        label, prediction = map(quoted, pattern.values)
        expected = "under 1" if pattern.expected < 1 else f"about {pattern.expected:,.0f}"
        return f"{label} predicted as {prediction}: {among}, where chance would give {expected}."
    value = pattern.values[0] if pattern.is_range and pattern.values[0] else quoted(pattern.values[0])
    share = numbers.percent(pattern.answered / answered, digits=2)
    overall = f"{pattern.answered:,} of the {answered:,} answers ({share})"
    return f"{_shortened(pattern.column)} is {value}: {among}, but only {overall}."


def shown_rows(shown: int, total: int, evidence: Evidence | None) -> str:
    text = "Most confident first."
    if shown < total:
        text = f"The {shown:,} most confident of {total:,} rows. The download has them all."
    return f"{text} Rows that only the judge marked wrong are left out." if evidence and evidence.judged else text


def quoted(value: str) -> str:
    return f"“{_shortened(value)}”" if value else "blank"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 1]}…"
