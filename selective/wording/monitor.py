"""What monitoring found. No alarm is never worded as a claim that holds."""

import itertools
import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, cast

import numpy as np

from selective.core.applied import is_shifted
from selective.core.concerns import Concern, supply
from selective.core.kinds import AnyCertificate
from selective.core.monitor.alarms import Monitoring, Period
from selective.core.monitor.log import Log
from selective.core.results import Summary, summarize
from selective.core.triage.audit import among_all
from selective.core.triage.counts import ClaimName
from selective.wording import numbers, triage
from selective.wording.certificates import delta_text
from selective.wording.numbers import listed

ASSUMPTIONS_IN_BRIEF = (
    "Assumes that the labelled rows are an independent, unweighted random sample, that every label comes within the "
    "stated delay or at once, and that the period and δ were chosen before looking."
)
_MOST_GROUPS_NAMED = 3
# So many labels were due, at the earlier rate, and none came.
_OVERDUE = 7


def period_name(start: date, every: str) -> str:
    return {"day": "{}", "week": "the week of {}", "month": "{:%Y-%m}", "sheet": "the sheet of {}"}[every].format(start)


def first_alarm(periods: Sequence[Period], line: float) -> int | None:
    """Its place among the periods. Sheets that were drawn on one day share their date."""
    return next((place for place, period in enumerate(periods) if period.evidence >= line), None)


class FdrWords:
    """How monitoring speaks of a single claim about the FDR. The other kinds override what differs."""

    noun = "claim"
    # Whether the claims are told apart by their users' own names, which must stay out of Markdown.
    has_named_claims = False
    # Whether every claim is about the same rate, so that their counts add up.
    has_one_rate = True

    def __init__(self, result: Monitoring) -> None:
        self.result = result
        self.target = numbers.setting(next(iter(result.claims.values())).target)

    def claim(self, name: str) -> str:
        return "FDR"

    def rate(self, name: str) -> str:
        return "FDR"

    def suspected(self) -> str:
        return f"the FDR is above {self.target}"

    def found(self, failed: list[str], named: bool) -> str:
        return f"more than {self.target} of the answers are wrong"

    def table(self) -> list[dict[str, str]]:
        return claim_rows(self.result) if self.has_named_claims or not self.has_one_rate else group_rows(self.result)


class GroupWords(FdrWords):
    noun = "group"
    has_named_claims = True

    def claim(self, name: str) -> str:
        return name or "(blank)"

    def suspected(self) -> str:
        return f"{super().suspected()} in any group"

    def found(self, failed: list[str], named: bool) -> str:
        groups = f"{len(failed):,} of {numbers.plural(len(self.result.claims), 'group')}"
        names = f" ({listed(failed)})" if named else ""
        return f"{super().found(failed, named)} in {groups}{names}"


class TriageWords(FdrWords):
    has_one_rate = False

    def claim(self, name: str) -> str:
        return triage.CLAIMS[cast(ClaimName, name)]

    def rate(self, name: str) -> str:
        return self.claim(name)

    def suspected(self) -> str:
        return "a claim has failed"

    def found(self, failed: list[str], named: bool) -> str:
        targets = {cast(ClaimName, name): self.result.claims[name].target for name in failed}
        return triage.joined(triage.claim_text(name, target, "more than") for name, target in targets.items())


def words_for(result: Monitoring) -> FdrWords:
    return {"single": FdrWords, "groups": GroupWords, "triage": TriageWords}[result.kind](result)


def verdict(result: Monitoring, named: bool = True) -> str:
    """How things stand now. Unless `named`, it holds no group's name, and so can be shown as Markdown."""
    words, stale = words_for(result), unwatched(result)
    silence = _silence(result, stale, named) if stale else ""
    if result.alarm:
        since = period_name(result.alarm, result.every)
        if result.every == "sheet":
            since = f"sheet {(first_alarm(result.periods, result.alarm_at) or 0) + 1} of {len(result.periods)}"
        has_eased = result.periods[-1].evidence < result.alarm_at
        eased = " It has since fallen back under its line, but an alarm stands." if has_eased else ""
        found = words.found(alarmed(result), named)
        return f"Alarm since {since}: the evidence says that {found}.{eased} {silence}".strip()
    if stale:
        return f"{silence} There was no alarm before, which is no all-clear."
    if not any(totals(claim.periods).accepted for claim in result.claims.values()):
        return "Not watched yet: no label counts so far, so no alarm can be raised."
    span = numbers.plural(len(result.periods), result.every)
    return f"No alarm in {span}: too little evidence that {words.suspected()}. That is no proof of the opposite."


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
        words = words_for(result)
        names = f" ({listed([words.claim(name) for name in stale])})" if named else ""
        which = f" in {len(stale):,} of {numbers.plural(len(result.claims), words.noun)}{names}"
    return f"Not watched any more{which}: no answer has a label after {period_name(max(stale.values()), result.every)}."


def evidence_text(value: float, line: float) -> str:
    """Writes the evidence with enough digits to stay on its side of the line."""
    digits = next(digits for digits in range(3, 18) if (float(f"{value:.{digits}g}") >= line) == (value >= line))
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.0f}" if 1000 <= rounded < 1e6 and rounded.is_integer() else f"{rounded:.{digits}g}"


class Totals(NamedTuple):
    rows: int
    answered: int
    accepted: int
    errors: int


def totals(periods: Sequence[Period]) -> Totals:
    return Totals(*(sum(getattr(period, name) for period in periods) for name in Totals._fields))


def figures(result: Monitoring) -> list[tuple[str, str]]:
    periods = result.periods
    rows, answered, accepted, errors = totals(periods)
    now, most = (evidence_text(each, result.alarm_at) for each in (periods[-1].evidence, peak(periods)))
    certified = numbers.percent(result.certified_coverage)
    wrong = f"{triage.observed(errors, accepted)} among the labelled answers" if accepted else "no labels"
    return [
        ("Periods", f"{numbers.plural(len(periods), result.every)} from {periods[0].start}"),
        ("Coverage", f"{numbers.percent(answered / rows)} of {numbers.plural(rows, 'row')} (certified at {certified})"),
        *([("Wrong", wrong)] if words_for(result).has_one_rate else []),
        *([("Waiting", waiting_rows(result))] if result.label_delay is not None else []),
        ("Evidence", f"{now} now, {most} at its highest; the alarm is at {result.alarm_at:g}"),
        ("δ", delta_text(result.delta, result.delta_divisors)),
    ]


def waiting_rows(result: Monitoring) -> str:
    rows = numbers.plural(sum(period.waiting for period in result.periods), "row")
    return f"{rows} within {numbers.plural(result.label_delay or 0, 'day')} of the last date, which add no evidence yet"


def peak(periods: Sequence[Period]) -> float:
    return max(period.evidence for period in periods)


def worst_first(result: Monitoring) -> list[str]:
    return sorted(result.claims, key=lambda name: -peak(result.claims[name].periods))


def claim_rows(result: Monitoring) -> list[dict[str, str]]:
    words, rows = words_for(result), []
    for name in worst_first(result):
        claim = result.claims[name]
        *_, accepted, errors = totals(claim.periods)
        audit_rate = result.audit_of(name)
        rows.append(
            {
                words.noun.capitalize(): words.claim(name),
                "Target": numbers.setting(claim.target),
                "Observed": numbers.percent(among_all(errors / accepted, audit_rate or 1) if accepted else None),
                "Wrong": f"{errors:,} of {accepted:,}{' labelled' if audit_rate else ''}",
                "Highest evidence": evidence_text(peak(claim.periods), result.alarm_at),
                "Alarm": str(claim.alarm or "none"),
            }
        )
    return rows


def group_rows(result: Monitoring) -> list[dict[str, str]]:
    """Describes the groups under one promise for all of them. They raise no alarm of their own."""
    worst = sorted(result.groups.items(), key=lambda item: -item[1]["errors"] / max(item[1]["accepted"], 1))
    return [
        {
            "Group": name or "(blank)",
            # A sheet does not tell how many of a group's rows were not answered.
            **({} if result.sheets else _size_and_coverage(group["rows"], group["answered"])),
            "Wrong (described, not tested)": triage.observed(group["errors"], group["accepted"]),
        }
        for name, group in worst
    ]


def _size_and_coverage(rows: int, answered: int) -> dict[str, str]:
    return {"Rows": numbers.count(rows), "Coverage": numbers.percent(answered / rows) if rows else ""}


def period_rows(result: Monitoring, name: str) -> list[dict[str, str]]:
    """The periods of one claim. Under triage, and on sheets, the coverage is that of all the rows."""
    words, claim = words_for(result), result.claims[name]
    rows = []
    for place, (own, whole) in enumerate(zip(claim.periods, result.periods, strict=True)):
        covered = own if words.has_one_rate and not result.sheets else whole
        observed = triage.with_audit(own.errors, own.accepted, result.audit_of(name))
        alarm = " alarm" if place == first_alarm(claim.periods, result.alarm_at) else ""
        rows.append(
            {
                "From": result.sheets[place] if result.every == "sheet" else str(own.start),
                **_size_and_coverage(covered.rows, covered.answered),
                "Wrong" if words.has_one_rate else words.rate(name): (
                    observed if own.accepted else "waiting" if own.waiting else ""
                ),
                "Evidence": evidence_text(own.evidence, result.alarm_at) + alarm,
            }
        )
    return rows


def log_read(log: Log, column: str | None, notes: Sequence[str], left_out: int) -> str:
    rows, labelled = int(log.totals.sum()), int(log.labelled.sum())
    dates = repr(column) if column else "the day each sheet was drawn"
    how = f", as {triage.joined(notes)}" if notes else ""
    skipped = f" Left out {numbers.plural(left_out, 'bad row')}." if left_out else ""
    return (
        f"Read {numbers.plural(rows, 'row')}, {'all' if labelled == rows else f'{labelled:,}'} labelled, dated by "
        f"{dates}{how}: {log.days.min()} to {log.days.max()}.{skipped}"
    )


def same_start(result: Monitoring) -> str:
    return (
        f"The chance of ever raising a false alarm is at most {numbers.setting(result.delta)}, however often this is "
        f"run, as long as every run has all the rows since {result.periods[0].start}."
    )


def cautions(result: Monitoring, certificate: AnyCertificate) -> list[Concern]:
    """What may hide an alarm or raise a false one, and a change in coverage."""
    periods, found = result.periods, []
    silent = [name for name, claim in result.claims.items() if not totals(claim.periods).accepted]
    if not totals(periods).accepted:
        found.append("No answer has a label that counts, so no alarm can be raised. Only coverage is informed.")
    elif silent:
        names = numbers.listed(map(words_for(result).claim, silent), _MOST_GROUPS_NAMED)
        found.append(f"No labelled row bears on {names}, so no alarm can be raised there.")
    filled = [index for index, period in enumerate(periods) if period.rows]
    before, after = max(itertools.pairwise(filled), key=lambda pair: pair[1] - pair[0], default=(0, 0))
    if after - before > max(50, len(periods) / 2):
        found.append(
            f"There are no rows between {periods[before].start} and {periods[after].start}. "
            "If a date is wrong, correct it: empty periods slow an alarm down."
        )
    rows, answered, *_ = totals(result.latest)
    if result.audit_rate in (None, 1) and is_shifted(answered / rows, rows, certificate.coverage, certificate.rows):
        found.append(
            f"Coverage is {numbers.percent(answered / rows)} in the latest {numbers.plural(rows, 'row')}, but was "
            f"{numbers.percent(certificate.coverage)} in calibration. The data or the score's scale may have changed. "
            "Coverage raises no alarm."
        )
    return list(map(Concern, found))


def labels_lag(result: Monitoring) -> Concern | None:
    """The latest rows have fewer labels than the earlier ones, and those that have come first are more often errors."""
    counted = [period for period in result.periods if period.answered and not period.waiting]
    if len(counted) < 3 or unwatched(result):
        return None
    latest = counted[-1] if counted[-1].accepted else counted[-2]
    _, answered, accepted, _ = totals(counted[: len(counted) // 2])
    expected = latest.answered * accepted / answered
    if latest.accepted > min(0.8 * expected, expected - 4 * math.sqrt(expected * (1 - accepted / answered))) - 1:
        return None
    text = (
        f"{numbers.percent(latest.accepted / latest.answered)} of the answers in "
        f"{period_name(latest.start, result.every)} "
        f"have a label, against {numbers.percent(accepted / answered)} earlier. If labels are still coming, and errors "
        "come first, that raises false alarms."
    )
    delay = supply("label_delay", "Give the most days that a label takes, or 0 if all have come")
    return Concern(text, (delay,))


@summarize.register
def _(result: Monitoring) -> Summary:
    return Summary(verdict(result), figures(result), words_for(result).table(), [same_start(result)])
