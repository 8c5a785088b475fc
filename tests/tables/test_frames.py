import io
from datetime import timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

from selective import InputError
from selective.core.reading import FileOptions, Reading
from selective.inputs.dataset import open_dataset
from selective.tables.reading import read_batches, read_table
from selective.tables.source import Source
from tests.support import totals

COLUMNS = {"label": ["a", "b", "a"], "prediction": ["a", "a", "a"], "score": [0.9, 0.5, 0.75]}


def texts(frame):
    table = read_table(Source.of(frame), FileOptions())
    return {name: table.text(name).to_pylist() for name in table.names}


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(COLUMNS, index=[7, 3, 5]),
        pd.DataFrame(COLUMNS).astype("category"),
        pd.DataFrame(COLUMNS).astype(object),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).set_index("label"),
        pl.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS).cast({"label": pl.Categorical, "prediction": pl.Enum(["a", "b"])}),
        pa.table(COLUMNS),
        pa.record_batch(COLUMNS),
        pa.table(COLUMNS | {"label": pa.array(COLUMNS["label"], pa.string_view())}),
    ],
    ids=lambda frame: type(frame).__module__,
)
def test_frames_read_like_the_file(frame):
    dataset = open_dataset(Source.of(frame), Reading())
    assert (totals(dataset), dataset.labelled.scores.tolist()) == ((3, 1), COLUMNS["score"])
    assert dataset.table.names == list(COLUMNS)


def test_awkward_pandas_columns_become_text():
    frame = pd.DataFrame(
        {
            0: [1, "a", pd.NA],
            "huge": [2**70, 1, None],
            "flags": [np.True_, "no", np.nan],
            "month": pd.period_range("2024-01", periods=3, freq="M"),
            "band": pd.cut([1, 1, 5], [0, 2, 9]),
            "took": [timedelta(hours=26), timedelta(seconds=-1.5), None],
        },
        index=list("xyz"),
    )
    assert texts(frame) == {
        "index": ["x", "y", "z"],
        "0": ["1", "a", ""],
        "huge": [str(2**70), "1", ""],
        "flags": ["true", "no", ""],
        "month": ["2024-01", "2024-02", "2024-03"],
        "band": ["(0, 2]", "(0, 2]", "(2, 9]"],
        "took": ["26:00:00", "-0:00:01.500000", ""],
    }
    assert list(
        texts(pd.DataFrame([[1, 2, 3]], columns=pd.MultiIndex.from_tuples([("p", 0), ("p", 1), ("y", "")])))
    ) == [
        "p.0",
        "p.1",
        "y",
    ]
    assert list(texts(pd.DataFrame({"top": [{f"t{row}": 0.5} for row in range(300)]}))) == ["top"]


def test_the_hash_follows_the_content():
    frame = pd.DataFrame({"score": np.linspace(0, 1, 60_000), "correct": 1})
    edited = frame.copy()
    edited.loc[41_234, "correct"] = 0
    whole = pa.table(COLUMNS)
    assert Source.of(frame).sha256() == Source.of(frame.copy()).sha256() != Source.of(edited).sha256()
    assert Source.of(whole).sha256() == Source.of(pa.concat_tables([whole[:1], whole[1:]])).sha256()


@pytest.mark.parametrize(
    "data", [None, [1], np.ones(3), pd.Series([1]), pl.Series([1]), pl.LazyFrame(COLUMNS)], ids=type
)
def test_what_is_not_a_frame_is_named(data):
    with pytest.raises(InputError, match=f"frame, not {type(data).__name__}"):
        Source.of(data)


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame(COLUMNS)[:0], pd.DataFrame(index=[1, 2])])
def test_an_empty_frame(frame):
    with pytest.raises(InputError, match="no rows"):
        texts(frame)


@pytest.mark.parametrize("as_json", [True, False])
def test_nested_columns_have_paths_and_none_hides_another(as_json):
    frame = pd.DataFrame([{"a.b": 1, "a": {"b": 2, "c": {"d ": 3}}}])
    content = frame.to_json(orient="records", lines=True).encode() if as_json else frame.to_parquet()
    table = read_table(Source("", content), FileOptions())
    assert table.paths == {'"a.b"': ("a.b",), "a.b": ("a", "b"), "a.c.d": ("a", "c", "d ")}
    assert [table.text(name)[0].as_py() for name in table.names] == ["1", "2", "3"]


@pytest.mark.parametrize("index", [pd.RangeIndex(10, 16, 2, name="id"), pd.Index(list("xyz"), name="id")])
def test_a_parquet_index_is_a_column_and_is_written_back_as_an_index(index):
    frame = pd.DataFrame(COLUMNS, index=index).astype({"label": "category"})
    (batch,) = read_batches(Source("", frame.to_parquet()), FileOptions())
    assert batch.text("id").to_pylist() == list(map(str, index))
    pyarrow.parquet.write_table(batch.take(np.array([0, 2])).own_table(), file := io.BytesIO())
    pd.testing.assert_frame_equal(pd.read_parquet(file), frame.iloc[[0, 2]])
