"""One promise over all groups, against the manual's steps worked by hand, and by seeded simulation."""

import hashlib
import struct

import numpy as np
import pytest
from scipy import optimize, special, stats

import selective
from tests.support import METHODS, consistent_with_at_most, sgr_by_hand

OFFSETS = {"": 0.0, "law": -2.0, "maths": 1.5, "trivia": 0.5}


def topics(rows, seed=0, digits=2):
    rng = np.random.default_rng(seed)
    groups = rng.choice(list(OFFSETS), rows)
    scores = rng.random(rows).round(digits)
    return scores, rng.random(rows) < special.expit(4 * scores - 0.5 + np.vectorize(OFFSETS.get)(groups)), groups


def overall(scores, correct, groups, **options):
    return selective.certify_groups(scores, correct, groups, promise="overall", **{"epsilon": 0.1, **options})


def by_hand(scores, correct, groups, epsilon, delta):
    names = sorted(set(groups))
    rows = sorted(zip(map(names.index, groups), scores.tolist(), correct.tolist(), strict=True))
    ranks = {score: rank for rank, score in enumerate(sorted(set(scores.tolist())))}
    hashed = [(group, ranks[score], right) for group, score, right in rows]
    content = b"".join(struct.pack(f"<{code}", row[place]) for place, code in enumerate("HI?") for row in hashed)
    draws = struct.unpack(f"<{len(rows)}Q", hashlib.shake_256(content).digest(8 * len(rows)))
    shuffled = [row for _, row in sorted(zip(draws, rows, strict=True))]
    learning, certifying = shuffled[: len(rows) // 5], shuffled[len(rows) // 5 :]
    group, score, right = map(np.array, zip(*learning, strict=True))
    z = {u: stats.norm.ppf(((score < u).sum() + (score == u).sum() / 2) / len(score)) for u in set(score)}

    def loss(at):
        logit = at[0] + at[1] * np.vectorize(z.get)(score) + at[2:][group]
        return np.sum(np.logaddexp(0, logit) - right * logit) + at[2:] @ at[2:] / 2 + 0.005 * at[:2] @ at[:2]

    _, slope, *offsets = optimize.minimize(loss, np.zeros(2 + len(names)), tol=1e-9).x

    def worth(g, s):
        return offsets[g] + max(slope, 0.01) * z[max(u for u in z if u <= s)]

    tested = [(worth(g, s), c) for g, s, c in certifying if g in group and s >= score.min()]
    cut = sgr_by_hand(*map(np.array, zip(*tested, strict=True)), epsilon, delta)
    return {
        name: min((u for u in z if g in group and worth(g, u) >= cut), default=None) for g, name in enumerate(names)
    }


@pytest.mark.parametrize(("seed", "digits"), [(0, 1), (1, 2), (2, 3)])
def test_the_thresholds_are_those_of_the_steps(seed, digits):
    scores, correct, groups = topics(1500, seed, digits)
    certificate = overall(scores, correct, groups)
    assert {name: group.threshold for name, group in certificate.groups.items()} == by_hand(
        scores, correct, groups, 0.1, 0.05
    )
    accepted = certificate.accepts(scores, groups)
    assert (certificate.accepted, certificate.errors) == (accepted.sum(), (accepted & ~correct).sum())
    assert certificate.coverage == accepted.mean()


@pytest.mark.parametrize("method", [*METHODS, "walk"])
def test_it_answers_more_where_groups_differ_and_says_what_it_does_not_promise(method):
    scores, correct, groups = topics(3000)
    certificate = overall(scores, correct, groups, method=method)
    each = selective.certify_groups(scores, correct, groups, epsilon=0.1, method=method)
    assert certificate.coverage > max(each.coverage, selective.certify(scores, correct, epsilon=0.1).coverage) + 0.05
    assert "together" in str(certificate) and "Any one group may be above" in str(certificate)
    assert not certificate.accepts([1.0], ["unseen"])[0]


def test_order_direction_and_counts_play_no_part():
    scores, correct, groups = topics(3000)
    certificate, order = overall(scores, correct, groups), np.random.default_rng(1).permutation(3000)
    assert overall(scores[order], correct[order], groups[order]) == certificate
    mirrored = overall(-scores, correct, groups, lower_is_better=True)
    assert (mirrored.accepts(-scores, groups) == certificate.accepts(scores, groups)).all()
    cells = sorted(set(zip(scores, groups, strict=True)))
    members = [(scores == score) & (groups == group) for score, group in cells]
    right, counts = [correct[rows].sum() for rows in members], [rows.sum() for rows in members]
    assert overall([score for score, _ in cells], right, [group for _, group in cells], counts=counts) == certificate


def test_one_group_is_certified_as_usual():
    scores, correct, _ = topics(3000)
    alone = selective.certify(scores, correct, epsilon=0.2)
    certificate = overall(scores, correct, ["all"] * 3000, epsilon=0.2)
    assert type(certificate) is selective.OverallCertificate
    assert certificate.groups["all"].threshold == alone.threshold is not None
    assert (certificate.bound, certificate.coverage, certificate.fdr) == (alone.bound, alone.coverage, alone.fdr)


@pytest.mark.parametrize("change", [lambda s: 2 * s, lambda s: s**3 - 7, np.exp])
def test_the_scores_units_play_no_part(change):
    scores, correct, groups = topics(2000)
    accepted = overall(scores, correct, groups).accepts(scores, groups)
    assert accepted.any()
    assert (overall(change(scores), correct, groups).accepts(change(scores), groups) == accepted).all()


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [(499, {}, "from 500"), (600, {"weights": np.ones(600)}, "plain rows"), (600, {"partial_credit": True}, "plain")],
)
def test_what_the_proof_does_not_cover_is_refused(rows, options, message):
    with pytest.raises(selective.InputError, match=message):
        overall(*topics(rows), **options)


# Each cell of a group and a score has its own share of the rows. No set of cells has an FDR within ε.
HOPELESS = {
    "continuous": (np.ones(4), 5000),
    "heavy ties": (np.ones(4), 3),
    "wholly tied": (np.ones(6), 1),
    "tiny groups": (np.r_[100.0, np.ones(150)], 10),
}


@pytest.mark.slow
@pytest.mark.parametrize("method", ["uniform", "walk"])
@pytest.mark.parametrize("name", HOPELESS)
def test_just_above_epsilon_it_is_false_at_most_delta_of_the_time(name, method):
    shares, steps = HOPELESS[name]
    rng, repeats, false = np.random.default_rng(1), 300, 0
    for _ in range(repeats):
        groups = rng.choice(len(shares), 500, p=shares / shares.sum())
        rows = rng.integers(steps, size=500), rng.random(500) > 0.2001, groups
        false += overall(*rows, epsilon=0.2, delta=0.1, method=method).certified
    assert consistent_with_at_most(false, repeats, 0.1)


@pytest.mark.slow
def test_where_groups_differ_the_true_fdr_of_all_answers_is_within_epsilon():
    scores, _, groups = topics(40_000)
    wrong = 1 - special.expit(4 * scores - 0.5 + np.vectorize(OFFSETS.get)(groups))
    found = [overall(*topics(800, seed), delta=0.1, method="uniform") for seed in range(1, 201)]
    rates = [wrong[each.accepts(scores, groups)].mean() for each in found if each.certified]
    assert len(rates) > 150 and consistent_with_at_most(sum(rate > 0.1 for rate in rates), 200, 0.1)
