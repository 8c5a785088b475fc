"""What monitoring found. No alarm is never worded as a claim that holds."""

import itertools
import math
from collections.abc import Sequence
from typing import cast

from selective.core.applied import is_shifted
from selective.core.guarantee import AnyCertificate
from selective.core.monitor.alarms import Monitoring, Period
from selective.core.monitor.log import Every, Log
from selective.core.results import Summary, summarize
from selective.core.triage.certificate import TriageCertificate
from selective.core.triage.counts import ClaimName
from selective.wording import numbers, triage

ASSUMPTIONS_IN_BRIEF = (
    "Assumes that the labelled rows are an independent, unweighted random sample, that a late label is dated by its "
    "arrival, and that the period and δ were chosen before looking."
)
SAME_ROWS = "These rows include those that the certificate was made from. Monitor only the rows that came after."
_MOST_GROUPS_NAMED = 3
_RECENT_PERIODS = 4
# In standard errors.
_BEYOND_CHANCE = 4


def period_name(period: Period, every: Every) -> str:
    return {"day": "on {}", "week": "in the week of {}", "month": "in {:%Y-%m}"}[every].format(period.start)


def claim_name(result: Monitoring, name: str) -> str:
    if result.kind == "triage":
        return triage.CLAIMS[cast(ClaimName, name)]
    return "FDR" if result.kind == "single" else name or "(blank)"


def verdict(result: Monitoring) -> str:
    """It holds no group's name, so that it can be shown as Markdown."""
    first = next((period for period in result.periods if period.start == result.alarm), None)
    if first is None:
        what = "a claim has failed" if result.kind == "triage" else f"the FDR is above {_target(result)}"
        where = " in any group" if result.kind == "groups" else ""
        span = numbers.plural(len(result.periods), result.every)
        return f"No alarm in {span}: too little evidence that {what}{where}. That is no proof of the opposite."
    alarmed = {name: claim.target for name, claim in result.claims.items() if claim.alarm == result.alarm}
    what = f"more than {_target(result)} of the answers are wrong"
    if result.kind == "triage":
        what = triage.joined(triage.claim_text(cast(ClaimName, name), at, "more than") for name, at in alarmed.items())
    elif result.kind == "groups":
        what += f" in {len(alarmed):,} of {numbers.plural(len(result.claims), 'group')}"
    return f"Alarm {period_name(first, result.every)}: the evidence by then says that {what}."


def _target(result: Monitoring) -> str:
    return numbers.setting(next(iter(result.claims.values())).target)


def evidence_text(value: float, line: float) -> str:
    """With enough digits to stay on its side of the line."""
    digits = next(digits for digits in range(3, 18) if (float(f"{value:.{digits}g}") >= line) == (value >= line))
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.0f}" if 1000 <= rounded < 1e6 and rounded.is_integer() else f"{rounded:.{digits}g}"


def totals(periods: Sequence[Period]) -> tuple[int, int, int, int]:
    """Rows, answered, accepted and errors."""
    rows, answered, accepted, errors = (
        sum(getattr(period, name) for period in periods) for name in ("rows", "answered", "accepted", "errors")
    )
    return rows, answered, accepted, errors


def figures(result: Monitoring) -> list[tuple[str, str]]:
    periods, claims = result.periods, len(result.claims)
    rows, answered, accepted, errors = totals(periods)
    now, most = (evidence_text(each, result.alarm_at) for each in (periods[-1].evidence, peak(periods)))
    shared = f", shared among {numbers.plural(claims, 'claim')}" if claims > 1 else ""
    certified = numbers.percent(result.certified_coverage)
    return [
        ("Periods", f"{numbers.plural(len(periods), result.every)} from {periods[0].start}"),
        ("Coverage", f"{numbers.percent(answered / rows)} of {numbers.plural(rows, 'row')} (certified at {certified})"),
        ("Wrong", f"{triage.observed(errors, accepted)} among the labelled answers" if accepted else "no labels"),
        ("Evidence", f"{now} now, {most} at its highest; the alarm is at {result.alarm_at:g}"),
        ("δ", f"{result.delta:g}{shared}"),
    ]


def peak(periods: Sequence[Period]) -> float:
    return max(period.evidence for period in periods)


def worst_first(result: Monitoring) -> list[str]:
    return sorted(result.claims, key=lambda name: -peak(result.claims[name].periods))


def claim_rows(result: Monitoring) -> list[dict[str, str]]:
    rows = []
    for name in worst_first(result):
        claim = result.claims[name]
        *_, accepted, errors = totals(claim.periods)
        rows.append(
            {
                "Group" if result.kind == "groups" else "Claim": claim_name(result, name),
                "Target": numbers.setting(claim.target),
                "Observed": triage.observed(errors, accepted),
                "Highest evidence": evidence_text(peak(claim.periods), result.alarm_at),
                "Alarm": str(claim.alarm or "none"),
            }
        )
    return rows


def period_rows(result: Monitoring) -> list[dict[str, str]]:
    return [
        {
            "From": str(period.start),
            "Rows": f"{period.rows:,}",
            "Coverage": numbers.percent(period.answered / period.rows) if period.rows else "",
            "Wrong": triage.observed(period.errors, period.accepted) if period.accepted else "",
            "Evidence": evidence_text(period.evidence, result.alarm_at)
            + (" alarm" if period.start == result.alarm else ""),
        }
        for period in result.periods
    ]


def log_read(log: Log, column: str, notes: Sequence[str], left_out: int) -> str:
    rows, labelled = int(log.totals.sum()), int(log.labelled.sum())
    how = f", as {triage.joined(notes)}" if notes else ""
    skipped = f" Left out {numbers.plural(left_out, 'bad row')}." if left_out else ""
    return (
        f"Read {numbers.plural(rows, 'row')}, {'all' if labelled == rows else f'{labelled:,}'} labelled, dated by "
        f"{column!r}{how}: {log.days.min()} to {log.days.max()}.{skipped}"
    )


def taken_as_unlabelled(column: str, words: Sequence[str]) -> list[str]:
    return [f"Rows with {' or '.join(map(repr, words))} in {column!r} were taken to have no label."] if words else []


def unscored(rows: int) -> str:
    return f"With no usable score, {numbers.plural(rows, 'row')} counted as not answered."


def same_start(result: Monitoring) -> str:
    return (
        f"The chance of ever raising a false alarm is at most {numbers.setting(result.delta)}, however often this is "
        f"run, as long as every run has all the rows since {result.periods[0].start}."
    )


def cautions(result: Monitoring, certificate: AnyCertificate, log: Log) -> tuple[str, ...]:
    """What may hide an alarm or raise a false one, and a change in coverage."""
    periods, found = result.periods, []
    silent = [name for name, claim in result.claims.items() if not totals(claim.periods)[2]]
    if not totals(periods)[2]:
        found.append("No answer has a label, so no alarm can be raised. Only coverage is informed.")
    elif silent:
        names = numbers.listed((claim_name(result, name) for name in silent), _MOST_GROUPS_NAMED)
        found.append(f"No labelled row bears on {names}, so no alarm can be raised there.")
    filled = [index for index, period in enumerate(periods) if period.rows]
    before, after = max(itertools.pairwise(filled), key=lambda pair: pair[1] - pair[0], default=(0, 0))
    if after - before > max(50, len(periods) / 2):
        found.append(
            f"There are no rows between {periods[before].start} and {periods[after].start}. "
            "If a date is wrong, correct it: empty periods slow an alarm down."
        )
    rows, answered, *_ = totals([periods[index] for index in filled[-_RECENT_PERIODS:]])
    if is_shifted(answered / rows, rows, certificate.coverage, certificate.rows):
        found.append(
            f"Coverage is {numbers.percent(answered / rows)} in the latest {numbers.plural(rows, 'row')}, but was "
            f"{numbers.percent(certificate.coverage)} in calibration. The data or the score's scale may have changed. "
            "Coverage raises no alarm."
        )
    return (*found, *_uneven_labels(certificate, log))


def _uneven_labels(certificate: AnyCertificate, log: Log) -> list[str]:
    """Labels often come only from the rows that someone looked at, which hides the missed positives."""
    if not isinstance(certificate, TriageCertificate) or "missed" not in certificate.certified_claims:
        return []
    negative = certificate.decision().counted(log.scores, None)["called_negative"]
    sizes = [int(log.totals[rows].sum()) for rows in (negative, ~negative)]
    if not all(sizes):
        return []
    inside, outside = log.labelled[negative].sum() / sizes[0], log.labelled[~negative].sum() / sizes[1]
    share = log.labelled.sum() / sum(sizes)
    if abs(inside - outside) <= _BEYOND_CHANCE * math.sqrt(share * (1 - share) * (1 / sizes[0] + 1 / sizes[1])):
        return []
    return [
        f"{numbers.percent(inside)} of the rows called negative have a label, and {numbers.percent(outside)} of the "
        "others. The share of missed positives is only right if every row has the same chance of a label."
    ]


@summarize.register
def _(result: Monitoring) -> Summary:
    table = [] if result.kind == "single" else claim_rows(result)
    return Summary(verdict(result), figures(result), table, [same_start(result)])
