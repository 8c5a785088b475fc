"""How far two columns go together, and whether chance could explain it."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from selective.core.arrays import Bools, Floats
from selective.core.classes import Classes, loose_identity, same_class

# Standard deviations. Many columns of many honest files are tried, so chance must be ruled out firmly.
_BEYOND_CHANCE = 4.0


class Fit(NamedTuple):
    # 0 by chance, and 1 at best.
    strength: float
    z: float

    @property
    def real(self) -> bool:
        return self.z > _BEYOND_CHANCE


class Cut(NamedTuple):
    """A measure is at most `below` in every row of the class `low`, and at least `above` in every row of `high`."""

    low: str
    high: str
    below: float
    above: float


def agreement(first: Classes, second: Classes) -> Fit:
    """Cohen's kappa, with its variance under independence."""
    ours = _shares(first)
    theirs = _shares(second)
    rows = len(first.codes)
    chance = sum(share * theirs[name] for name, share in ours.items())
    overlap = sum(share * theirs[name] * (share + theirs[name]) for name, share in ours.items())
    variance = (chance + chance**2 - overlap) / rows
    if variance < 1e-12:
        return Fit(0, 0)
    excess = float(same_class(first, second, ignore_case=True).mean()) - chance
    return Fit(excess / (1 - chance), excess / math.sqrt(variance))


def _shares(classes: Classes) -> Counter[str]:
    shares: Counter[str] = Counter()
    for name, count in zip(classes.names, np.bincount(classes.codes), strict=False):
        shares[loose_identity(name)] += count / len(classes.codes)
    return shares


def rise(values: Floats, marked: Bools) -> Fit:
    """How much higher the marked rows rank: Somers' D, with the z of Mann and Whitney."""
    inside, outside = values[marked], np.sort(values[~marked])
    if not len(inside) or not len(outside):
        return Fit(0, 0)
    pairs = len(inside) * len(outside)
    strength = float((outside.searchsorted(inside, "left") + outside.searchsorted(inside, "right")).sum() / pairs - 1)
    return Fit(strength, strength * math.sqrt(3 * pairs / (len(values) + 1)))


def cut_off(values: Floats, classes: Classes) -> Cut | None:
    """Finds the cut at which the values part two classes, in more rows than could fall that way by chance."""
    if len(present := classes.present()) != 2:
        return None
    sides = {name: values[classes.codes == classes.names.index(name)] for name in present}
    low, high = sorted(present, key=lambda name: (sides[name].max(), sides[name].min()))
    below, above = float(sides[low].max()), float(sides[high].min())
    orders = math.comb(len(values), min(len(sides[low]), len(sides[high]), 10))
    # Rounding can give the two sides one value in common.
    parted = below < above or (below == above and (values == below).sum() < min(map(len, sides.values())) / 3)
    return Cut(low, high, below, above) if parted and orders > 10_000 else None


def pairing(first: Classes, second: Classes) -> dict[str, str]:
    """Each class of `first` with the class of `second` that it most often meets, one to one."""
    codes, counts = np.unique(first.codes.astype(np.int64) * len(second.names) + second.codes, return_counts=True)
    pairs: dict[str, str] = {}
    taken = set()
    for ours, theirs in zip(*np.divmod(codes[np.argsort(-counts, kind="stable")], len(second.names)), strict=True):
        if first.names[ours] not in pairs and theirs not in taken:
            pairs[first.names[ours]] = second.names[theirs]
            taken.add(theirs)
    return pairs


def paired_agreement(first: Classes, second: Classes) -> Fit:
    """Agreement once the classes are paired. Each half of the rows uses the other's pairs, not to overfit."""
    half = np.random.default_rng(0).random(len(first.codes)) < 0.5
    renamed = [first.renamed(pairing(first.select(rows), second.select(rows))) for rows in (~half, half)]
    codes = np.where(half, renamed[0].codes, len(renamed[0].names) + renamed[1].codes)
    return agreement(Classes(codes, renamed[0].names + renamed[1].names), second)


def share_a_class(first: Classes, second: Classes) -> bool:
    return not set(map(loose_identity, first.present())).isdisjoint(map(loose_identity, second.present()))


def respells(first: Classes, second: Classes) -> bool:
    """Whether each column gives away the other."""
    pairs = np.unique(first.codes.astype(np.int64) * len(second.names) + second.codes)
    return len(pairs) == len(np.unique(first.codes)) == len(np.unique(second.codes))
