"""One promise over all groups, after it has been certified."""

import json

import numpy as np
import pandas as pd
import pytest

import selective
from selective.export.certificate_json import from_json, to_json
from tests.support import topics

pytestmark = pytest.mark.filterwarnings("ignore:Coverage")


@pytest.fixture(scope="module")
def certificate():
    return selective.certify_file(topics(4000), group="topic", promise="overall", epsilon=0.1, method="uniform")


def with_a_small_bad_group(rows):
    """Far above ε in one group, which has too few answers to lift them all above it."""
    bad = pd.DataFrame({"topic": "middling", "score": 1.0, "correct": [0, 1] * 25})
    return pd.concat([rows[rows.topic != "middling"], bad]).sample(frac=1, random_state=0)


def test_it_says_that_a_group_may_be_above_the_target(certificate):
    assert "all their answers together" in str(certificate) and "Any one group may be above" in str(certificate)


def test_a_check_tests_the_one_claim_and_describes_the_groups(certificate):
    fresh = with_a_small_bad_group(topics(40_000, seed=1))
    check = selective.check_certificate(certificate, fresh)
    answered = certificate.accepts(fresh.score, fresh.topic)
    alone = selective.check_threshold(1.0 * answered, fresh.correct, threshold=1, epsilon=0.1)
    assert (check.verdict, check.upper, check.coverage) == ("supported", alone.upper, answered.mean())
    assert check.groups["middling"].verdict == "violated"


def test_a_new_mix_of_groups_can_violate_it(certificate):
    fresh = topics(40_000, seed=1)
    fresh = fresh[fresh.topic == "middling"]
    assert selective.check_certificate(certificate, fresh).verdict == "violated"


@pytest.mark.parametrize(("slipped", "alarm"), [(0, False), (0.15, True)])
def test_the_monitor_watches_the_one_claim(certificate, slipped, alarm):
    log = with_a_small_bad_group(topics(20_000, seed=2))
    log["date"] = pd.Timestamp("2026-01-05") + pd.to_timedelta(np.arange(len(log)) * 70 // len(log), "D")
    log["correct"] &= np.random.default_rng(0).random(len(log)) >= slipped
    assert bool(selective.monitor_file(certificate, log).alarm) == alarm


@pytest.mark.parametrize(
    "edit",
    [
        lambda saved: saved.update(epsilon=0.05),
        lambda saved: saved.update(delta=0.01),
        lambda saved: saved["test"].update(epsilon=0.05, bound=0.05),
        lambda saved: saved["groups"]["easy"].update(errors=0),
        lambda saved: saved["groups"].pop("easy"),
        lambda saved: saved.update(learning_rows=0),
        lambda saved: saved.update(kind="groups"),
    ],
)
def test_an_edited_one_is_refused(certificate, edit):
    saved = json.loads(to_json(certificate))
    assert from_json(json.dumps(saved)) == certificate
    edit(saved)
    with pytest.raises(selective.InputError, match=r"edited|damaged"):
        from_json(json.dumps(saved))


def test_a_refusal_gives_its_cause_and_no_counts_of_nothing():
    refusal = selective.certify_file(topics(600), group="topic", promise="overall", epsilon=0.001)
    assert not refusal.certified and from_json(to_json(refusal)) == refusal
    assert "Too many errors" in refusal._repr_html_() and "0 wrong of 0" not in refusal._repr_html_()
