import numpy as np
import pandas as pd
import pytest

import selective
from selective.wording.numbers import rule_text
from tests.dashboard.app import (
    asked,
    choose,
    click,
    go,
    keep,
    labelled,
    markdown,
    metrics,
    open_page,
    run,
    saved,
    send,
    texts,
)
from tests.support import calibrated_rows, scores_csv

pytestmark = pytest.mark.slow

SCORES, CORRECT = calibrated_rows(4000)
NOISY = (SCORES + np.random.default_rng(1).normal(0, 0.1, 4000)).round(4)


def table(app):
    return app.dataframe[0].value.set_index("Candidate")


def test_it_opens_on_candidates_and_one_button_adopts_the_winner():
    frame = pd.DataFrame({"score": NOISY, "token_entropy": (1 - SCORES).round(4), "correct": CORRECT})
    app = open_page(upload=frame.to_csv(index=False), epsilon="0.1")
    assert "other plausible scores: 'token_entropy'" in texts(app)
    best = selective.certify_file(frame, candidates=["score", "token_entropy"], epsilon=0.1)
    assert table(go(app, "compare"))["Threshold"].to_dict() == {
        name: rule_text(part.threshold, part.comparison) for name, part in best.candidates.items()
    }
    assert keep(app).candidates == best.candidates
    assert float(metrics(go(app, "explore"))["Threshold τ"]) == best.threshold
    assert "'token_entropy', the best of 2 candidates" in texts(app)
    assert saved(app).threshold == best.threshold
    run(labelled(go(app, "compare").multiselect, "Lower is better").set_value([]))
    assert table(app).Result["token_entropy"] == "score looks reversed"


def test_stacked_models_and_further_files_are_candidates():
    stacked = pd.DataFrame(
        {"model": np.repeat(["old", "new"], 4000), "score": [*NOISY, *SCORES], "correct": [*CORRECT] * 2}
    )
    app = choose(open_page("compare", upload=stacked.to_csv(index=False)), "Compare the models")
    assert list(table(app).index) == ["old", "new"]
    send(app, scores_csv(SCORES, CORRECT | (SCORES > 0.7)), name="third.csv", uploader="model")
    assert "third.csv answers most" in texts(app) and "δ/3" in markdown(app)
    assert asked(send(app, "a,b\n1,2\n", uploader="model"))
    click(app, "Discard this file")
    assert list(table(run(labelled(app.button, "Remove").click())).index) == ["old", "new"]
