"""Number formats. Rounding never makes a claim look better than it is."""

import math
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

from selective.core.samples.counts import Counts

_SHORT_ENOUGH, _LONGEST_IN_A_HEADLINE = 8, 11


class Figure(str):
    """A number as it is written. A table that can be sorted goes by its `value`, which for a share is in percent."""

    value: float | None = None

    @classmethod
    def of(cls, value: float, text: str) -> "Figure":
        figure = cls(text)
        figure.value = value
        return figure


def count(number: int) -> Figure:
    return Figure.of(number, f"{number:,}")


def setting(value: float) -> str:
    """ε or δ as a percentage, with every digit."""
    return _as_percentage(Decimal(repr(float(value))))


def confidence(delta: float) -> str:
    return _as_percentage(Context(prec=20, rounding=ROUND_FLOOR).subtract(1, Decimal(repr(delta))))


def percent(share: float | None, rounding: str = ROUND_HALF_EVEN, digits: int = 3) -> str:
    """Writes so many significant digits, or more where those would show 100% for less."""
    if share is None:
        return Figure("undefined")
    if 0.999 < share < 1:
        digits = math.ceil(-math.log10(1 - share))
    return _as_percentage(Context(prec=digits, rounding=rounding).create_decimal(repr(float(share))))


def percent_up(bound: float | None) -> str:
    return percent(bound, ROUND_CEILING, digits=4)


def percent_down(bound: float | None) -> str:
    return percent(bound, ROUND_FLOOR, digits=4)


def _as_percentage(share: Decimal) -> str:
    scaled = share.scaleb(2).normalize()
    return Figure.of(float(scaled), f"{scaled:e}%" if 0 < scaled < Decimal("1e-6") else f"{scaled:f}%")


def level(alpha: float) -> str:
    return f"{alpha:.3g}"


def exact(threshold: float) -> str:
    return repr(float(threshold)).removesuffix(".0")


def short_threshold(threshold: float, counts: Counts) -> str:
    """The threshold with as few digits as accept exactly the same rows."""
    full = exact(threshold)
    if len(full) <= _SHORT_ENOUGH:
        return full
    accepted = counts.at(counts.flip(threshold))[1]
    # Below a sheet's least score lies the rest of its pool.
    if counts.pool_share < 1 and accepted == counts.rows:
        return full
    toward_more_rows = ROUND_CEILING if counts.lower_is_better else ROUND_FLOOR
    for digits in range(4, 17):
        shorter = float(Context(prec=digits, rounding=toward_more_rows).create_decimal(full))
        close = abs(shorter - threshold) <= 1e-3 * abs(threshold)
        if close and counts.at(counts.flip(shorter))[1] == accepted:
            return exact(shorter)
    return full


def threshold_text(threshold: float, counts: Counts | None) -> str:
    return short_threshold(threshold, counts) if counts else exact(threshold)


def for_headline(threshold: str) -> str:
    """A threshold as written, or roughly if it has more digits than anyone reads. The exact one belongs nearby."""
    if len(threshold) <= _LONGEST_IN_A_HEADLINE:
        return threshold
    gap = 1 - float(threshold)
    return f"about 1 − {gap:.2g}" if 0 < gap < 1e-4 else f"about {float(threshold):.6g}"


def sign(comparison: str) -> str:
    return "≥" if comparison == ">=" else "≤"


def rule_text(threshold: float | None, comparison: str) -> str:
    """Writes every digit, since a rounded threshold accepts other rows."""
    return "none" if threshold is None else f"{sign(comparison)} {exact(threshold)}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def wrong_of(errors: int, accepted: int) -> str:
    return f"{errors:,} wrong of {accepted:,} answered"


def listed(items: Iterable[str], most: int = 12) -> str:
    shown = [repr(item[:60]) if item else "(blank)" for item in items]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def rounded_up(number: int) -> int:
    """Rounds up to two significant digits."""
    step = 10 ** max(len(str(number)) - 2, 0)
    return -(-number // step) * step
