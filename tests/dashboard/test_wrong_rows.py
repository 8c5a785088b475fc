import pandas as pd

from selective.inputs.examples import FOLDER
from selective.jobs import explain as job
from tests.dashboard.app import labelled, markdown, open_page, run, set_epsilon, texts, workspace_of

EXAMPLE = pd.read_csv(FOLDER / "confident_errors.csv")
ODD = "[x](http://example.invalid) $a$"


def test_the_opening_example_names_the_scanned_source_and_lists_nothing_yet():
    app = open_page()
    assert "source is “scanned”" in texts(app)
    assert "descriptive" in texts(app)
    assert "or the labels may be" in markdown(app)
    assert len(app.dataframe) == 1


def test_a_region_lists_its_errors_once_however_the_sliders_move(monkeypatch):
    app = open_page(upload=EXAMPLE.replace("scanned", ODD).to_csv(index=False))
    run(labelled(app.selectbox, "List the wrong answers").select_index(0))
    for name in ("in_common", "wrong_rows"):
        monkeypatch.delattr(job, name)
    set_epsilon(app, 0.1)
    start = workspace_of(app).profile.regions[0].start
    wrong = EXAMPLE[(EXAMPLE.score >= start) & (EXAMPLE.correct == 0)].sort_values(
        "score", ascending=False, kind="stable"
    )
    listed = app.dataframe[1].value
    assert (listed.line.tolist(), listed.score.tolist()) == ((wrong.index + 2).tolist(), wrong.score.tolist())
    assert "voids the guarantee" in markdown(app)
    assert ODD in texts(app)
    assert ODD not in markdown(app)
