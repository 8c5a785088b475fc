"""Every kind of certificate on every kind of rows, with and without candidates and costs.

Each cell either refuses in words, or keeps the same few promises through certify, check and monitor.
"""

import itertools
import math
from dataclasses import fields
from functools import cache
from typing import NamedTuple, get_args

import numpy as np
import pandas as pd
import pytest
from scipy import special

import selective
from selective.core.delta import DIVISORS
from selective.core.kinds import AnyCertificate
from selective.core.samples.draw import Draw
from selective.export.certificate_json import from_json, to_json
from selective.jobs.certify import CertifyRequest

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

POOL, DRAWN, DELETED, TOPICS = 3000, 1200, 10, 3
KINDS = {
    "plain": (selective.Certificate, selective.Check, {}),
    "each": (selective.GroupCertificate, selective.GroupCheck, {"group": "topic"}),
    "overall": (selective.OverallCertificate, selective.OverallCheck, {"group": "topic", "promise": "overall"}),
    "triage": (selective.TriageCertificate, selective.TriageCheck, {"epsilon_positive": 0.2, "max_missed": 0.2}),
}
# Each way to get labelled rows, with the fields of `Draw` that it sets.
ROWS = {
    "plain": (),
    "joined labels": ("unlabelled",),
    "sheet": ("design",),
    "top sheet": ("design",),
    "deleted rows": ("design", "deleted"),
    "other evidence": (),
}
CANDIDATES = {"one score": {}, "candidates": {"candidates": ["score", "margin"]}}
COSTS = {
    "target": {"epsilon": 0.2},
    "costs": {"cost_wrong": 3, "cost_review": 1},
    "dear errors": {"cost_wrong": 1e6, "cost_review": 1},
}


class Cell(NamedTuple):
    kind: str
    rows: str
    candidates: str
    costs: str

    @property
    def is_refused(self):
        if self.kind == "triage":
            has_options = (self.candidates, self.costs) != ("one score", "target")
            return has_options or self.rows in ("top sheet", "deleted rows", "other evidence")
        if self.candidates == "candidates":
            return self.kind != "plain" or self.rows == "top sheet"
        return (self.kind, self.rows) == ("overall", "other evidence")

    @property
    def rounds(self):
        return 2 if "design" in ROWS[self.rows] else 1


CELLS = [Cell(*each) for each in itertools.product(KINDS, ROWS, CANDIDATES, COSTS)]


@cache
def population(seed, is_triage):
    rng = np.random.default_rng(seed)
    topic, score = rng.integers(TOPICS, size=POOL), rng.random(POOL).round(3)
    truth = rng.random(POOL) < special.expit(7 * score - (3.5 if is_triage else 1.5) + 0.5 * (topic - 1))
    days = pd.Timestamp("2025-03-03") + pd.to_timedelta(rng.integers(28, size=POOL), "D")
    margin = (score + rng.normal(0, 0.1, POOL)).round(3)
    pool = pd.DataFrame({"id": np.arange(POOL), "topic": np.array(list("abc"))[topic], "score": score, "date": days})
    return pool.assign(margin=margin), truth.astype(int)


def rows_for(cell, seed=0, change=lambda scores: scores):
    """The pool, the data to certify or check, and the keywords that read it."""
    pool, truth = population(seed, cell.kind == "triage")
    pool = pool.assign(score=change(pool.score), margin=change(pool.margin))
    outcome = "label" if cell.kind == "triage" else "correct"
    if cell.rounds > 1:
        top = 0.7 if cell.rows == "top sheet" else None
        sheet = selective.sample_file(pool, budget=DRAWN, rounds=2, top=top, seed=seed, score="score")
        sheet[outcome] = truth[sheet.id]
        if cell.rows == "deleted rows":
            return pool, sheet.drop(range(DELETED)), {"assume": ["deleted-wrong"]}
        return pool, sheet, {}
    labelled = pool.assign(**{outcome: truth})[:DRAWN]
    if cell.rows == "joined labels":
        return pool, pool, {"labels": labelled[["id", outcome]]}
    if cell.rows == "other evidence":
        return pool, labelled.assign(document=labelled.id // 2), {"cluster": "document"}
    return pool, labelled, {}


def certify(cell, data, reading):
    keywords = KINDS[cell.kind][2] | reading | (CANDIDATES[cell.candidates] or {"score": "score"})
    if cell.kind == "triage":
        return selective.triage_file(data, **keywords, **({} if cell.costs == "target" else COSTS[cell.costs]))
    return selective.certify_file(data, **keywords, **COSTS[cell.costs])


def accepted(certificate, pool):
    answered = selective.apply_certificate(certificate, pool)
    return (answered.decision != "review" if "decision" in answered else answered.accepted).tolist()


def test_every_feature_is_in_some_cell():
    assert {kind for kind, _, _ in KINDS.values()} == set(get_args(AnyCertificate))
    # Rows without a score and audits have tests of their own, since they go with one job each.
    alone = {"unscored", "unscored_weight", "audit_rate"}
    assert {name for names in ROWS.values() for name in names} | alone == {each.name for each in fields(Draw)}
    used = {
        key
        for axis in ([each[2] for each in KINDS.values()], CANDIDATES.values(), COSTS.values())
        for value in axis
        for key in value
    }
    # These only set a number, or name the candidates in another way.
    alike = {"delta", "method", "directions", "predictions", "outcomes", "model"}
    assert set(CertifyRequest.own_keywords()) <= used | alike
    assert {name for cell in CELLS for name in divisors_of(cell)} == set(DIVISORS)


def divisors_of(cell):
    counts = {
        "groups": TOPICS if cell.kind == "each" else 1,
        "claims": 2 if cell.kind == "triage" else 1,
        "candidates": 2 if cell.candidates == "candidates" else 1,
        "targets": 1 if cell.costs == "target" else 24,
        "rounds": cell.rounds,
    }
    return {name: count for name, count in counts.items() if count > 1}


@pytest.mark.parametrize("cell", [cell for cell in CELLS if cell.is_refused], ids=", ".join)
def test_what_does_not_combine_is_refused_in_words(cell):
    with pytest.raises(selective.InputError, match=r"\w+ \w+ \w+"):
        certify(cell, *rows_for(cell)[1:])


@pytest.mark.slow
@pytest.mark.parametrize("cell", [cell for cell in CELLS if not cell.is_refused], ids=", ".join)
def test_everything_else_keeps_its_promises(cell):
    pool, data, reading = rows_for(cell)
    certificate = certify(cell, data, reading)
    assert type(certificate) is KINDS[cell.kind][0]
    assert certificate.rows == (sum(certificate.design.sizes[: certificate.design.look]) if cell.rounds > 1 else DRAWN)
    assert (certificate.delta, certificate.delta_divisors) == (0.05, divisors_of(cell))
    assert_tested_at(certificate, 0.05 / math.prod(divisors_of(cell).values()))
    assert from_json(to_json(certificate)) == certificate
    assert str(certificate) and certificate._repr_html_()

    other_pool, *other = rows_for(cell, change=lambda scores: np.exp(3 * scores))
    in_other_units = certify(cell, *other)
    assert in_other_units.certified == certificate.certified
    assert certificate.certified or cell.costs != "target"
    if certificate.certified:
        assert accepted(in_other_units, other_pool) == accepted(certificate, pool)
        assert certificate.coverage == pytest.approx(np.mean(accepted(certificate, pool)), abs=0.06)
        assert_checked(cell, certificate)
        assert_monitored(cell, certificate)


def assert_tested_at(certificate, share):
    """The level that the method really used, worked out from its own rule."""
    if certificate.kind == "triage":
        assert certificate.claims["missed"].level == pytest.approx(share)
        return
    for test in certificate.tests:
        if test.steps:
            assert test.level == pytest.approx(share / len(test.steps))
        if test.tested:
            assert test.tested[0].level == pytest.approx(share * 0.2 / 50)


def assert_checked(cell, certificate):
    _, data, reading = rows_for(cell, seed=1)
    try:
        check = selective.check_certificate(certificate, data, **reading)
    except selective.InputError as error:
        assert cell.rows == "top sheet" and "drawn only from" in str(error)
        return
    assert (type(check), check.rows, check.delta) == (KINDS[cell.kind][1], DRAWN, 0.05)
    assert math.prod(check.delta_divisors.values()) == cell.rounds * claims_of(certificate)
    assert check.verdict != "violated"
    assert check.coverage == pytest.approx(certificate.coverage, abs=0.06)


def assert_monitored(cell, certificate):
    _, data, reading = rows_for(cell, seed=1)
    try:
        result = selective.monitor_file(certificate, data, **reading)
    except selective.InputError as error:
        assert {"top sheet": "drawn only from", "other evidence": "Monitoring needs"}[cell.rows] in str(error)
        return
    assert cell.rows != "other evidence"
    assert sum(period.rows for period in result.periods) == pytest.approx(
        DRAWN if cell.rows == "plain" else POOL, rel=0.01
    )
    assert any(period.accepted for period in result.periods) == (cell.rows != "deleted rows")
    assert math.prod(result.delta_divisors.values()) == claims_of(certificate)
    assert (result.alarm, result.alarm_at) == (None, pytest.approx(claims_of(certificate) / 0.05))


def claims_of(certificate):
    if certificate.kind == "groups":
        return sum(group.certified for group in certificate.groups.values())
    return len(certificate.certified_claims) if certificate.kind == "triage" else 1


@pytest.mark.parametrize("kind", ["plain", "each", "overall"])
def test_a_sheet_without_labels_gives_the_kind_that_was_asked_for(kind):
    sheet = selective.sample_file(population(0, False)[0], budget=DRAWN, rounds=2, seed=0, score="score")
    result = selective.certify_file(sheet, **KINDS[kind][2])
    assert (type(result), result.certified, result.design.left) == (KINDS[kind][0], False, DRAWN // 2)
    assert from_json(to_json(result)) == result
    assert "yet" in str(result)
    assert not result.accepts([1.0], *[["a"]] * (kind != "plain")).any()


@pytest.mark.parametrize("promise", ["each", "overall"])
@pytest.mark.parametrize("cost_wrong", [3, 1e6])
def test_arrays_and_files_give_the_same_certificate(promise, cost_wrong):
    _, data, _ = rows_for(Cell("each", "plain", "one score", "costs"))
    costs = {"cost_wrong": cost_wrong, "cost_review": 1, "method": "scan"}
    from_file = selective.certify_file(data, score="score", group="topic", promise=promise, **costs)
    from_arrays = selective.certify_groups(data.score, data.correct, data.topic, promise=promise, **costs)
    assert (type(from_arrays), from_arrays.costs) == (type(from_file), from_file.costs)
    assert (from_arrays.accepts(data.score, data.topic) == from_file.accepts(data.score, data.topic)).all()
    best = selective.certify_best(data[["score", "margin"]], data.correct, **costs)
    assert best.costs == selective.certify_file(data, candidates=["score", "margin"], **costs).costs
