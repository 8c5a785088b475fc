"""What monitoring found. No alarm is never worded as a claim that holds."""

import itertools
import math
from collections.abc import Sequence
from datetime import date
from typing import cast

import numpy as np

from selective.core.applied import is_shifted
from selective.core.concerns import Concern, supply
from selective.core.guarantee import AnyCertificate
from selective.core.monitor.alarms import Monitoring, Period
from selective.core.monitor.log import Every, Log
from selective.core.results import Summary, summarize
from selective.core.triage.counts import ClaimName
from selective.wording import numbers, triage
from selective.wording.applied import listed_groups

ASSUMPTIONS_IN_BRIEF = (
    "Assumes that the labelled rows are an independent, unweighted random sample, that every label comes within the "
    "stated delay or at once, and that the period and δ were chosen before looking."
)
SAME_ROWS = "These rows include those that the certificate was made from. Monitor only the rows that came after."
_MOST_GROUPS_NAMED = 3
_RECENT_PERIODS = 4
# So many labels were due, at the earlier rate, and none came.
_OVERDUE = 7


def period_name(start: date, every: Every) -> str:
    return {"day": "{}", "week": "the week of {}", "month": "{:%Y-%m}"}[every].format(start)


def claim_name(result: Monitoring, name: str) -> str:
    if result.kind == "triage":
        return triage.CLAIMS[cast(ClaimName, name)]
    return "FDR" if result.kind == "single" else name or "(blank)"


def verdict(result: Monitoring, named: bool = True) -> str:
    """How things stand now. Unless `named`, it holds no group's name, and so can be shown as Markdown."""
    stale = unwatched(result)
    silence = _silence(result, stale, named) if stale else ""
    if result.alarm is None:
        what = "a claim has failed" if result.kind == "triage" else f"the FDR is above {_target(result)}"
        where = " in any group" if result.kind == "groups" else ""
        span = numbers.plural(len(result.periods), result.every)
        if stale:
            return f"{silence} There was no alarm before, which is no all-clear."
        if not any(totals(claim.periods)[2] for claim in result.claims.values()):
            return "Not watched yet: no label counts so far, so no alarm can be raised."
        return f"No alarm in {span}: too little evidence that {what}{where}. That is no proof of the opposite."
    failed = alarmed(result)
    what = f"more than {_target(result)} of the answers are wrong"
    if result.kind == "triage":
        claims = (triage.claim_text(cast(ClaimName, name), result.claims[name].target, "more than") for name in failed)
        what = triage.joined(claims)
    elif result.kind == "groups":
        what += f" in {len(failed):,} of {numbers.plural(len(result.claims), 'group')}"
        what += f" ({listed_groups(failed)})" if named else ""
    eased = (
        " It has since fallen back under its line, but an alarm stands."
        if result.periods[-1].evidence < result.alarm_at
        else ""
    )
    since = period_name(result.alarm, result.every)
    return f"Alarm since {since}: the evidence says that {what}.{eased} {silence}".strip()


def alarmed(result: Monitoring) -> list[str]:
    """The claims that have failed by now, the earliest first."""
    failed = {name: claim.alarm for name, claim in result.claims.items() if claim.alarm}
    return sorted(failed, key=failed.__getitem__)


def unwatched(result: Monitoring) -> dict[str, date]:
    """The claims whose labels have stopped coming, each with the last period that had any."""
    due = np.array([1 - period.waiting / max(period.rows, 1) for period in result.periods])
    found = {}
    for name, claim in result.claims.items():
        rows = due * [period.rows for period in claim.periods]
        labels = np.array([period.accepted for period in claim.periods])
        if labels.any():
            last = int(np.flatnonzero(labels)[-1])
            if rows[last + 1 :].sum() * labels.sum() / rows[: last + 1].sum() >= _OVERDUE:
                found[name] = claim.periods[last].start
    return found


def _silence(result: Monitoring, stale: dict[str, date], named: bool) -> str:
    which = ""
    if len(stale) < len(result.claims):
        noun = "group" if result.kind == "groups" else "claim"
        names = f" ({listed_groups([claim_name(result, name) for name in stale])})" if named else ""
        which = f" in {len(stale):,} of {numbers.plural(len(result.claims), noun)}{names}"
    return f"Not watched any more{which}: no answer has a label after {period_name(max(stale.values()), result.every)}."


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
    wrong = f"{triage.observed(errors, accepted)} among the labelled answers" if accepted else "no labels"
    return [
        ("Periods", f"{numbers.plural(len(periods), result.every)} from {periods[0].start}"),
        ("Coverage", f"{numbers.percent(answered / rows)} of {numbers.plural(rows, 'row')} (certified at {certified})"),
        *([] if result.kind == "triage" else [("Wrong", wrong)]),
        *([("Waiting", waiting_rows(result))] if result.label_delay is not None else []),
        ("Evidence", f"{now} now, {most} at its highest; the alarm is at {result.alarm_at:g}"),
        ("δ", f"{result.delta:g}{shared}"),
    ]


def waiting_rows(result: Monitoring) -> str:
    rows = numbers.plural(sum(period.waiting for period in result.periods), "row")
    return f"{rows} within {numbers.plural(result.label_delay or 0, 'day')} of the last date, which add no evidence yet"


def given_twice(name: str) -> str:
    return f"{name} is the same file as an earlier one, so its rows count once."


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
                "Observed": triage.with_audit(errors, accepted, result.audit_of(name)),
                "Highest evidence": evidence_text(peak(claim.periods), result.alarm_at),
                "Alarm": str(claim.alarm or "none"),
            }
        )
    return rows


def group_rows(result: Monitoring) -> list[dict[str, str]]:
    """Under one promise for all groups. They raise no alarm of their own."""
    worst = sorted(result.groups.items(), key=lambda item: -item[1]["errors"] / max(item[1]["accepted"], 1))
    return [
        {
            "Group": name or "(blank)",
            "Rows": f"{group['rows']:,}",
            "Coverage": numbers.percent(group["answered"] / group["rows"]),
            "Wrong (described, not tested)": triage.observed(group["errors"], group["accepted"]),
        }
        for name, group in worst
    ]


def period_rows(result: Monitoring, name: str) -> list[dict[str, str]]:
    """Of one claim. Under triage the coverage is that of both sides."""
    claim = result.claims[name]
    quantity = claim_name(result, name) if result.kind == "triage" else "Wrong"
    return [
        {
            "From": str(own.start),
            "Rows": f"{period.rows:,}",
            "Coverage": numbers.percent(period.answered / period.rows) if period.rows else "",
            quantity: triage.with_audit(own.errors, own.accepted, result.audit_of(name))
            if own.accepted
            else "waiting"
            if own.waiting
            else "",
            "Evidence": evidence_text(own.evidence, result.alarm_at) + (" alarm" if own.start == claim.alarm else ""),
        }
        for own, period in zip(claim.periods, result.periods if result.kind == "triage" else claim.periods, strict=True)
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
    return f"With no usable score or prediction, {numbers.plural(rows, 'row')} counted as not answered."


def same_start(result: Monitoring) -> str:
    return (
        f"The chance of ever raising a false alarm is at most {numbers.setting(result.delta)}, however often this is "
        f"run, as long as every run has all the rows since {result.periods[0].start}."
    )


def cautions(result: Monitoring, certificate: AnyCertificate) -> list[Concern]:
    """What may hide an alarm or raise a false one, and a change in coverage."""
    periods, found = result.periods, []
    silent = [name for name, claim in result.claims.items() if not totals(claim.periods)[2]]
    if not totals(periods)[2]:
        found.append("No answer has a label that counts, so no alarm can be raised. Only coverage is informed.")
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
    if result.audit_rate in (None, 1) and is_shifted(answered / rows, rows, certificate.coverage, certificate.rows):
        found.append(
            f"Coverage is {numbers.percent(answered / rows)} in the latest {numbers.plural(rows, 'row')}, but was "
            f"{numbers.percent(certificate.coverage)} in calibration. The data or the score's scale may have changed. "
            "Coverage raises no alarm."
        )
    return [*map(Concern, found), *_labels_lag(result)]


def _labels_lag(result: Monitoring) -> list[Concern]:
    """The latest rows have fewer labels than the earlier ones, and those that have come first are more often errors."""
    counted = [period for period in result.periods if period.answered and not period.waiting]
    if len(counted) < 3 or unwatched(result):
        return []
    latest = counted[-1] if counted[-1].accepted else counted[-2]
    _, answered, accepted, _ = totals(counted[: len(counted) // 2])
    expected = latest.answered * accepted / answered
    if latest.accepted > min(0.8 * expected, expected - 4 * math.sqrt(expected * (1 - accepted / answered))) - 1:
        return []
    text = (
        f"{numbers.percent(latest.accepted / latest.answered)} of the answers in "
        f"{period_name(latest.start, result.every)} "
        f"have a label, against {numbers.percent(accepted / answered)} earlier. If labels are still coming, and errors "
        "come first, that raises false alarms."
    )
    return [Concern(text, (supply("label_delay", "Give the longest that a label takes"),))]


@summarize.register
def _(result: Monitoring) -> Summary:
    table = group_rows(result) if result.kind == "single" else claim_rows(result)
    return Summary(verdict(result), figures(result), table, [same_start(result)])
