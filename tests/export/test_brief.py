"""The lines that open a report."""

import html
import math
import re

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


def opening(path):
    page = path.read_text()
    return html.unescape(re.sub("<[^>]+>", " ", page[page.index("<h1>") : page.index('<h2 id="detail">')]))


@pytest.mark.parametrize("name", REQUESTS)
def test_it_needs_no_notation_and_counts_in_cases(name, tmp_path):
    found = selective.certify_file(topics(6000), report=tmp_path / "r.html", method="uniform", **REQUESTS[name])
    text = opening(tmp_path / "r.html")
    assert not re.search("[εδτα≥≤]|FDR|AURC|uniform", text)
    assert "6,000 cases" in text and found.created[:10] in text
    assert found.certified == (name not in ("refused", "review everything")) == ("void" in text)
    if found.certified:
        answered, wrong = round(1000 * found.coverage), math.ceil(1000 * found.coverage * found.epsilon)
        assert f"About {answered} are answered by the model, and {1000 - answered} go to a person" in text
        assert f"at most about {wrong} are wrong" in text
    assert ("'topic'" in text) == ("group" in REQUESTS[name])
    assert ("any one of them may do worse" in text) == ("mix of groups" in text) == (name == "overall")
    assert ("handle them all costs 1,000" in text) == ("cost_wrong" in REQUESTS[name])


def test_triage_counts_the_missed_cases(tmp_path):
    selective.triage_file(ROOT / "data/fraud.csv", epsilon_positive=0.2, max_missed=0.1, report=tmp_path / "r.html")
    assert re.search(r"Of the \d+ that are truly positive, at most about \d+ are missed", opening(tmp_path / "r.html"))
