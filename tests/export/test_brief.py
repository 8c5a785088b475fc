"""A report's first page."""

import html
import math
import re
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest

import selective
from tests.support import ROOT, topics

REQUESTS = {
    "one threshold": {"epsilon": 0.25},
    "each": {"epsilon": 0.1, "group": "topic"},
    "overall": {"epsilon": 0.1, "group": "topic", "promise": "overall"},
    "costs": {"cost_wrong": 5, "cost_review": 1},
    "refused": {"epsilon": 0.0001},
    "review everything": {"cost_wrong": 10_000, "cost_review": 1},
}


def report(tmp_path, data, job=selective.certify_file, **keywords):
    """The certificate, the report's HTML, and the text of its first page."""
    found = job(data, report=tmp_path / "r.html", **keywords)
    page = (tmp_path / "r.html").read_text("utf-8")
    first = re.sub("<[^>]+>", " ", page[page.index("<body>") : page.index('<section id="detail">')])
    return found, page, " ".join(html.unescape(first).split())


def churn(rows=6000):
    rng = np.random.default_rng(0)
    chance = rng.beta(0.5, 6, rows)
    return pd.DataFrame({"label": np.where(rng.random(rows) < chance, "churn", "stay"), "p_churn": chance})


@pytest.mark.parametrize("name", REQUESTS)
@pytest.mark.slow
def test_it_needs_no_notation_and_counts_in_cases(name, tmp_path):
    found, page, text = report(tmp_path, topics(6000), method="uniform", **REQUESTS[name])
    assert not re.search("[εδτα≥≤]|FDR|uniform", text)
    assert not re.search("AURC|<pre|DataFrame|None of note", page)
    assert "6,000 cases" in text and found.created[:10] in text
    assert found.certified == (name not in ("refused", "review everything")) == ("void" in text)
    answered, wrong = round(1000 * found.accepted / 6000), round(1000 * found.errors / 6000)
    counts = [answered - wrong, wrong, 1000 - answered]
    assert "{:,} answered rightly {:,} answered wrongly {:,} sent to a person".format(*counts) in text
    picture = ElementTree.fromstring(re.search('<svg id="cases".*?</svg>', page)[0])
    assert [path.get("d").count("M") for path in picture] == counts
    if found.certified:
        assert f"at most about {math.ceil(1000 * found.coverage * found.epsilon)} are wrong" in text
    assert ("'topic'" in text) == ("group" in REQUESTS[name])
    assert ("any one of them may do worse" in text) == ("mix of groups" in text) == (name == "overall")
    assert ("Review everything 1,000 0 1,000" in text) == ("cost_wrong" in REQUESTS[name])
    assert ("Have a person review every case" in text) == (name == "review everything")


@pytest.mark.slow
def test_the_title_is_the_note_or_the_files_name(tmp_path):
    path = ROOT / "data/calibrated.csv"
    assert "<h1>calibrated.csv</h1>" in report(tmp_path, path)[1]
    assert "<h1>Router v7</h1>" in report(tmp_path, path, note="Router v7")[1]


@pytest.mark.slow
def test_the_costs_are_those_of_the_rows(tmp_path):
    rows = topics(6000)
    found, page, text = report(tmp_path, rows, cost_wrong=5, cost_review=1)
    answered = rows[found.accepts(rows.score)]
    cost = (5 * (1 - answered.correct).sum() + 6000 - len(answered)) / 6
    assert re.search(rf"The rule, as tested [\d,]+ [\d.]+ {cost:.3g} ", text)
    assert f"Use the rule: against reviewing everything it saves about {1000 - cost:.3g} for every 1,000 cases" in text
    assert "shared among 24 targets, so that each claim had 0.00208" in page


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.slow
def test_it_says_what_the_errors_are(tmp_path):
    rows = churn()
    found, _, text = report(tmp_path, rows)
    missed = ((rows.label == "churn") & (1 - rows.p_churn >= found.threshold)).sum()
    assert f"All {missed} wrong answers in the test were “churn” taken for “stay”." in text
    rows = pd.read_csv(ROOT / "data/several_scores.csv")
    found, _, text = report(tmp_path, rows, score="margin")
    pairs = rows[(rows.margin >= found.threshold) & (rows.label != rows.prediction)].value_counts(
        ["label", "prediction"]
    )
    assert "the commonest were “{}” taken for “{}” ({})".format(*pairs.index[0], pairs.iloc[0]) in text


def test_answers_that_could_point_at_a_row_stay_out(tmp_path):
    rows = topics(3000)
    rows["prediction"] = [f"answer {n}" for n in rows.index]
    rows["label"] = rows.prediction.where(rows.pop("correct") == 1, "other")
    found, page, _ = report(tmp_path, rows, epsilon=0.25)
    assert found.errors and "What the errors are" not in page


@pytest.mark.slow
def test_triage_counts_the_missed_cases(tmp_path):
    *_, text = report(tmp_path, ROOT / "data/fraud.csv", selective.triage_file, epsilon_positive=0.2, max_missed=0.1)
    assert re.search(r"Of the \d+ that are truly positive, at most about \d+ are missed", text)
    assert "“fraud” taken for “not fraud” (18)" in text
