"""Each claim of a certificate against the rows of one period after another. See docs/methods/extensions.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import numpy as np

from selective.core.arrays import Floats, Ints
from selective.core.delta import Delta, Divisor
from selective.core.errors import InputError, checked_delta
from selective.core.guarantee import Guarantee, require_rule
from selective.core.monitor.log import Every, Log, Tallies, awaiting_a_sheet, calendar_of, period_sums, waiting
from selective.core.results import Result
from selective.core.triage.audit import among_labelled, checked_audit_rate

# Each bet is on a rate whose odds are this many times the target's.
_ODDS = (1.25, 1.5, 2, 4, 8)
# Half of the stake is bet within this many periods, and the rest ever more slowly.
_HORIZON = 50
# Strict JSON has no infinity, and this is above any line.
_MOST = 1e300
_MOST_LATEST, _STEADY_ROWS = 4, 500
_LONGEST_WATCH = 500


@dataclass(frozen=True, kw_only=True, slots=True)
class Period:
    """`answered` of the `rows` got an answer. `accepted` of those have a label, and `errors` of these are wrong.

    `waiting` counts the rows of all claims that are too recent for their labels to count.
    """

    start: date
    rows: int
    answered: int
    accepted: int
    errors: int
    evidence: float
    waiting: int = 0


@dataclass(frozen=True, kw_only=True)
class MonitoredClaim:
    """One claim: that errors are at most `target` of the accepted rows. For "missed", those are the positives."""

    target: float
    alarm: date | None
    periods: tuple[Period, ...] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Monitoring(Result):
    """`alarm` is the start of the first period in which a claim's evidence reached `alarm_at`.

    While every claim holds, the chance of ever getting one is at most δ. None is no proof that they hold.
    `periods` count all rows, and give the largest evidence of any claim.
    """

    alarm: date | None
    alarm_at: float
    every: Every | Literal["sheet"]
    delta: float
    delta_divisors: dict[Divisor, int] = field(hash=False)
    kind: Literal["single", "groups", "triage"]
    # The share of its own rows that the certificate answered.
    certified_coverage: float
    periods: tuple[Period, ...] = field(repr=False)
    claims: dict[str, MonitoredClaim] = field(repr=False, hash=False)
    # Under one promise for all groups: each one's `rows`, `answered`, `accepted` and `errors`, which only describe.
    groups: dict[str, dict[str, int]] = field(default_factory=dict, repr=False, hash=False)
    # The sheets that the labels are on, if any. Without dates, each of them is one of the periods.
    sheets: tuple[str, ...] = ()
    label_delay: int | None = None
    audit_rate: float | None = None
    warnings: tuple[str, ...] = ()

    @property
    def latest(self) -> tuple[Period, ...]:
        """The last few periods that have rows: as few as give a steady coverage."""
        filled = [period for period in self.periods if period.rows][-_MOST_LATEST:]
        while sum(period.rows for period in filled[1:]) >= _STEADY_ROWS:
            filled.pop(0)
        return tuple(filled)

    @property
    def latest_coverage(self) -> float:
        return sum(period.answered for period in self.latest) / sum(period.rows for period in self.latest)

    def audit_of(self, claim: str) -> float | None:
        """The rate that this claim's counts must be corrected for."""
        return self.audit_rate if (self.kind, claim) == ("triage", "missed") else None


def require_monitorable(certificate: Guarantee) -> None:
    require_rule(certificate)
    if certificate.evidence:
        raise InputError(
            "Monitoring needs independent, unweighted rows that are right or wrong by a true label, and this "
            "certificate rests on partial credit, weights, clusters or a judge. Check it on a fresh sample instead."
        )


def monitor_log(
    certificate: Guarantee,
    log: Log,
    every: Every,
    delta: float | None = None,
    label_delay: int | None = None,
    audit_rate: float | None = None,
) -> Monitoring:
    """δ is the certificate's unless given. It is shared among all certified claims, whether they have rows or not."""
    require_monitorable(certificate)
    delta = checked_delta(certificate.delta if delta is None else delta)
    periods = calendar_of(log, every)
    recent = waiting(log.days, label_delay)
    held = recent | awaiting_a_sheet(log, periods)
    held_back = period_sums(periods, log.totals * held) if held.any() else np.zeros(len(periods.starts), np.int64)
    if recent.any():
        # Errors are reported sooner than right answers, so the labels that have come are no random sample.
        log = log._replace(labelled=log.labelled * ~recent, hits=log.hits * ~recent)
    claims = certificate.claims_on(log, periods)
    tested = dict(claims.targets)
    if audit_rate is not None:
        audit_rate = checked_audit_rate(audit_rate)
        if claims.kind == "triage" and "missed" in tested:
            tested["missed"] = among_labelled(tested["missed"], audit_rate)
    shared = Delta(delta).among("groups" if claims.kind == "groups" else "claims", len(claims.targets))
    line = shared.claims / shared.total
    found = evidence(claims.each.errors, claims.each.accepted, np.array(list(tested.values())))

    def alarm(values: Floats) -> date | None:
        return periods.starts[int(np.argmax(values >= line))] if values.max() >= line else None

    def listed(tallies: Sequence[Ints], values: Floats) -> tuple[Period, ...]:
        table = zip(periods.starts, *(column.tolist() for column in (*tallies, values, held_back)), strict=True)
        return tuple(
            Period(start=s, rows=n, answered=a, accepted=m, errors=k, evidence=e, waiting=w)
            for s, n, a, m, k, e, w in table
        )

    return Monitoring(
        alarm=alarm(found.max(axis=0)),
        alarm_at=line,
        every="sheet" if log.sheets else every,
        sheets=tuple(log.sheets.present()) if log.sheets else (),
        delta=shared.total,
        delta_divisors=shared.divisors,
        kind=claims.kind,
        groups={name: dict(zip(Tallies._fields, totals, strict=True)) for name, totals in claims.groups.items()},
        label_delay=None if label_delay is None else int(label_delay),
        audit_rate=audit_rate,
        certified_coverage=certificate.coverage,
        periods=listed(claims.overall, found.max(axis=0)),
        claims={
            name: MonitoredClaim(target=target, alarm=alarm(values), periods=listed(tallies, values))
            for (name, target), values, *tallies in zip(claims.targets.items(), found, *claims.each, strict=True)
        },
    )


def periods_to_alarm(labels: int, rate: float, target: float, delta: float, claims: int) -> int | None:
    """About how long an alarm takes, if every period has so many labels and errors at that rate. None is never."""
    each = np.ones((1, _LONGEST_WATCH))
    found = evidence(labels * rate * each, labels * each, np.array([target]))[0]
    alarms = np.flatnonzero(found >= 1 / Delta(delta).among("claims", claims).share)
    return int(alarms[0]) + 1 if len(alarms) else None


def evidence(errors: Ints | Floats, among: Ints | Floats, targets: Floats) -> Floats:
    """E for each claim (a row) after each period (a column)."""
    periods = np.arange(1, errors.shape[1] + 1)
    unspent = _HORIZON / (periods + _HORIZON)
    log_stakes = np.log(unspent / (periods + _HORIZON - 1))
    log_total = np.broadcast_to(np.log(unspent), errors.shape)
    for odds in _ODDS:
        gains = errors * math.log(odds) - among * np.log1p(targets[:, None] * (odds - 1))
        # A stake placed at the start of a period earns every gain from then on.
        so_far = np.cumsum(gains, axis=1)
        log_bets = so_far + np.logaddexp.accumulate(log_stakes - (so_far - gains), axis=1)
        log_total = np.logaddexp(log_total, log_bets - math.log(len(_ODDS)))
    return np.exp(np.minimum(log_total, math.log(_MOST)))
