import json

import numpy as np
import pandas as pd
import pytest

import selective
from selective.export.certificate_json import FORMAT_VERSION, from_json, to_json
from tests.support import FIXTURES, METHODS, calibrated_rows

SAVED = FIXTURES / "certificates"


def only_keys_of(old, new):
    return {key: only_keys_of(old[key], new[key]) for key in old} if isinstance(old, dict) else new


@pytest.mark.parametrize("name", ["v1_single", "v1_groups", "v1_refused"])
def test_version_1_opens_whole(name):
    saved = json.loads((SAVED / f"{name}.json").read_text())
    reopened = json.loads(to_json(selective.load_certificate(SAVED / f"{name}.json")))
    for rewritten in ("summary", "assumptions", "format_version", "checksum"):
        saved.pop(rewritten, None)
    assert only_keys_of(saved, reopened) == saved
    assert reopened["input"] == saved["input"]


@pytest.mark.parametrize("path", sorted(SAVED.glob(f"v{FORMAT_VERSION}_*.json")), ids=lambda path: path.stem)
def test_the_present_format_is_written_as_its_fixtures_are(path):
    saved, written = json.loads(path.read_text()), json.loads(to_json(selective.load_certificate(path)))
    words = dict.fromkeys(("summary", "assumptions", "checksum"))
    assert written | words == saved | words


def test_version_1_still_gives_its_rule():
    assert selective.load_certificate(SAVED / "v1_single.json").accepts([0.68711, 0.6871]).tolist() == [True, False]
    grouped = selective.load_certificate(SAVED / "v1_groups.json")
    assert grouped.accepts([0.9, 0.9], ["web", "scanned"]).tolist() == [True, False]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("epsilon", [1e-100, 0.05, 0.999])
def test_round_trip(tmp_path, method, epsilon):
    scores, correct = calibrated_rows(4000)
    options = {"epsilon": epsilon, "method": method, "lower_is_better": True}
    for result in (
        selective.certify(-scores, correct, **options),
        selective.certify_groups(-scores, correct, np.arange(4000) % 2, **options),
    ):
        selective.save_certificate(result, tmp_path / "c.json")
        json.loads((tmp_path / "c.json").read_text(), parse_constant=pytest.fail)
        assert selective.load_certificate(tmp_path / "c.json") == result


def test_what_a_windows_shell_redirects_opens_too():
    text = (SAVED / "v1_single.json").read_text()
    assert from_json(text.encode("utf-16")) == from_json(text.encode("utf-8-sig")) == from_json(text)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": FORMAT_VERSION + 1}, "Upgrade"),
        ({"format_version": None}, "not a certificate"),
        ({"threshold": "0.5"}, "damaged"),
        ({"threshold": float("nan")}, "not valid JSON"),
        ({"epsilon": 0}, "damaged"),
        ({"threshold": None}, "damaged"),
        ({"method": "guess"}, "damaged"),
        ({"input": {"name": 1}}, "damaged"),
    ],
)
def test_an_earlier_format_must_fit_the_schema(change, message):
    with pytest.raises(selective.InputError, match=message):
        from_json(json.dumps(json.loads((SAVED / "v1_single.json").read_text()) | change))


def test_a_group_certificate_must_name_its_grouping():
    document = json.loads((SAVED / "v1_groups.json").read_text())
    document["input"]["columns"]["group"] = ""
    with pytest.raises(selective.InputError, match="damaged"):
        from_json(json.dumps(document))


def test_an_earlier_format_is_not_held_to_todays_constants():
    document = json.loads((SAVED / "v3_costs.json").read_text())
    del document["costs"]["options"][0]
    assert from_json(json.dumps(document)).delta_divisors["targets"] == 23


def edits_of(node):
    """The same JSON with one value changed or one key left out, in every way."""
    if isinstance(node, dict):
        for key, value in node.items():
            yield {other: each for other, each in node.items() if other != key}
            yield from (node | {key: edited} for edited in edits_of(value))
    elif isinstance(node, list):
        yield from ([edited, *node[1:]] for first in node[:1] for edited in edits_of(first))
    else:
        yield not node if node is None or isinstance(node, bool) else node + (" " if isinstance(node, str) else 1e-6)


@pytest.mark.parametrize("name", ["v4_overall", "v4_triage"])
def test_every_edit_is_noticed(name):
    edits = list(edits_of(json.loads((SAVED / f"{name}.json").read_text())))
    assert len(edits) > 100
    for document in edits:
        with pytest.raises(selective.InputError, match=r"edited|not a certificate"):
            from_json(json.dumps(document))


def test_passing_for_an_earlier_format_hides_no_edit():
    document = json.loads((SAVED / "v4_single.json").read_text()) | {"format_version": 3, "threshold": 0.1}
    with pytest.raises(selective.InputError, match="edited"):
        from_json(json.dumps(document))


@pytest.mark.parametrize("path", sorted(SAVED.glob("v4_*.json")), ids=lambda path: path.stem)
def test_reformatting_is_no_edit(path):
    # As JavaScript and jq do, this writes 1.0 as 1.
    document = json.loads(path.read_text(), parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)
    rewritten = json.dumps(document, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert from_json(rewritten.encode("utf-16")) == selective.load_certificate(path)
    # Others write 1 as 1.0.
    assert from_json(json.dumps(json.loads(rewritten, parse_int=float))) == selective.load_certificate(path)


@pytest.mark.parametrize(
    ("name", "divisors"),
    [
        ("v1_single", {}),
        ("v1_groups", {"groups": 4}),
        ("v2_candidates", {"candidates": 3}),
        ("v2_triage", {"claims": 2}),
        ("v3_costs", {"targets": 24}),
        ("v3_overall", {}),
        ("v3_sheet", {"rounds": 2}),
    ],
)
def test_earlier_formats_say_where_delta_went(name, divisors):
    assert selective.load_certificate(SAVED / f"{name}.json").delta_divisors == divisors


def test_format_1_groups_from_arrays_answer_a_file():
    document = json.loads((SAVED / "v1_groups.json").read_text()) | {"input": None}
    document["groups"] = dict(zip(["True", "<NA>", "False", "a  b"], document["groups"].values(), strict=True))
    certificate = from_json(json.dumps(document))
    frame = pd.DataFrame({"score": 0.9, "group": ["TRUE", "", "false", "a b", "c"]})
    with pytest.warns(UserWarning, match="never saw 'c'"):
        assert selective.apply_certificate(certificate, frame).accepted.tolist() == [True, True, False, True, False]
    assert list(json.loads(to_json(certificate))["groups"]) == list(document["groups"])


@pytest.mark.parametrize("groups", [[True, False], [1.0, 2.0], ["a  b", pd.NA], ["1", "beta"]])
def test_groups_from_arrays_and_from_files_are_the_same(tmp_path, groups):
    scores, correct = calibrated_rows(4000)
    frame = pd.DataFrame({"score": scores, "correct": correct, "group": groups * 2000})
    frame.to_csv(tmp_path / "in.csv", index=False)
    from_arrays = selective.certify_groups(scores, correct, frame.group)
    from_file = selective.certify_file(tmp_path / "in.csv", group="group")
    applied = selective.apply_certificate(from_arrays, tmp_path / "in.csv", tmp_path / "out.csv")
    assert applied.accepted == from_file.accepts(scores, frame.group).sum() == from_file.accepted > 0


@pytest.mark.parametrize("path", sorted(SAVED.glob("v[234]_*.json")), ids=lambda path: path.stem)
def test_later_versions_open_whole(path):
    saved, reopened = json.loads(path.read_text()), json.loads(to_json(selective.load_certificate(path)))
    for rewritten in ("summary", "assumptions", "format_version", "checksum"):
        saved.pop(rewritten, None)
    assert only_keys_of(saved, reopened) == saved
