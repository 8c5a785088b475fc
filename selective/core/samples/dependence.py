"""Whether rows that should be independent draws go together, or stand apart from the rest."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from selective.core.arrays import Bools, Floats, Ints
from selective.core.classes import Classes

_BY_CHANCE = 0.001
_MANY_VALUES, _FEWEST_STRANGE = 30, 10
_WINDOW_ROWS = 20_000


def are_even(counts: Ints) -> bool:
    """Whether many values come about equally often.

    Random draws give the values that they meet counts whose variance is about their mean less one, or more.
    """
    return bool((counts > 1).sum() >= _MANY_VALUES and counts.var() < (counts.mean() - 1) / 4)


def agree_beyond_chance(codes: Ints, sets: Ints, scores: Floats, right: Bools) -> bool:
    """Whether rows with one code are alike in their score or their outcome.

    Each row is taken relative to its set, since two models' scores need not be on one scale. The products of all
    pairs with one code then add up to about 0 by chance, with a variance that their squares give, however the sets
    differ in their spread.
    """
    sizes = np.maximum(np.bincount(codes), 1)
    for measure in (np.sort(scores).searchsorted(scores), right):
        centred = measure - np.bincount(sets, measure)[sets] / np.bincount(sets)[sets]
        products, squares = ((np.bincount(codes, x) ** 2 - np.bincount(codes, x**2)) / 2 for x in (centred, centred**2))
        if np.sum(products / sizes) > special.ndtri(1 - _BY_CHANCE / 2) * np.sqrt(
            max(np.sum(squares / sizes**2), 1e-9)
        ):
            return True
    return False


def are_copies(codes: Ints, scores: Floats, right: Bools, may_tie: bool) -> bool:
    """Whether there are many codes, and those that repeat always bring the same score and outcome with them.

    Where the codes `may_tie` with the scores, only wrong rows show that, since most tied rows are right anyway.
    """
    if may_tie and (~right).sum() - len(np.unique(codes[~right])) < 2:
        return False
    _, firsts, places, counts = np.unique(codes, return_index=True, return_inverse=True, return_counts=True)
    if len(counts) < 20 or (counts > 1).sum() < 3 or len(counts) > 0.99 * len(codes):
        return False
    return bool(((scores == scores[firsts][places]) & (right == right[firsts][places])).all())


def follows_score(values: Floats, scores: Floats) -> bool:
    """Whether the values rise or fall with the score, as a rank, a percentile or a loss does."""
    steps = np.diff(values[np.unique(scores, return_index=True)[1]])
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    return bool(min(rises, falls) <= 0.2 * (rises + falls))


def ties_always_agree(scores: Floats, right: Bools) -> bool:
    """Rows that merely tie differ in their outcome as often as rows with neighbouring scores. Copies never do."""
    if (share := _WINDOW_ROWS / len(scores)) < 1:
        # A row's copies are among the rows with neighbouring scores, wherever they stand in the file.
        low, high = np.quantile(scores[:: int(1 / share)], [0.2 * (1 - share), 0.2 + 0.8 * share])
        window = np.flatnonzero((scores >= low) & (scores <= high))[: 2 * _WINDOW_ROWS]
        scores, right = scores[window], right[window]
    _, firsts, codes, sizes = np.unique(scores, return_index=True, return_inverse=True, return_counts=True)
    rights = np.bincount(codes, right)
    mixed = ((rights > 0) & (rights < sizes)).sum()
    expected = ((right[firsts][1:] != right[firsts][:-1]) & (sizes[1:] > 1)).sum()
    return bool(expected >= 12 and mixed <= expected / 8)


def errors_foreseen(block: Bools, scores: Floats, examples: Ints, wrong: Floats) -> Floats:
    """How many of each row's examples would be wrong, at the rates outside the block in each tenth of the score."""
    tenths = np.quantile(scores, np.arange(1, 10) / 10, method="lower").searchsorted(scores)
    errors, totals = (np.bincount(tenths[~block], each[~block], minlength=10) for each in (wrong, examples))
    return (errors / np.maximum(totals, 1))[tenths] * examples


def answers_of_one_score(answers: Classes, at_score: Bools) -> Bools:
    """The rows whose answer only ever comes with one score, if they are far too many for chance."""
    here = np.bincount(answers.codes[at_score], minlength=len(answers.names))
    elsewhere = np.bincount(answers.codes[~at_score], minlength=len(answers.names))
    own, others = here * (elsewhere == 0), int(elsewhere.sum())
    # At other scores, an answer is new about as often as one comes just once (Good and Turing).
    new_by_chance = ((elsewhere == 1).sum() + 1) / (others + 1)
    if new_by_chance < 0.1 and own.sum() > 3 * new_by_chance * here.sum() + _FEWEST_STRANGE:
        found = own > 0
    else:
        # Where most answers are new anyway, only one that keeps coming shows anything.
        share_of_others = (here.sum() - own.max() + 1) / (len(at_score) - own.max() + 1)
        found = (own == own.max()) & (len(own) * share_of_others ** own.max() < _BY_CHANCE**2)
    return found[answers.codes] & (own[found].sum() > len(at_score) / 200)


def hold_most_of(scores: Floats, others: Sequence[float]) -> bool:
    """Whether most of these other rows' scores are among them, and more than ties could explain.

    A score from elsewhere is found here about as often as one from here repeats (Good and Turing).
    """
    # Single precision outlasts a spreadsheet's rounding.
    with np.errstate(over="ignore"):
        here, sought = scores.astype(np.float32), np.unique(np.array(others, np.float32))
    found = len(np.unique(here[np.isin(here, sought)]))
    if 2 * found <= len(sought):
        return False
    singles = np.count_nonzero(np.unique(here, return_counts=True)[1] == 1)
    return bool(special.bdtrc(found - 1, len(sought), 1 - singles / (len(here) + 1)) < _BY_CHANCE**2)
