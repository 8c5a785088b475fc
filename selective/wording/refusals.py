"""The cause of a refusal and the one next step, which every front end gives in the same words."""

import itertools
import math
from typing import NamedTuple

from selective.core.certificate import Certificate
from selective.core.concerns import Remedy
from selective.core.kinds import AnyCertificate, AnyFdrCertificate
from selective.core.reading import Columns
from selective.core.samples.counts import Counts
from selective.core.sheet import SheetDesign
from selective.wording import evidence, numbers, sheets

TWO_TRIES = "Two tries can fail twice as often as one."
VOIDS = "Just adding rows to these and running again voids the guarantee."
_UNIFORM = Remedy("Use the uniform method", {"method": "uniform"})
_GROWTH_IN_ROUNDS = 8
_AFFORDABLE = 1000
_FAIR_CHANCE = 0.5


class Advice(NamedTuple):
    """After a certificate the cause is empty. A front end words the remedy as one button or flag."""

    cause: str
    step: str
    remedy: Remedy | None = None
    details: tuple[str, ...] = ()

    @property
    def lines(self) -> list[str]:
        return list(filter(None, [self.cause, self.step, *self.details]))


def advice(certificate: AnyFdrCertificate, counts: Counts | None = None) -> Advice | None:
    """Returns None if there is nothing to do. Given the rows' `counts`, it also says where a search ended."""
    design, method = certificate.design, certificate.method
    if design and not design.look:
        return Advice("", sheets.nothing_yet(design))
    if (coverage := certificate.uniform_coverage) is not None:
        cause = "" if certificate.certified else f"The rows are good enough, but {method} finds no threshold in them."
        step = f"The uniform method answers {numbers.percent(coverage)} of the rows, and switching costs no confidence."
        return Advice(cause, step, _UNIFORM, _last_try(certificate.tests, counts))
    if certificate.certified or not certificate.tests or certificate.reason == "review_is_cheaper":
        return Advice("", sheets.next_step(design, certificate.certified)) if design else None
    # Each of several groups has its own line in their table, and the largest speaks for all.
    test = max(certificate.tests, key=lambda each: each.rows)
    if design and design.left and design.hopeful and test.reason != "search_missed":
        cause = f"The {numbers.plural(certificate.rows, 'row')} labelled so far are too few to tell."
        return Advice(cause, sheets.next_step(design, False), None, _likely_round(test, design))
    where = "In the largest group: " if len(certificate.tests) > 1 else ""
    details = _last_try(certificate.tests, counts)
    if design and design.left and not design.hopeful:
        details = (sheets.next_step(design, False), *details)
    if _is_worth_labelling(test):
        step, remedy = _more_labels(certificate, test)
        details = (VOIDS, *_sizes(test), *details)
    elif test.reason in ("too_few_rows", "too_many_errors"):
        step, remedy = _fewer_errors(test), None
    elif test.reason == "reversed_score":
        step, remedy = _other_direction(certificate)
    else:
        step, remedy = f"The uniform method tries every threshold. {TWO_TRIES}", _UNIFORM
    return Advice(where + _cause(test, _unit(certificate)), step, remedy, details)


def lines(certificate: AnyFdrCertificate, counts: Counts | None = None) -> list[str]:
    found = advice(certificate, counts)
    return found.lines if found else []


def _cause(test: Certificate, unit: str) -> str:
    known = test.evidence or evidence.PLAIN
    present = numbers.plural(known.clusters or known.labelled or test.rows, unit)
    if test.reason == "reversed_score":
        return f"The score looks reversed: {'low' if test.comparison == '>=' else 'high'} scores are right more often."
    if test.reason == "search_missed":
        return "Some thresholds pass the test, but the binary search walked away from them."
    if test.reason == "too_many_errors":
        return (
            "Too many errors: even the most confident answers are wrong too often, so more labels are unlikely to help."
        )
    if test.cause_unclear:
        return f"Too few {unit}s or too many errors: {present} cannot tell which."
    return f"Too few {unit}s: {present} cannot show an FDR this low."


def _is_worth_labelling(test: Certificate) -> bool:
    """Where the cause is unclear, only if the present rates would pass at a size within reach."""
    within_reach = (test.rows_needed or math.inf) <= max(_GROWTH_IN_ROUNDS * test.rows, _AFFORDABLE)
    return test.reason == "too_few_rows" and (within_reach or not test.cause_unclear)


def _more_labels(certificate: AnyFdrCertificate, test: Certificate) -> tuple[str, Remedy | None]:
    """No number is named where the rows cannot tell that any would do."""
    needed = None if test.cause_unclear else test.rows_needed
    # Each round pays for the others, so a size that is known to do must come before the last.
    reach = test.rows * (_GROWTH_IN_ROUNDS if test.cause_unclear else _GROWTH_IN_ROUNDS / 2)
    if can_go_on(certificate) and (test.rows_needed or 0) <= reach:
        aim = "Only more labels can tell: add them" if test.cause_unclear else "Add labels"
        return f"{aim} in rounds that go on from these rows. {TWO_TRIES}", Remedy(
            "Label more, in rounds", {"after": ...}
        )
    if not (needed and test.rows and test.units_needed):
        return f"Label a larger, fresh sample. {TWO_TRIES}", None
    # One group's rows, or those that tested one promise, are a share of what has to be labelled.
    size = numbers.rounded_up(test.units_needed * certificate.rows // test.rows)
    step = f"Label a fresh sample of about {numbers.plural(size, _unit(certificate))}. {TWO_TRIES}"
    return step, None if certificate.evidence else Remedy("Draw a fresh sample", {"budget": size})


def _fewer_errors(test: Certificate) -> str:
    """A target that all the rows together would meet asks nothing of the score."""
    nearest = test.suggested_epsilon
    is_idle = nearest and not (test.evidence or test.cause_unclear) and nearest >= test.total_errors / test.rows
    if nearest is None or is_idle:
        return "Find a better score or a better model."
    start = "It would take far more labels to find out, so allow" if test.cause_unclear else "Allow"
    return f"{start} more errors. These rows would pass ε = {nearest:g}, a suggestion to confirm on fresh rows."


def _other_direction(certificate: AnyFdrCertificate) -> tuple[str, Remedy | None]:
    provenance = certificate.provenance
    # Each of several candidates has a direction of its own.
    if not provenance or "candidates" in certificate.delta_divisors:
        return "Turn the score's direction round.", None
    if remedy := mend_reversed(provenance.columns):
        return "If that is what it means, turn it round.", remedy
    return "Check that the labels and the score mean what was assumed.", None


def mend_reversed(columns: Columns) -> Remedy | None:
    """What to change in a complete reading whose confident rows are the wrong ones, if anything can be."""
    if columns.score:
        lower = not columns.lower_is_better
        return Remedy(f"{'Lower' if lower else 'Higher'} scores are better", {"lower_is_better": lower})
    if len(columns.classes) != 2 or columns.prediction or not columns.compares_labels:
        return None
    first, second = columns.classes
    if len(columns.per_class) == 1 and columns.positive_class is not None:
        return Remedy(f"{columns.per_class[0]!r} is for the class {first!r}", {"positive_class": first})
    return Remedy("The two classes are the other way round", {"classes": (second, first)})


def _sizes(test: Certificate) -> list[str]:
    found = [f"Even with no error, {test.method} needs {test.fewest_rows:,} rows."] if test.fewest_rows else []
    needed, chance = test.rows_needed, test.rows_needed_chance
    if needed and chance and test.total_errors and (chance >= _FAIR_CHANCE or not test.cause_unclear):
        found.append(f"A fresh sample of {needed:,} rows has a chance of about {chance:.0%}.")
    return found


def _last_try(tests: list[Certificate], counts: Counts | None) -> tuple[str, ...]:
    if len(tests) != 1 or tests[0].certified or not tests[0].steps or not counts:
        return ()
    last = tests[0].steps[-1]
    return (
        f"The search ended at τ = {numbers.threshold_text(last.threshold, counts)}, with a bound of "
        f"{numbers.percent_up(last.bound)}: target not met, so this is not a certificate.",
    )


def _likely_round(test: Certificate, design: SheetDesign) -> tuple[str, ...]:
    if test.cause_unclear or not test.rows_needed:
        return ()
    wanted = test.rows_needed / test.rows * sum(design.sizes[: design.look])
    enough = [number for number, total in enumerate(itertools.accumulate(design.sizes), 1) if total >= wanted]
    return (f"At the present rates, round {enough[0]} is the first that is likely to do.",) if enough else ()


def can_go_on(certificate: AnyCertificate) -> bool:
    """Whether more labels may help, and a sheet can take these rows as its first round."""
    known = certificate.evidence or evidence.PLAIN
    counted = certificate.provenance and certificate.provenance.columns.count
    unfinished = certificate.design and certificate.design.left
    return certificate.lacks_rows and not (known.weighted or known.clustered or known.judged or counted or unfinished)


def _unit(certificate: AnyFdrCertificate) -> str:
    unit = (certificate.evidence or evidence.PLAIN).unit
    return evidence.cluster_noun(certificate.provenance) if unit == "cluster" else unit


def brief(certificate: Certificate) -> str:
    return {
        "too_few_rows": f"too few {_unit(certificate)}s{' or too many errors' if certificate.cause_unclear else ''}",
        "too_many_errors": "too many errors",
        "reversed_score": "score looks reversed",
        "review_is_cheaper": "reviewing every row is cheaper",
        "search_missed": "the search passed over thresholds that work",
    }[certificate.reason or "too_many_errors"]


def with_next_step(part: Certificate) -> str:
    """Words a refused group or candidate for a table's cell. It is empty for one that is certified."""
    if part.reason == "too_few_rows" and not part.cause_unclear and part.units_needed:
        return f"{brief(part)}: needs about {part.units_needed:,}"
    if part.reason == "too_many_errors" and part.suggested_epsilon:
        return f"{brief(part)}: would pass ε = {part.suggested_epsilon:g}"
    return brief(part) if part.reason else ""
