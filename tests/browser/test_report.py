import re

import pytest

import selective
from tests.export.test_brief import churn
from tests.support import ROOT

DATA = ROOT / "data"
COSTS = {"cost_wrong": 8, "cost_review": 1}
REPORTS = {
    "a rise": (DATA / "confident_errors.csv", {}),
    "a refusal": (DATA / "too_few_rows.csv", {}),
    "a judge": (DATA / "judged.csv", {"judge": "judge", **COSTS}),
    "review everything": (DATA / "fashion_mnist.csv", {"cost_wrong": 1e5, "cost_review": 1}),
    "costs, classes and a long note": (DATA / "fashion_mnist.csv", {"note": "A model of some length. " * 20, **COSTS}),
    "costs and an assumption": (churn().assign(id=lambda rows: rows.index // 2), {"assume": "independent", **COSTS}),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", REPORTS)
def test_it_prints_on_two_pages(browser, tmp_path, name):
    data, keywords = REPORTS[name]
    selective.certify_file(data, report=tmp_path / "r.html", **keywords)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "r.html").as_uri())
        assert [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")] == [2, 2]
