"""Signs that the labelled rows are no random sample: they differ from the other rows, or one round from the others."""

import math
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import special

from selective.core.arrays import Bools, Floats, Ints
from selective.core.classes import Classes
from selective.core.concerns import Concern, doubt, supply
from selective.core.reading import Columns
from selective.inputs.dates import date_columns, parse_dates
from selective.inputs.guessing.preview import Preview
from selective.inputs.labelling import Labelled
from selective.inputs.scoring import groups_of
from selective.tables import names
from selective.tables.table import Table
from selective.wording.numbers import percent

_FALSE_ALARMS = 0.001
# A smaller difference between two shares hardly moves an FDR, however certain it is.
_SMALLEST_GAP = 0.1
_FEW_VALUES = 50
_FEWEST_EXPECTED = 5
_MOST_GROUPS_TESTED = 50
_MOST_DATES = 5000
# A column that only says which rows were picked for labelling differs by design.
_PICKED = frozenset({"labelled", "labeled", "reviewed", "sampled", "annotated", "audited", "graded"})
_WEIGHTS = supply("weight", "Or give each row's weight")


def unlike_the_rest(
    preview: Preview, columns: Columns, rows: Labelled, answered: Bools | None, within_groups: bool
) -> Concern | None:
    """Holds the labelled rows against those that have no label: in their scores, and in each column of few values."""
    labelled, without = np.flatnonzero(rows.kept), rows.unlabelled
    scores = np.full(len(rows.kept), np.nan)
    scores[labelled], scores[without] = rows.scores, rows.unlabelled_scores
    counted = np.isfinite(scores) if answered is None else answered
    parts = [counted]
    if within_groups and (groups := groups_of(preview.whole, columns)):
        largest = np.argsort(-np.bincount(groups.codes[labelled]))[:_MOST_GROUPS_TESTED]
        parts = [counted & (groups.codes == code) for code in largest]
    dates = [name for name in date_columns(preview.table, columns.used) if not names.has(name, _PICKED)]
    level = _FALSE_ALARMS / len(parts)
    for part in parts:
        inside, outside = labelled[part[labelled]], without[part[without]]
        if concern := unlike_scores(scores[outside], scores[inside], level):
            return concern
        for name in dates:
            if concern := _unlike_days(name, preview.whole, inside, outside, level):
                return concern
        if concern := unlike_in_some_column(preview, columns, inside, outside, level):
            return concern
    return None


def unlike_in_some_column(
    preview: Preview, columns: Columns, inside: Ints, outside: Ints, level: float = _FALSE_ALARMS
) -> Concern | None:
    """Tests the mix of values in each of the model's columns that has few of them."""
    spare = [name for name in preview.spare(columns) if not names.has(name, _PICKED)]
    plain = [name for name in (*spare, columns.prediction) if name and not preview.is_list(name)]
    tested = preview.affordable(name for name in plain if preview.distinct(name) <= _FEW_VALUES)
    found = (_unlike_mix(name, preview.whole_classes(name), inside, outside, level / len(tested)) for name in tested)
    return next(filter(None, found), None)


def _are_unlike(first: Floats, second: Floats, level: float) -> bool:
    """This is the test of Kolmogorov and Smirnov, which also sees labels that are missing at both ends."""
    if not (np.isfinite(first).any() and np.isfinite(second).any()):
        return False
    fewer, more = sorted((np.sort(each[np.isfinite(each)]) for each in (first, second)), key=len)

    def gap(side: Any) -> float:
        shares = (each.searchsorted(fewer, side) / len(each) for each in (fewer, more))
        return float(np.abs(np.subtract(*shares)).max())

    by_chance = math.sqrt(math.log(2 / level) / 2 * (1 / len(fewer) + 1 / len(more)))
    return max(gap("left"), gap("right")) >= max(_SMALLEST_GAP, by_chance)


def unlike_scores(without: Floats, labelled: Floats, level: float = _FALSE_ALARMS) -> Concern | None:
    without = without[np.isfinite(without)]
    if not _are_unlike(without, labelled, level):
        return None
    return doubt(
        "random-labels",
        "The rows without a label have clearly different scores from the rest "
        f"(median {np.median(without):.3g} against {np.median(labelled):.3g}). Label a random sample.",
        _WEIGHTS,
    )


def matched(strata: Ints, is_labelled: Bools) -> Bools:
    """Picks about as many labelled rows as unlabelled ones from each stratum, so that the strata cannot part them."""
    codes = pa.array(strata).dictionary_encode().indices.to_numpy()
    labelled, others = (np.bincount(codes, side)[codes] for side in (is_labelled, ~is_labelled))
    chance = np.minimum(labelled, others) / np.where(is_labelled, labelled, others)
    return np.random.default_rng(0).random(len(codes)) < chance


def _unlike_days(name: str, table: Table, inside: Ints, outside: Ints, level: float) -> Concern | None:
    def days(rows: Ints) -> Floats:
        # The wrong order of day and month would scatter both sets alike.
        found = parse_dates(table.cells[name].take(rows[:: 1 + len(rows) // _MOST_DATES]), "dmy").days
        return found[~np.isnat(found)].astype(float)

    if not (len(inside) and len(outside) and _are_unlike(days(inside), days(outside), level)):
        return None
    text = f"By {name!r}, the labelled rows are from other days than the rest. Label a random sample of all the days."
    return doubt("random-labels", text, _WEIGHTS)


def gaps_in_the_mix(values: Classes, inside: Ints, outside: Ints, level: float = _FALSE_ALARMS) -> Floats:
    """How far each value's share `inside` is above its share of all those rows. All are 0 if chance explains them.

    The test is Pearson's, with the rare values taken together.
    """
    labelled, without = (np.bincount(values.codes[rows], minlength=len(values.names)) for rows in (inside, outside))
    if not (len(inside) and len(outside)) or values.blank[inside].all() or values.blank[outside].all():
        return np.zeros(len(values.names))
    everywhere = labelled + without
    share = len(inside) / everywhere.sum()
    is_common = everywhere * min(share, 1 - share) >= _FEWEST_EXPECTED
    seen, sizes = (np.append(counts[is_common], counts[~is_common].sum()) for counts in (labelled, everywhere))
    spread = np.maximum(sizes * share * (1 - share), _FEWEST_EXPECTED)
    chance = special.chdtrc(max(np.count_nonzero(sizes) - 1, 1), np.sum((seen - sizes * share) ** 2 / spread))
    return (labelled / len(inside) - everywhere / everywhere.sum()) * (chance < level)


def _unlike_mix(name: str, values: Classes, inside: Ints, outside: Ints, level: float) -> Concern | None:
    gaps = gaps_in_the_mix(values, inside, outside, level)
    if np.abs(gaps).sum() < _SMALLEST_GAP:
        return None
    code = int(gaps.argmax())
    here, there = (percent(np.mean(values.codes[rows] == code)) for rows in (inside, outside))
    return doubt(
        "random-labels",
        f"{here} of the labelled rows have {values.names[code][:60]!r} in {name!r}, against {there} of the others. "
        f"Label a random sample. Quotas do no harm only with a threshold and a promise for each {name!r}.",
        _WEIGHTS,
    )


def unlike_rounds(rounds: Ints, correct: Any) -> Concern | None:
    """A sheet's rounds are random draws from one pool, so each has its share of the errors but for chance."""
    sizes, errors = np.bincount(rounds), np.bincount(rounds, correct < 1).astype(np.int64)
    if np.count_nonzero(sizes) < 2:
        return None
    # It takes half a second to import, and only sheets of several rounds need it.
    from scipy import stats

    drawn = stats.hypergeom(sizes.sum(), errors.sum(), sizes)
    chances = np.where(sizes > 0, 2 * np.minimum(drawn.cdf(errors), drawn.sf(errors - 1)), 1)
    if chances.min() * np.count_nonzero(sizes) >= _FALSE_ALARMS:
        return None
    odd = int(np.argmax(chances <= 1.01 * chances.min()))
    others = (errors.sum() - errors[odd]) / (sizes.sum() - sizes[odd])
    return doubt(
        "like-rounds",
        f"{percent(errors[odd] / sizes[odd])} of the rows in round {odd} are marked wrong, against {percent(others)} "
        "in the others. Random rounds cannot differ so. A grade may have been filled down, or the rules changed.",
    )
