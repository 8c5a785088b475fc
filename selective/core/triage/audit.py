"""Triage in use: every flagged or reviewed row gets a label, and only a random share of those called negative.

The claims about each side are rates within one zone, and are untouched. The share of missed positives is not.
"""

import math
from typing import Any, NamedTuple

from selective.core.errors import InputError, finite_number

# In standard errors, and as a ratio of odds.
_BEYOND_CHANCE, _FAR = 4, 1.5


def checked_audit_rate(rate: object) -> float:
    if not 1e-9 <= (value := finite_number(rate, "The audit rate")) <= 1:
        raise InputError(f"The audit rate must be above 0 and at most 1 (0.05 means 5%), not {value:g}.")
    return value


def among_labelled(missed: float, audit_rate: float) -> float:
    """The chance that a labelled positive is a missed one, if that share of all positives is missed."""
    return missed * audit_rate / (missed * audit_rate + 1 - missed)


def among_all(missed: Any, audit_rate: float) -> Any:
    """The inverse of `among_labelled`. It takes arrays too."""
    return missed / (missed + audit_rate * (1 - missed))


class ByZone(NamedTuple):
    negative: int
    other: int

    @property
    def log_odds(self) -> float:
        return math.log((self.negative + 0.5) / (self.other + 0.5))

    @property
    def variance(self) -> float:
        return 1 / (self.negative + 0.5) + 1 / (self.other + 0.5)


def uneven_labels(rows: ByZone, labelled: ByZone, audit_rate: float) -> float | None:
    """How much likelier a row called negative was to be labelled than another, if clearly not the audit rate."""
    if not (min(rows) and sum(labelled)):
        return None
    due = sum(labelled) * rows.negative * audit_rate / (rows.negative * audit_rate + rows.other)
    spread = math.sqrt(max(due * (1 - due / sum(labelled)), 1))
    gap = labelled.log_odds - rows.log_odds
    is_far = abs(labelled.negative - due) > _BEYOND_CHANCE * spread and abs(gap - math.log(audit_rate)) > 0.1
    return math.exp(gap) if is_far else None


def thinned_zone(rows: ByZone, certified: ByZone, audit_rate: float) -> float | None:
    """The same for a file that holds the labelled rows alone, going by the certificate's own zones."""
    gap = rows.log_odds - certified.log_odds
    due = sum(rows) * certified.negative * audit_rate / (certified.negative * audit_rate + certified.other + 0.5)
    spread = math.sqrt(1 / (due + 0.5) + 1 / (sum(rows) - due + 0.5) + certified.variance)
    is_far = abs(gap - math.log(audit_rate)) > max(math.log(_FAR), _BEYOND_CHANCE * spread)
    return math.exp(gap) if is_far else None
