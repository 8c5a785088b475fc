"""Exported code decides as apply does, on rows that are meant to part them."""

import csv
import json
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest

from selective.core.classes import group_name
from selective.core.decisions import GroupThresholds, OneThreshold, Zones
from selective.core.reading import Columns, FileOptions
from selective.inputs.places import places_of
from selective.inputs.scoring import score_rows
from selective.rules.rule import Rule, scale_of
from selective.tables.reading import read_table
from selective.tables.source import Source

pytestmark = pytest.mark.slow

RNG = np.random.default_rng(0)
NAN, INF = float("nan"), float("inf")
ODD = [None, NAN, INF, 1.0005, 1.5, -0.0005, -0.5, 0.5, 0.0, 1.0]
P = [*RNG.random(50).tolist(), *ODD]
SHARES = [*RNG.dirichlet([1, 1, 1], 51).tolist(), [0.45, 0.45, 0.1], [0.1, 0.45, 0.45], [80.0, 15.0, 5.0]]
SHARES += [[80.0, 1.0, 1.0], *([0.9, 0.1, odd] for odd in (None, NAN, INF, -0.5, -0.0005))]
LOGITS = [*(RNG.normal(0, 2, (51, 3)) + RNG.choice([0, 1000, -1000], (51, 1))).tolist(), [5.0, 5.0, -900.0]]
LOGITS += [
    [-INF] * 3,
    [0.0, 900.0, -3.4e38],
    [0.0, 0.0, 0.0],
    *([9.0, 0.0, odd] for odd in (None, NAN, INF, -INF, 9.0)),
]
ABC, BINARY = {"classes": ("a", "b", "c")}, {"classes": ("no", "yes"), "positive_class": "yes"}
POSITIVE_C = {**ABC, "positive_only": True, "positive_class": "c"}


def spread(rows):
    return dict(zip("xyz", map(list, zip(*rows, strict=True)), strict=True))


LAYOUTS = {
    "score": ({"s": [*P[1:], -INF]}, Columns(score="s")),
    "float32": ({"s": pa.array(P, pa.float32())}, Columns(score="s")),
    "uncertainty": ({"s": [*P[1:], -INF]}, Columns(score="s", lower_is_better=True)),
    "counts": ({"s": P, "n": [3] * 60}, Columns(score="s", count="n")),
    "prediction": ({"s": P, "p": ["a", "b", None, " ", "c", "a"] * 10}, Columns(score="s", prediction="p")),
    "numbered prediction": ({"s": P, "p": [0.0, 1.0, None, NAN] * 15}, Columns(score="s", prediction="p")),
    "probability": ({"x": P}, Columns(probabilities=("x",), **BINARY)),
    "positive probability": ({"x": P}, Columns(probabilities=("x",), positive_only=True, **BINARY)),
    "logit": ({"x": [*RNG.normal(0, 3, 49).tolist(), -INF, *ODD]}, Columns(logits=("x",), **BINARY)),
    "positive logit": ({"x": [-INF, *P[1:]]}, Columns(logits=("x",), positive_only=True, **BINARY)),
    "probabilities": (spread(SHARES), Columns(probabilities=("x", "y", "z"), **ABC)),
    "one of the probabilities": (spread(SHARES), Columns(probabilities=("x", "y", "z"), **POSITIVE_C)),
    "percentages": (spread(100 * np.array(SHARES[:55])), Columns(probabilities=("x", "y", "z"), **ABC)),
    "score beside them": ({"s": P[::-1], **spread(SHARES)}, Columns(score="s", probabilities=("x", "y", "z"), **ABC)),
    "logits": (spread(LOGITS), Columns(logits=("x", "y", "z"), **ABC)),
    "one of the logits": (spread(LOGITS), Columns(logits=("x", "y", "z"), **POSITIVE_C)),
    "list": ({"x": [*SHARES, None, [0.9, 0.1], [0.9, 0.1, 0.0, 0.0]]}, Columns(probabilities=("x",), **ABC)),
    "list of logits": ({"x": pa.array(LOGITS, pa.list_(pa.float32()))}, Columns(logits=("x",), **ABC)),
}


@pytest.fixture
def save(tmp_path):
    def write(columns, suffix=".parquet", separator=","):
        path, table = tmp_path / f"rows{suffix}", pa.table(columns)
        if suffix == ".parquet":
            pyarrow.parquet.write_table(table, path)
            return path
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = [{**row, "note": "n"} for row in table.to_pylist()]
            if suffix == ".csv":
                csv.writer(file, delimiter=separator).writerows([rows[0], *(row.values() for row in rows)])
            else:
                file.writelines(json.dumps({k: v for k, v in row.items() if v is not None}) + "\n" for row in rows)
        return path

    return write


def rule_for(path, columns, groups=None, quantile=0.4, model=None, separator=",", **options):
    """Every threshold is exactly some row's score."""
    table = read_table(Source.of(path), FileOptions(header_line=1, separator=separator, **options))
    scores = score_rows(table, columns).scores

    def at(share):
        return float(np.quantile(scores[np.isfinite(scores)], share, method="lower"))

    comparison = "<=" if columns.lower_is_better else ">="
    decision = OneThreshold(at(quantile), comparison)
    if groups:
        decision = GroupThresholds({name: share and at(share) for name, share in groups.items()}, comparison)
    named = {*columns.used, columns.group, model and model[0]} - {None, columns.label}
    return Rule(
        columns=columns,
        decision=decision,
        needs_prediction=True,
        model=model,
        places=places_of(table, named),
        decimal=table.decimal,
        scale=scale_of(decision, 0, 1) if max(decision.cuts) <= 1 else None,
    )


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_overall_and_by_group(engine, save, layout, suffix):
    cells, columns = LAYOUTS[layout]
    path = save({**cells, "g": np.resize(["u", "v", "refused", "new", "u"], len(pa.table(cells)))}, suffix)
    engine.check(rule_for(path, columns), path)
    if suffix == ".csv":
        engine.check(rule_for(path, replace(columns, group="g"), {"u": 0.2, "v": 0.6, "refused": None}), path)
    elif columns.classes or columns.prediction:
        shares = {"a": 0.05, "b": 0.7, "c": 0.4, "no": 0.01, "yes": 0.6, "0": 0.3, "1": None}
        # Some engines spell a float 0.0, where the certificate lists 0.
        check = engine.check_awkward if layout == "numbered prediction" else engine.check
        check(rule_for(path, replace(columns, group_by_prediction=True), shares), path)


@pytest.mark.parametrize("layout", ["score", "positive probability", "positive logit", "one of the logits"])
def test_triage_zones(engine, save, layout):
    path, columns = save(LAYOUTS[layout][0]), LAYOUTS[layout][1]
    lower, upper = (rule_for(path, columns, quantile=share) for share in (0.3, 0.7))
    low, high = lower.decision.threshold, upper.decision.threshold
    for zones in (Zones(low, high), Zones(None, high), Zones(low, None)):
        engine.check(replace(lower, decision=zones), path)


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["True", "FALSE", "Unknown", "true", "unknown", "1"], ["true", "false", "Unknown"]),
        (["1.0", "2.0", "beta", "1", "2,00", "1e+00", "v1.0", "01", "1.000", "1.5"], ["1", "2", "beta", "v1"]),
        (["New  York", " New York\t", "new york", "New\xa0York", "NewYork", "e\u0301"], ["New York", "é"]),
        (["", None, " ", "NA", "nan", "None"], ["", "NA"]),
        (["007", "7", "7.0", "1.10", "1.1"], ["007", "1.10"]),
        (["it's", '"; DROP TABLE t; --', "a\\", "%s ?", "$1 {x}", "x"], ["it's", '"; DROP TABLE t; --', "a\\", "%s ?"]),
        ([True, False, None], ["true", ""]),
        ([1.0, 2.0, 2.5, NAN, None, 1e300], ["1", "2.5", ""]),
        ([1, -2, 2**60, 2**60 + 1], ["1", "-2", str(2**60)]),
    ],
)
def test_groups_however_they_are_spelled_or_typed(engine, save, cells, names, suffix):
    path = save({"s": RNG.random(12 * len(cells)), "g": cells * 12}, suffix)
    rule = rule_for(path, Columns(score="s", group="g"), dict(zip(names, [0.1, 0.5, 0.3, 0.2], strict=False)))
    engine.check_awkward(rule, path)


@pytest.mark.parametrize(
    "cells",
    [
        ["New York", "new york", "é", "007", "7", "", None, "NA"],
        ["it's", '"; DROP TABLE t; --', "a\\", "%s ?", "$1 {x}", "x"],
        [1, -2, 2**60, 2**60 + 1],
    ],
)
def test_groups_that_are_spelled_as_the_certificate_lists_them(engine, save, cells):
    path = save({"s": RNG.random(12 * len(cells)), "g": cells * 12})
    for listed in (cells[::2], cells[1::2]):
        shares = dict(zip(map(group_name, listed), [0.1, 0.5, 0.3, 0.2], strict=False))
        engine.check(rule_for(path, Columns(score="s", group="g"), shares), path)


@pytest.mark.parametrize(
    "cells", [["cat", "NA", " NA", "猫", "", "\t", "\xa0", "\u3000\n", None], [0.0, -1.0, NAN, None, 1.0]]
)
def test_a_blank_or_unlabelled_prediction_abstains(engine, save, cells):
    path = save({"s": RNG.random(12 * len(cells)), "p": cells * 12})
    engine.check(rule_for(path, Columns(score="s", prediction="p", label="y", unlabelled=("NA", "-1"))), path)


@pytest.mark.parametrize("engine", ["python"], indirect=True)
def test_names_that_a_loader_turned_into_numbers(engine, save):
    written = save({"s": [0.9] * 3, "g": ["0.50", "007", "0.25"]}, ".csv")
    rule = rule_for(written, Columns(score="s", group="g"), {"0.50": 0.1, "007": 0.1, "0.25": None})
    for found in engine.results(rule, save({"s": [0.9] * 3, "g": [0.5, 7, 0.25]})):
        assert found == [True, True, False]


@pytest.mark.parametrize("header", ["score ", "out.score", "a  b", 'it\'s "`odd`" \\ %s', "two\nlines", "select", "v1"])
def test_headers_as_written(engine, save, header):
    path = save({header: P, "y": P[::-1]}, ".csv")
    name = " ".join(header.split())
    engine.check(rule_for(path, Columns(score=name)), path)
    engine.check(rule_for(path, Columns(logits=(name, "y"), classes=("a", "b"))), path)


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_nested_fields(engine, save, suffix):
    inner = [
        {"top score": score, "more": {"a.b": group}} for score, group in zip(P[:50], ["u", None] * 25, strict=True)
    ]
    path = save({"out": [*inner, {"more": None}, {"top score": None, "more": None}]}, suffix)
    engine.check(rule_for(path, Columns(score="out.top score", group="out.more.a.b"), {"u": 0.2, "": 0.6}), path)


def test_a_list_inside_a_record(engine, save):
    path = save({"out": [{"p": row} for row in [*SHARES[:20], None, [0.9, 0.1]]]})
    engine.check(rule_for(path, Columns(probabilities=("out.p",), **ABC)), path)


def test_only_the_certified_model_answers(engine, save):
    path = save({"s": P, "m": ["big one", "small", "Big one"] * 20}, ".csv")
    engine.check(rule_for(path, Columns(score="s"), model=("m", "big one")), path)


@pytest.mark.parametrize(
    "cells",
    [
        ["0,9", "0,25", "1.234", "1.234,5", "1 234,5", "−0,3", "", "n/a", "1,234", "2,5e-1"],
        ["0,9", "0.5", "0.125", "1.234", "1,234", "1,234.5", "0,125", "1,2e1"],
        ["91%", "45.5 %", "12%", "0.5", "", "high", "7%"],
        ["1,234.5", "0.25", "12,000", "999.5", "0,125", "1,234,567"],
    ],
)
def test_numbers_as_a_spreadsheet_spells_them(engine, save, cells):
    path = save({"score": cells, "correct": [1] * len(cells)}, ".csv", ";")
    for quantile in (0.3, 0.6, 0.9):
        rule = rule_for(path, Columns(score="score"), quantile=quantile, separator=";")
        engine.check_awkward(rule, path, ";")


@pytest.mark.parametrize(("classes", "gap"), [(10, 3), (10, 36), (136, 39)])
def test_a_softmax_accepts_the_row_at_the_threshold_even_within_rounding_of_1(engine, save, classes, gap):
    classes = min(classes, 120) if engine.name == "sqlite" else classes
    logits = RNG.normal(size=(40, classes))
    logits[np.arange(40), RNG.integers(classes, size=40)] += gap
    names = tuple(f"c{index}" for index in range(classes))
    path = save(dict(zip(names, logits.T, strict=True)))
    for quantile in (0.5,) if classes > 10 else (0.3, 0.7):
        engine.check(rule_for(path, Columns(logits=names, classes=names), quantile=quantile), path)


def test_a_score_one_bit_short_is_refused(engine, save):
    for threshold in RNG.random(5):
        path = save({"s": [np.nextafter(threshold, 0), threshold, 1]})
        engine.check(rule_for(path, Columns(score="s"), quantile=0.5), path)


@pytest.mark.parametrize("engine", ["python"], indirect=True)
@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_made_fields(engine, save, suffix):
    path = save({"log probs": [*(-RNG.random((20, 3))).tolist(), None, []], "id": range(22)}, suffix)
    fields = {"s": 'exp(avg("log probs"))', "g": 'argmax("log probs")'}
    engine.check(
        rule_for(path, Columns(score="s", group="g"), {"0": 0.2, "2": 0.5}, fields=fields), path, fields=fields
    )
