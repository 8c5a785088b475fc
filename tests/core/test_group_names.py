import dataclasses
import datetime
import pickle

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.classes import encode_groups, group_name

# Samples without an error make the arithmetic plain.
pytestmark = pytest.mark.filterwarnings("ignore:Not one of the")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("true", [True, np.True_, "True", " TRUE"]),
        ("", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT"), np.ma.masked, " "]),
        ("1", [1, 1.0, np.float32(1), np.int8(1), "1.0", b"1"]),
        ("a b", ["a  b", np.str_("a\tb"), " a b "]),
        ("é", ["e\u0301"]),
        ("NA", ["NA"]),
        ("007", ["007"]),
        ("2024-01-02", [datetime.date(2024, 1, 2), np.datetime64("2024-01-02")]),
        ("2024-01-02 03:00:00", [pd.Timestamp("2024-01-02 03:00"), np.datetime64("2024-01-02T03", "ns")]),
    ],
)
def test_spellings_of_one_group(name, values):
    assert {group_name(value) for value in values} == {name}


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (pd.array([True, None, False]), ["true", "", "false"]),
        (pd.Series([2, None, 1], dtype="Int64"), ["2", "", "1"]),
        (pd.Categorical(["b", None, "a"]), ["b", "", "a"]),
        (pd.DataFrame({"site": ["b", "a  a", "b"]}), ["b", "a a", "b"]),
        (np.array([1.5, np.nan, 2]), ["1.5", "", "2"]),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), ["1", "", "3"]),
        (np.array(["2024-01-02T03", "NaT"], dtype="datetime64[ns]"), ["2024-01-02 03:00:00", ""]),
        ([True, 1, "1"], ["true", "1", "1"]),
    ],
)
def test_arrays_are_named_as_their_values_are(groups, expected):
    codes, names = encode_groups(groups)
    assert [names[code] for code in codes] == expected


def certificate(groups):
    """The first group is certified from 0.9, the second from 0.8, and so on."""
    scores = [0.9, 0.8, 0.7, 0.6][: len(groups)]
    return selective.certify_groups(scores, [True] * len(groups), groups, counts=[1000] * len(groups))


def test_a_group_is_found_under_any_spelling():
    groups = [True, pd.NA, "a  b", 2.0]
    checks = selective.describe_groups([1] * 4, [1] * 4, groups, threshold=0)
    for found in (certificate(groups).groups, pickle.loads(pickle.dumps(certificate(groups))).groups, checks):
        assert set(found) == {"true", "", "a b", "2"}
        for key, spellings in {"true": ["True", True], "": ["<NA>", None], "a b": ["a  b"], "2": [2]}.items():
            assert all(other in found and found[other] is found.get(other) is found[key] for other in spellings)
        assert ("false" in found, found.get("false", 0)) == (False, 0)
        with pytest.raises(KeyError):
            found["false"]


def with_keys(*keys):
    result = certificate(list(range(len(keys))))
    return dataclasses.replace(result, groups=dict(zip(keys, result.groups.values(), strict=True)))


def test_keys_saved_untidied_stay_and_answer_both_spellings():
    saved = dataclasses.replace(with_keys("True", "<NA>", "a  b"), missing_as=("<NA>",))
    assert list(saved.groups) == ["True", "<NA>", "a  b"]
    assert saved.accepts([1] * 7, [True, "true", pd.NA, "", "a  b", "a b", "false"]).tolist() == [True] * 6 + [False]


def test_old_keys_that_are_now_one_name_are_not_guessed_between():
    saved = with_keys("a  b", "a b", "True", "TRUE")
    assert saved.accepts([0.85] * 5, ["a  b", "a b", True, "TRUE", "true"]).tolist() == [False] * 5
