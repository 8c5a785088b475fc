"""Each claim of a certificate against the rows of one period after another. See docs/monitoring.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

import numpy as np

from selective.core.arrays import Bools, Floats, Ints
from selective.core.certificate import Certificate
from selective.core.classes import ByGroup
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate, accepted_by_group
from selective.core.monitor.log import Calendar, Days, Every, calendar
from selective.core.results import Result
from selective.core.triage.certificate import TriageCertificate, certified_claims, checked_delta, zone_codes

Monitored = Certificate | GroupCertificate | TriageCertificate
Kind = Literal["single", "groups", "triage"]

_MOST_CLAIM_PERIODS = 500_000
# Each bet is on a rate whose odds are this many times the target's.
_ODDS = (1.25, 1.5, 2, 4, 8)
# Half of the stake is bet within this many periods, and the rest ever more slowly.
_HORIZON = 50
# Strict JSON has no infinity, and this is above any line.
_MOST = 1e300


class Log(NamedTuple):
    """Dated rows. Each stands for `totals` examples, of which `labelled` have a label.

    `hits` of those are right or, under a triage certificate, positive.
    """

    days: Days
    scores: Floats
    totals: Ints
    labelled: Ints
    hits: Ints
    # Each row's index into the group names.
    groups: tuple[Ints, Sequence[str]] | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Period:
    """`answered` of the `rows` got an answer. `accepted` of those have a label, and `errors` of these are wrong."""

    start: date
    rows: int
    answered: int
    accepted: int
    errors: int
    evidence: float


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
    every: Every
    delta: float
    kind: Kind
    # The share of its own rows that the certificate answered.
    certified_coverage: float
    periods: tuple[Period, ...] = field(repr=False)
    claims: dict[str, MonitoredClaim] = field(repr=False, hash=False)
    warnings: tuple[str, ...] = ()


class _Tallies(NamedTuple):
    """By period, along the last axis."""

    rows: Ints
    answered: Ints
    accepted: Ints
    errors: Ints


class _Claims(NamedTuple):
    kind: Kind
    targets: dict[str, float]
    overall: _Tallies
    each: _Tallies


def require_monitorable(certificate: Monitored) -> None:
    if not isinstance(certificate, Monitored):
        raise InputError("certificate must be a certificate. A saved one is opened with load_certificate.")
    if not certificate.certified:
        raise InputError("The certificate has no threshold, so there is nothing to monitor.")
    if not isinstance(certificate, TriageCertificate) and certificate.evidence is not None:
        raise InputError(
            "Monitoring needs independent, unweighted rows that are right or wrong by a true label, and this "
            "certificate rests on partial credit, weights, clusters or a judge. Check it on a fresh sample instead."
        )


def monitor_log(certificate: Monitored, log: Log, every: Every, delta: float | None = None) -> Monitoring:
    """δ is the certificate's unless given. It is shared among all certified claims, whether they have rows or not."""
    require_monitorable(certificate)
    delta = checked_delta(certificate.delta if delta is None else delta)
    periods = calendar(log.days, every)
    if isinstance(certificate, TriageCertificate):
        claims = _triage_claims(certificate, log, periods)
    elif isinstance(certificate, GroupCertificate):
        claims = _group_claims(certificate, log, periods)
    else:
        overall = _tally(log, periods, certificate.accepts(log.scores), log.labelled - log.hits)
        claims = _Claims("single", {"fdr": certificate.epsilon}, overall, _stacked([overall]))
    line = len(claims.targets) / delta
    found = evidence(claims.each.errors, claims.each.accepted, np.array(list(claims.targets.values())))

    def alarm(values: Floats) -> date | None:
        return periods.starts[int(np.argmax(values >= line))] if values.max() >= line else None

    def listed(tallies: Sequence[Ints], values: Floats) -> tuple[Period, ...]:
        table = zip(periods.starts, *(column.tolist() for column in (*tallies, values)), strict=True)
        return tuple(
            Period(start=s, rows=n, answered=a, accepted=m, errors=k, evidence=e) for s, n, a, m, k, e in table
        )

    return Monitoring(
        alarm=alarm(found.max(axis=0)),
        alarm_at=line,
        every=every,
        delta=delta,
        kind=claims.kind,
        certified_coverage=certificate.coverage,
        periods=listed(claims.overall, found.max(axis=0)),
        claims={
            name: MonitoredClaim(target=target, alarm=alarm(values), periods=listed(tallies, values))
            for (name, target), values, *tallies in zip(claims.targets.items(), found, *claims.each, strict=True)
        },
    )


def _tally(log: Log, periods: Calendar, answered: Bools, wrong: Ints) -> _Tallies:
    columns = (log.totals, log.totals * answered, log.labelled * answered, wrong * answered)
    return _Tallies(*(_sums(periods, column) for column in columns))


def _sums(periods: Calendar, values: Any) -> Ints:
    return np.bincount(periods.codes, values, len(periods.starts)).astype(np.int64)


def _stacked(tallies: Sequence[_Tallies]) -> _Tallies:
    return _Tallies(*np.stack(tallies, axis=1))


def _triage_claims(certificate: TriageCertificate, log: Log, periods: Calendar) -> _Claims:
    zones, negatives = zone_codes(log.scores, certificate.lower, certificate.upper), log.labelled - log.hits
    low, high = _tally(log, periods, zones == 0, log.hits), _tally(log, periods, zones == 2, negatives)
    tallies = {"positive": high, "negative": low, "missed": low._replace(accepted=_sums(periods, log.hits))}
    targets = {str(name): target for name, target in certified_claims(certificate).items()}
    overall = _Tallies(*np.add(low, high))._replace(rows=low.rows)
    return _Claims("triage", targets, overall, _stacked([tallies[name] for name in targets]))


def _group_claims(certificate: GroupCertificate, log: Log, periods: Calendar) -> _Claims:
    if log.groups is None:
        raise InputError("The certificate has a threshold for each group, so it needs each row's group.")
    codes, names = log.groups
    targets = {name: part.epsilon for name, part in certificate.groups.items() if part.certified}
    length = len(periods.starts)
    if len(targets) * length > _MOST_CLAIM_PERIODS:
        raise InputError(f"{len(targets):,} groups over {length:,} periods are too many. Choose a longer period.")
    answered, wrong = accepted_by_group(certificate, log.scores, codes, names), log.labelled - log.hits
    # One calendar after another, with a last one for the groups that have no claim.
    order = {name: place for place, name in enumerate(targets)}
    places = ByGroup({name: order.get(name, len(targets)) for name in certificate.groups})
    offsets = length * np.array([places.get(name, len(targets)) for name in names])
    chained = Calendar(periods.starts * (len(targets) + 1), periods.codes + offsets[codes])
    each = np.reshape(_tally(log, chained, answered, wrong), (len(_Tallies._fields), -1, length))
    return _Claims("groups", targets, _Tallies(*each.sum(axis=1)), _Tallies(*each[:, :-1]))


def evidence(errors: Ints, among: Ints, targets: Floats) -> Floats:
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
