import numpy as np
import pandas as pd
import pytest

import selective
from selective.export.certificate_json import from_json, to_json
from tests.support import calibrated_rows


@pytest.fixture(scope="module")
def rows():
    scores, correct = calibrated_rows(6000, digits=4)
    days = pd.date_range("2025-01-06", periods=60).repeat(100)
    site = np.tile(["north", "south"], 3000)
    return pd.DataFrame({"id": np.arange(6000), "date": days, "site": site, "score": scores, "correct": 1 * correct})


def apart(rows):
    return rows.drop(columns="correct"), rows[["id", "correct"]].sample(2000, random_state=0)


@pytest.mark.parametrize("keywords", [{}, {"group": "site"}, {"credit": "correct"}, {"where": {"site": "north"}}])
@pytest.mark.slow
def test_unlabelled_rows_count_in_the_coverage_alone(rows, keywords):
    log, labels = apart(rows)
    joined = selective.certify_file(log, labels=labels, epsilon=0.1, **keywords)
    alone = selective.certify_file(rows.loc[labels.id], epsilon=0.1, **keywords)
    assert (joined.decision(), joined.rows, joined.input["rows_left_out"]) == (alone.decision(), alone.rows, 0)
    scope = log[log.site == "north"] if "where" in keywords else log
    assert joined.coverage == pytest.approx(selective.apply_certificate(joined, scope).accepted.mean())
    assert from_json(to_json(joined)) == joined
    with pytest.warns(UserWarning, match="no new evidence"):
        assert selective.check_certificate(joined, log, labels=labels, assume="fresh-rows").coverage == pytest.approx(
            joined.coverage
        )


def test_triage_and_monitoring_take_them_too(rows):
    log, labels = apart(rows)
    certificate = selective.certify([0.9], [980], counts=[1000])
    partly = rows.assign(correct=rows.correct.where(rows.id.isin(labels.id)))
    with pytest.warns(UserWarning, match="Coverage is"):
        assert selective.monitor_file(certificate, log, labels=labels) == selective.monitor_file(certificate, partly)
    log = log.assign(score=2 * log.score - 1)
    zones = selective.triage_file(log, labels=labels.rename(columns={"correct": "label"}), epsilon_positive=0.1)
    assert zones.coverage == pytest.approx((log.score >= zones.upper).mean())
    assert from_json(to_json(zones)) == zones


@pytest.mark.parametrize(
    ("change", "message", "assume"),
    [
        (lambda log, labels: (log, pd.concat([labels, labels[:1]])), "repeats an id, with the same", "shared-ids"),
        (lambda log, labels: (log, pd.concat([labels, labels[:1].assign(correct=7)])), "Keep one label", None),
        (lambda log, labels: (log.drop(labels.id[:3]), labels), "match no row", "other-ids"),
        (lambda log, labels: (pd.concat([log, log.loc[labels.id[:1]]]), labels), "several rows", "shared-ids"),
        (lambda log, labels: (log, labels.assign(id=labels.id + 10**6)), "No label's 'id' matches", None),
        (lambda log, labels: (log, labels[log.score[labels.id] > 0.9]), "different scores", "random-labels"),
    ],
)
@pytest.mark.slow
def test_ids_that_do_not_pair_off_are_a_question(rows, change, message, assume):
    log, labels = change(*apart(rows))
    with pytest.raises(selective.InputError, match=message):
        selective.certify_file(log, labels=labels, on="id")
    if assume:
        assert selective.certify_file(log, labels=labels, assume=[assume, "independent"]).assumed


def test_ids_may_differ_in_name_and_in_spelling(rows):
    log, labels = apart(rows)
    theirs = labels.rename(columns={"id": "request_id"}).astype({"request_id": float}).astype({"request_id": str})
    with pytest.raises(selective.InputError, match="on='id=request_id'"):
        selective.certify_file(log, labels=theirs, on="id")
    assert selective.certify_file(log, labels=theirs, on="id=request_id").rows == 2000


@pytest.mark.parametrize("keywords", [{"group": "reviewer"}, {"where": {"reviewer": "a"}}])
def test_what_comes_with_the_labels_cannot_choose_rows(rows, keywords):
    log, labels = apart(rows)
    with pytest.raises(selective.InputError, match="comes with the labels"):
        selective.certify_file(log, labels=labels.assign(reviewer=["a", "b"] * 1000), **keywords)


def test_the_command_offers_them_and_never_overwrites_them(rows, cli, write):
    log, labels = (write(part.to_csv(index=False), name) for part, name in zip(apart(rows), "ab", strict=True))
    assert "--labels FILE" in cli("certify", log).err
    assert cli("certify", log, "--labels", labels, "--on", "id", "--json").json()["unlabelled"] == 4000
    labels = labels.rename(labels.with_suffix(".csv"))
    assert "is an input" in cli("certify", log, "--labels", labels, "--curve", labels).err


def test_a_sheet_can_be_labelled_in_another_file(rows):
    sheet = selective.sample_file(apart(rows)[0], budget=1000, rounds=2, seed=0)
    labels = rows.loc[sheet.id[:700], ["id", "correct"]]
    certificate = selective.certify_file(sheet, labels=labels, epsilon=0.1)
    assert (certificate.rows, certificate.design.left) == (500, 300)
