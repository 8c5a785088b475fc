"""How a file was read, in words."""

from collections.abc import Iterable, Iterator

import numpy as np

from selective.core.conditions import in_words
from selective.core.reading import Columns
from selective.inputs.dataset import Dataset
from selective.inputs.scoring import score_rows
from selective.wording import sheets
from selective.wording.certificates import class_source, score_in_words
from selective.wording.numbers import exact, listed, plural


def describe(dataset: Dataset) -> str:
    table = dataset.table
    sheet = f" from the sheet {table.sheet!r}" if table.sheet else ""
    left_out = f", {dataset.labelled.left_out:,} left out" if dataset.labelled.left_out else ""
    size = f"Read {plural(dataset.counts.rows, 'row')}{sheet}{_size(dataset)}{left_out}."
    comma = ["Numbers have a decimal comma."] if table.decimal == "," else []
    gaps = [f"{listed(dataset.columns.unlabelled)} stands for no label."] if dataset.columns.unlabelled else []
    return " ".join([size, *_sheet(dataset), describe_columns(dataset), *gaps, *table.notes, *comma])


def _sheet(dataset: Dataset) -> Iterator[str]:
    if not ((design := dataset.design) and (sheet := dataset.file.sheet)):
        return
    start = f"They are {sheets.rounds_used(design)} of" if design.sizes[1:] else "They come from"
    where = sheet.reading.options.where
    yield f"{start} a sheet, drawn where {in_words(where)}." if where else f"{start} a sheet."
    if design.deleted:
        yield f"That counts {plural(design.deleted, 'deleted row')} as wrong, in any group too."


def _size(dataset: Dataset) -> str:
    columns, evidence = dataset.columns, dataset.sample.evidence
    if columns.positive_only:
        return f", {dataset.counts.rows - dataset.counts.total_errors:,} positive"
    clusters = f" in {plural(evidence.clusters, 'cluster')}" if evidence and evidence.clusters else ""
    wrong = f"{dataset.counts.total_errors:,} {'short of full credit' if columns.partial_credit else 'wrong'}"
    if columns.judge:
        return f", {np.isfinite(dataset.labelled.correct).sum():,} with a true label, of which {wrong}"
    return f"{clusters}, {wrong}"


def describe_columns(dataset: Dataset) -> str:
    columns = dataset.columns
    if dataset.for_triage:
        score = repr(columns.score) if columns.score else f"its probability, from {class_source(columns)}"
        return f"Positive is {columns.positive_class!r} in {columns.label!r}, and the score is {score}."
    return f"The score is {'; '.join([score_in_words(columns), _outcome(columns), *_collection(columns)])}."


def _collection(columns: Columns) -> Iterator[str]:
    if columns.judge:
        yield f"{columns.judge!r} holds a judge's grades"
    if columns.weight:
        by_score = ", drawn by score bins" if columns.weight_by_score else ""
        held = "chances of being sampled" if columns.sampling_chance else "sampling weights"
        yield f"{columns.weight!r} holds {held}{by_score}"
    if columns.cluster:
        yield f"rows that share {columns.cluster!r} are one cluster"


def _outcome(columns: Columns) -> str:
    if number := columns.errors or columns.correct_count:
        return f"{columns.count!r} counts the examples and {number!r} the {'wrong' if columns.errors else 'right'} ones"
    if name := columns.credit or columns.loss:
        return f"{name!r} is each answer's {'credit' if columns.credit else 'loss'}, from 0 to 1"
    if columns.correct or columns.wrong:
        text = f"{columns.outcome!r} marks the {'right answers' if columns.correct else 'errors'}"
        text += "".join(
            f", with {repr(grade) if grade else 'a blank'} {'right' if right else 'wrong'}"
            for grade, right in columns.grades.items()
        )
    elif columns.positive_only:
        text = f"the only answer is {columns.positive_class!r}, right when {columns.label!r} agrees"
    elif columns.tolerance:
        text = f"an answer is right when {columns.prediction!r} is within {columns.tolerance} of {columns.label!r}"
    else:
        answer = repr(columns.prediction) if columns.prediction else "the likeliest class"
        text = f"an answer is right when {answer} equals {columns.label!r}"
    if columns.same_class and columns.compares_labels:
        pairs = [f"{first!r} as {second!r}" for first, second in columns.same_class.items()]
        text += f", reading {', '.join(pairs[:3])}{' and so on' if len(pairs) > 3 else ''}"
    return f"{text}; each line stands for {columns.count!r} examples" if columns.count else text


def first_rows(dataset: Dataset, most: int) -> list[list[str]]:
    """A header, then what was made of the first rows."""
    rows, unit = dataset.labelled, dataset.table.unit
    first = dataset.table.take(np.flatnonzero(rows.kept[: rows.left_out + 10_000])[:most])
    places, size = first.lines, len(first)
    shown: dict[str, Iterable[str]] = {unit: map(str, places), "score": map(exact, rows.scores[:size])}
    if size and (answers := score_rows(first, dataset.columns).predictions) is not None:
        shown["answer"] = (answers.names[code][:40] for code in answers.codes)
    if rows.counts is None:
        shown["read as"] = map(_grade, rows.correct[:size])
    else:
        shown["read as"] = (
            f"{total - right:,} wrong of {total:,}"
            for total, right in zip(rows.counts[:size], rows.correct, strict=False)
        )
    weights, clusters, judge = rows.collection
    if judge is not None:
        shown["judge"] = map(_grade, judge[:size])
    if weights is not None:
        shown["weight"] = (f"{weight:g}" for weight in weights[:size])
    if clusters is not None:
        shown["cluster"] = (clusters.names[code][:40] for code in clusters.codes[:size])
    return [list(shown), *map(list, zip(*shown.values(), strict=True))]


def _grade(credit: float) -> str:
    if np.isnan(credit):
        return "no true label"
    return {0.0: "wrong", 1.0: "right"}.get(float(credit), f"credit {credit:.4g}")
