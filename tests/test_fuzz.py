"""Seeded fuzzing: every input gives a result or InputError. FUZZ_ROUNDS sets how long it runs."""

import io
import json
import os
import random
from collections import Counter

import pytest

from selective import Certificate, GroupCertificate, InputError
from selective.core.concerns import ASSUMPTIONS
from selective.core.reading import SINGLE_ROLES
from selective.export.certificate_json import checksum, from_json, to_json
from selective.inputs.description import describe, first_rows
from selective.jobs.apply import Application, ApplyRequest
from selective.jobs.certify import certify_dataset
from selective.jobs.check import CheckRequest, check_saved
from selective.jobs.request import Settings
from selective.rules.code import write_rule
from selective.rules.rule import rule_of
from selective.tables.source import Source
from tests.inputs.test_formats import SAME_TABLE
from tests.inputs.test_layouts import SAME_ROWS
from tests.support import FIXTURES, ROOT, read

pytestmark = pytest.mark.slow

ROUNDS = range(int(os.environ.get("FUZZ_ROUNDS", 400)))
SEEDS = [text.encode() if isinstance(text, str) else text for text in SAME_TABLE.values()]
SEEDS += [text.replace("|", "\n").encode() for text in SAME_ROWS]
PIECES = [
    b",",
    b";",
    b"\t",
    b'"',
    b"\n",
    b"\r",
    b" ",
    b"\0",
    b"\xff",
    b"[",
    b"{",
    b"-",
    b"1e999",
    b"nan",
    b"%",
    b"9" * 30,
]
NAMES = ["score", "correct", "label", "prediction", "count", "errors", "n", "p_a", "p_b", "a", "b", "0", "1", ""]
NAMES += ["logit_a", "logit_b", "probs", "entropy", "error", "size"]
LAYOUTS = ["score,correct", "entropy,correct,site", "label,prediction,score", "label,probability", "label,p_0,p_1,site"]
LAYOUTS += ["label,logit_0,logit_1", "label,probs", "score,count,errors"]
FLAGS = ["positive_only", "lower_is_better", "group_by_prediction"]
CELLS = ["0", "1", "0.5", "0.25", "1", "0", "a", "b", "", "2", "-1", "1e308", "-1e308", "inf", "nan", "true", "wrong"]
CELLS += ["[0.5 0.5]", "[]", "[1]", "1e-320", "50%", "Total", "٣", "²"]


def applied(certificate, source):
    return Application(ApplyRequest(any_scale=True), certificate, source).to_stream(
        io.BytesIO(), ".csv", exact_cells=False
    )


def use(content, **columns):
    """Everything that a file goes through. Returns how far it got."""
    try:
        dataset = read(content, **columns)
        kind = GroupCertificate if dataset.columns.grouped else Certificate
        certificate = certify_dataset(
            kind, dataset, Settings(0.99, 0.5, None if dataset.sample.evidence else "scan")
        ).certificate
    except InputError:
        return "refused"
    assert describe(dataset)
    assert len(first_rows(dataset, 3)) > 1
    assert from_json(to_json(certificate)) == certificate
    if not certificate.certified:
        return "read"
    accepted = applied(certificate, Source("", content.encode() if isinstance(content, str) else content)).accepted
    # A row that was left out for its label is still answered.
    assert accepted == certificate.accepted or (dataset.labelled.left_out and accepted > certificate.accepted)
    return "applied"


def test_damaged_files():
    outcomes = set()
    for seed in ROUNDS:
        rng = random.Random(seed)
        content = bytearray(rng.choice(SEEDS))
        for _ in range(rng.randint(1, 3)):
            place, piece = rng.randrange(len(content) + 1), rng.choice([*PIECES, b"", rng.randbytes(1)])
            content[place : place + rng.choice([0, 1, len(piece), 8])] = piece
        outcomes.add(use(bytes(content), skip_bad_rows=seed % 2 == 0))
    assert outcomes >= {"applied", "refused"}


def random_table(rng):
    """A sound layout, with odd columns, cells and choices mixed in."""
    names = rng.choice(LAYOUTS).split(",")
    names += [name for name in rng.sample(NAMES, rng.choice([0, 0, 0, 1])) if name not in names]
    odd = {name: rng.sample(CELLS, 3) for name in names}
    rows = []
    for _ in range(rng.randint(4, 12)):
        sound = sound_cells(rng)
        rows.append(
            [sound[name] if name in sound and rng.random() > 0.015 else rng.choice(odd[name]) for name in names]
        )
    choices = {role: rng.choice(names) for role in rng.sample(SINGLE_ROLES, rng.random() < 0.1)}
    choices |= {flag: True for flag in FLAGS if rng.random() < 0.04}
    choices |= {"group": "site"} if "site" in names else {}
    return "\n".join(map(",".join, [names, *rows])), choices


def sound_cells(rng):
    p, right = rng.choice([0.02, 0.25, 0.5, 0.7, 0.99, round(rng.random(), 3)]), rng.random() < 0.8
    answer, score = int(p > 0.5), max(p, 1 - p)
    label = answer if right else 1 - answer
    cells = {"score": score, "entropy": 1 - score, "correct": int(right), "label": label, "prediction": answer}
    cells |= {"probability": p, "p_0": 1 - p, "p_1": p, "logit_0": 0, "logit_1": 9 * p - 4.5, "probs": f"[{1 - p} {p}]"}
    cells |= {"count": 5, "errors": rng.randint(0, 2), "site": rng.choice(["a", " a", "1.0", "1", "TRUE", ""])}
    return {name: str(cell) for name, cell in cells.items()}


def test_random_tables_and_choices():
    outcomes = Counter()
    for seed in ROUNDS:
        table, choices = random_table(random.Random(seed))
        outcomes[use(table, skip_bad_rows=seed % 4 > 0, assume=tuple(ASSUMPTIONS), **choices)] += 1
    assert outcomes["applied"] > 0.6 * len(ROUNDS) and outcomes["refused"] > 0.05 * len(ROUNDS)


@pytest.mark.parametrize("name", sorted(path.stem for path in (FIXTURES / "certificates").glob("*.json")))
def test_damaged_certificates(name):
    text, outcomes = (FIXTURES / "certificates" / f"{name}.json").read_text(), set()
    source = Source("", (ROOT / "data" / "confident_errors.csv").read_bytes()[:400].rpartition(b"\n")[0])
    values = [
        None,
        True,
        0,
        -1,
        1,
        2,
        0.5,
        1e308,
        10**400,
        float("inf"),
        "",
        "score",
        "\ud800",
        [],
        ["score"],
        {},
        {"a": {}},
    ]
    for seed in ROUNDS:
        rng = random.Random(seed)
        node = document = json.loads(text)
        while isinstance(node[key := rng.choice(list(node))], dict) and node[key] and rng.random() < 0.9:
            node = node[key]
        if document.get("input") and isinstance(document["input"], dict) and seed % 3 == 0:
            node = document["input"]["columns"]
            key = rng.choice(list(node))
        node[key] = rng.choice(values)
        # The checksum would stop them all at the door.
        document["checksum"] = checksum(document)
        try:
            certificate = from_json(json.dumps(document))
            outcomes.add(True)
            assert to_json(certificate).encode() and write_rule(rule_of(certificate), "python").encode()
            applied(certificate, source)
            check_saved(CheckRequest(), certificate, source)
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}
