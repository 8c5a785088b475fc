import pytest

import selective
from selective.dashboard.frame import CHOOSE, USE
from tests.dashboard.app import (
    asked,
    card,
    choose,
    fill_in,
    go,
    keep,
    markdown,
    metrics,
    open_page,
    run,
    send,
    show,
    texts,
    type_threshold,
    visit_of,
)
from tests.support import ROOT

pytestmark = pytest.mark.slow

HARD_FILES = {
    "one row": "label,p_a,p_b\na,0.9,0.1\n",
    "all right": "label,p_a,p_b\n" + "".join(f"a,0.{900 + i},0.{100 - i:03}\n" for i in range(100)) * 3,
    "all wrong": "score,correct,site\n" + "".join(f"0.{i},0,{i % 2}\n" for i in range(10, 99)),
    "all tied": "score,correct,site\n" + "1,1,a\n" * 300,
    "huge and negative": "score,correct,site\n-1.7e308,0,a\n-5,0,a\n1e-320,1,\n" + "1.7e308,1,b\n" * 200,
    "huge counts": "uncertainty,count,errors\n0,900000000000,3\n2,5000,4000\n",
}
ANSWERS = {"all right": ["Assume"], "all wrong": ["It was read rightly"], "all tied": ["Assume"]}
EXAMPLE_KEYWORDS = {
    "partial_credit": {"credit": "credit"},
    "weighted": {"weight": "weight", "weight_by_score": True},
    "clustered": {"cluster": "document"},
    "judged": {"judge": "judge"},
}


@pytest.mark.parametrize("name", HARD_FILES)
def test_every_page_survives_a_hard_file(monkeypatch, name):
    monkeypatch.setattr("selective.core.planning.TRIALS", 10)
    app = open_page(upload=HARD_FILES[name], method="uniform" if len(name) % 2 else "sgr")
    if name == "all tied":
        fill_in(app, Score_column="score")
    for answer in ANSWERS.get(name, ()):
        choose(app, answer)
    assert not asked(app)
    run(app.button_group(app.button_group[1].key).set_value("Linear τ"))
    for path in CHOOSE | USE:
        assert "scores.csv" in texts(go(app, path).main)
    type_threshold(show(go(app, "check"), "threshold", "check"), "0.5")
    assert metrics(choose(app, "Assume: The threshold") if "p_a" in HARD_FILES[name] else app)


@pytest.mark.parametrize("example", ["partial_credit", "weighted", "clustered", "judged"])
def test_every_page_honours_other_evidence_or_says_that_it_cannot(example):
    app = open_page(example=example, method="uniform")
    sentence = str(selective.certify_file(ROOT / "data" / f"{example}.csv", **EXAMPLE_KEYWORDS[example]))
    assert app.main.subheader[0].value.partition(":")[2] == sentence.partition(":")[2]
    assert "Only walk" in markdown(go(app, "compare"))
    assert card(go(app, "save"))[0] == sentence
    assert "labelled rows give" not in markdown(go(app, "plan"))
    assert metrics(type_threshold(show(go(app, "check"), "threshold", "check"), "0.9"))["Upper bound"] != "undefined"


def test_nonsense_in_the_url_is_ignored():
    names = [
        "epsilon",
        "delta",
        "method",
        "example",
        "data",
        "threshold",
        "coverage",
        "chance",
        "view",
        "check",
        "group",
    ]
    for path, nonsense in zip(
        ("explore", "check", "plan", "compare", "groups"), ["nan", "-1e999", "<b>9" * 9] * 2, strict=False
    ):
        app = open_page(path, **dict.fromkeys(names, nonsense))
        assert visit_of(app).settings == (0.05, 0.05, "sgr")
        assert "A pocket of mistakes" in texts(app)


def test_compare_lists_every_method():
    assert metrics(open_page("compare")) == {"sgr": "79.3%", "scan": "73%", "uniform": "79.6%", "walk": "78%"}


def test_users_text_never_reaches_markdown():
    odd = "![x](x.png) $a$"
    rows = f"{odd},0.9,0.1,{odd}\n" * 300 + "http://x.png,0.4,0.6,b\n" * 5
    app = send(open_page(), f"label,p_{odd},p_b,{odd}\n{rows}", name="x.png.csv")
    keep(show(go(app, "groups"), "each"))
    send(app, f"{odd},correct\n{odd},{odd}\n", name="x.png.csv")
    assert odd in texts(app)
    for path in CHOOSE | USE:
        assert "x.png" not in markdown(go(app, path))
