"""The library in a notebook."""

import doctest
import inspect
from dataclasses import fields

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import selective
from selective.core.reading import Columns, FileOptions
from tests.support import ROOT, calibrated_rows

FILE = ROOT / "data" / "digits_naive_bayes.csv"
FRAME = pd.read_csv(FILE)
SCORES, CORRECT = calibrated_rows(3000)
FUNCTIONS = [name for name in selective.__all__ if inspect.isfunction(getattr(selective, name))]


@pytest.mark.parametrize("convert", [lambda frame: frame.set_axis(frame.index * 2), pl.from_pandas, pa.table])
def test_a_frame_is_read_like_its_file_and_answered_as_a_frame(convert):
    frame, from_file = convert(FRAME), selective.certify_file(FILE, epsilon=0.1)
    certificate = selective.certify_file(frame, epsilon=0.1)
    assert (certificate.threshold, certificate.errors) == (from_file.threshold, from_file.errors)
    answered = selective.apply_certificate(certificate, frame)
    assert (type(answered), answered.shape) == (type(frame), (len(FRAME), 5))
    assert np.array_equal(answered["accepted"], FRAME.confidence >= certificate.threshold)
    assert frame.shape == FRAME.shape


def test_a_pandas_index_survives_and_chosen_rows_keep_their_places():
    frame = pd.DataFrame({"score": [0.1, 1, 1], "part": ["a", "b", "a"], "accepted": 7}, index=[5, 5, 3])
    answered = selective.apply_certificate(selective.certify(SCORES, CORRECT), frame, where={"part": "a"})
    assert answered.selective_accepted.to_dict() == {5: False, 3: True}


def test_a_misspelt_keyword_is_named():
    for error in (TypeError, selective.InputError):
        with pytest.raises(error, match=r"'probabilites'. Did you mean 'probabilities'"):
            selective.certify_file(FILE, probabilites=["p"])


def test_the_typed_keywords_are_the_reading_options():
    assert set(selective.ReadingOptions.__annotations__) == {
        field.name for field in (*fields(FileOptions), *fields(Columns))
    }


def test_results_show_their_sentence_and_keep_users_text_literal():
    groups = np.resize(["<script>", "b"], 3000)
    results = [
        selective.certify(SCORES, CORRECT),
        selective.certify(SCORES[:9], CORRECT[:9]),
        selective.certify_groups(SCORES, CORRECT, groups),
        selective.certify_best({"<script>": SCORES}, CORRECT),
        selective.check_threshold(SCORES, CORRECT, threshold=0.9),
        selective.plan_labels(SCORES, CORRECT, coverage=1),
        selective.triage(SCORES, CORRECT, epsilon_positive=0.05),
    ]
    for result in results:
        assert str(result).endswith(".") and "=" not in str(result)[:20] and len(str(result)) < 260
        assert str(result)[:12] in result._repr_html_() and "<script" not in result._repr_html_()
    assert "&lt;script&gt;" in results[2]._repr_html_()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.slow
def test_each_public_function_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function, runner = getattr(selective, name), doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    assert "Parameters\n----------" in inspect.getdoc(function)
    (examples,) = doctest.DocTestFinder().find(function, globs={})
    failed, attempted = runner.run(examples)
    assert (failed, attempted > 1) == (0, True)
