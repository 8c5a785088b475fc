"""Why nothing was certified, and what to try next."""

import itertools
import math

from selective.core.certificate import Certificate
from selective.core.kinds import AnyCertificate
from selective.core.samples.counts import Counts
from selective.core.sheet import SheetDesign
from selective.wording import evidence, numbers, sheets


def brief(certificate: Certificate) -> str:
    return {
        "too_few_rows": f"too few {_unit(certificate)}s{' or too many errors' if certificate.cause_unclear else ''}",
        "too_many_errors": "too many errors",
        "reversed_score": "score looks reversed",
        "review_is_cheaper": "reviewing every row is cheaper",
        "search_missed": "the search passed over thresholds that work",
    }[certificate.reason or "too_many_errors"]


def with_next_step(part: Certificate) -> str:
    """For a group or a candidate, in a table's cell."""
    if part.reason == "review_is_cheaper":
        return brief(part)
    if part.reason == "search_missed":
        step = "use the uniform method"
    elif part.reason == "reversed_score":
        step = "check its direction and the labels"
    elif part.reason == "too_few_rows" and not part.cause_unclear and part.units_needed:
        step = f"label a fresh sample of about {part.units_needed:,}"
    elif part.suggested_epsilon:
        step = f"try ε = {part.suggested_epsilon:g} on fresh rows"
    else:
        step = "label a larger fresh sample" if part.reason == "too_few_rows" else "send these rows to a person"
    return f"{brief(part)}: {step}"


def refusal(certificate: Certificate, switch: str | None, counts: Counts | None = None) -> list[str]:
    """The cause, then the next steps. `switch` says how to mend a reversed score, if that can be done."""
    design = certificate.design
    if design and not design.look:
        return [sheets.nothing_yet(design)]
    if certificate.reason == "review_is_cheaper":
        return going_on(certificate)
    if design and design.left and design.hopeful and certificate.reason != "search_missed":
        return [*going_on(certificate), *_likely_round(certificate, design)]
    lines = [_cause(certificate, switch), *_more_rows(certificate), *going_on(certificate)]
    if certificate.suggested_epsilon is not None and certificate.reason != "reversed_score":
        lines.append(
            f"The nearest target that these rows would pass is ε = {certificate.suggested_epsilon:g}. "
            "That is a suggestion, to confirm on fresh rows."
        )
    if certificate.steps:
        last = certificate.steps[-1]
        lines.append(
            f"The search ended at τ = {numbers.threshold_text(last.threshold, counts)}, with a bound of "
            f"{numbers.percent_up(last.bound)}: target not met, so this is not a certificate."
        )
    return lines


def going_on(certificate: AnyCertificate) -> list[str]:
    """How more labels can be used without voiding the guarantee, wherever some were too few."""
    if certificate.design:
        return [sheets.next_step(certificate.design, certificate.certified)]
    if not certificate.lacks_rows:
        return []
    return [sheets.ways_on(can_go_on(certificate))]


def can_go_on(certificate: AnyCertificate) -> bool:
    """Whether a sheet can take these rows as its first round."""
    known = certificate.evidence or evidence.PLAIN
    counted = certificate.provenance and certificate.provenance.columns.count
    unfinished = certificate.design and certificate.design.left
    return certificate.lacks_rows and not (known.weighted or known.clustered or known.judged or counted or unfinished)


def _likely_round(certificate: Certificate, design: SheetDesign) -> list[str]:
    totals = itertools.accumulate(design.sizes)
    enough = [number for number, total in enumerate(totals, 1) if total >= (certificate.rows_needed or math.inf)]
    return [f"At the present rates, round {enough[0]} is the first that is likely to do."] if enough else []


def _unit(certificate: Certificate) -> str:
    unit = (certificate.evidence or evidence.PLAIN).unit
    return evidence.cluster_noun(certificate.provenance) if unit == "cluster" else unit


def _cause(certificate: Certificate, switch: str | None) -> str:
    if certificate.reason == "reversed_score":
        confident = "Low" if certificate.comparison == ">=" else "High"
        advice = f"If so, {switch}." if switch else "Check that the labels and the score mean what was assumed."
        return f"{confident} scores look like the confident ones: they are right more often. {advice}"
    if certificate.reason == "search_missed":
        return (
            "Some thresholds pass the test, but the binary search walked away from them. "
            "The uniform method tries every threshold."
        )
    unit = _unit(certificate)
    known = certificate.evidence or evidence.PLAIN
    if certificate.reason == "too_few_rows":
        present = numbers.plural(known.clusters or known.labelled or certificate.rows, unit)
        if certificate.cause_unclear:
            return (
                f"Too few {unit}s or too many errors: {present} cannot tell which. The low FDR at some thresholds may "
                "be luck, and then no number of labels will do."
            )
        return f"Too few {unit}s: {present} cannot show an FDR this low."
    more = "labels" if unit == "row" else f"{unit}s"
    return f"Too many errors: the FDR is too high wherever many rows are answered, so more {more} are unlikely to help."


def _more_rows(certificate: Certificate) -> list[str]:
    method = certificate.method
    needed = certificate.units_needed
    fewest = certificate.fewest_rows
    parts = []
    if fewest:
        parts.append(f"Even with no error, {method} needs {fewest:,}.")
    if needed and needed != fewest:
        parts.append(
            f"{'If the present rates are true' if certificate.cause_unclear else 'At the present rates'}, {method} "
            f"needs about {numbers.plural(needed, _unit(certificate))}."
        )
    if needed and (chance := certificate.rows_needed_chance) is not None and certificate.total_errors:
        parts.append(f"A fresh sample of that size, if it is like this one, has a chance of about {chance:.0%}.")
    if fewer := certificate.uniform_rows_needed:
        enough = fewer <= certificate.rows
        parts.append(f"The uniform method {'has enough already' if enough else f'needs only about {fewer:,}'}.")
    return [" ".join(parts)] if parts else []
