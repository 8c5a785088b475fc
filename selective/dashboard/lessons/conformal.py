"""Lesson 6: selective against conformal prediction."""

from typing import NamedTuple

import numpy as np
import streamlit as st

from selective.charts.lessons_on_scores import error_rates_chart, set_sizes_chart
from selective.core.arrays import Floats, Ints
from selective.core.classes import class_identity
from selective.core.reading import Reading
from selective.dashboard import widgets
from selective.dashboard.lessons import parts
from selective.dashboard.workspace import Workspace
from selective.inputs.dataset import Dataset, open_dataset
from selective.inputs.examples import example_source
from selective.inputs.scoring import class_probabilities, class_values
from selective.jobs.request import Settings
from selective.simulation.label_sets import ANIMALS, SplitComparison, compare_on_split, look_alikes
from selective.wording.numbers import confidence, percent, plural, setting

_MOST_ROWS, _MOST_CELLS = 50_000, 10_000_000


MODELS = {"look-alikes": "Look-alike animals (simulated)", "fashion": "Fashion-MNIST (example)"}


class ClassMatrix(NamedTuple):
    probabilities: Floats
    # Indices into `names`; −1 for a label that has no column.
    labels: Ints
    names: list[str]


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "One answer or IDK, or a set of classes?",
        f"Selective and conformal prediction are both calibrated at ε = {setting(settings.epsilon)} on one half of "
        "the rows, and tested on the other. They promise different things.",
    )
    dataset = workspace.dataset
    with parts.controls():
        own = parts.own_data(workspace, _unsuitable(dataset))
        model = parts.choice("model", "Model", list(MODELS), format_func=MODELS.__getitem__, disabled=own)
        seed = parts.draw_again()
    data = workspace.remember_latest("class matrix", None, lambda: class_matrix(dataset)) if own else built_in(model)
    result = compare_on_split(data.probabilities, data.labels, **settings._asdict(), seed=seed)
    shown = scene(result)
    parts.pictures(shown)
    parts.takeaway(shown)
    parts.formulas(
        r"\text{selective: } P(\hat y \ne y \mid s \ge \tau) \le \varepsilon",
        r"\text{conformal: } P\big(y \notin C(x)\big) \le \varepsilon",
    )
    parts.table(_contrast(result, settings))
    widgets.rows_table(_example_rows(result, data.names))
    parts.exercises(shown)


@st.cache_resource(show_spinner=False)
def built_in(model: str) -> ClassMatrix:
    if model == "fashion":
        return class_matrix(open_dataset(example_source("fashion_mnist"), Reading()))
    return ClassMatrix(*look_alikes(), ANIMALS)


def scene(result: SplitComparison) -> parts.Scene:
    epsilon = result.certificate.epsilon
    wrong, total = result.single_classes
    finding = "No set has exactly one class."
    if total:
        rate = parts.against_target(wrong / total, epsilon)
        finding = f"{wrong:,} wrong of {plural(total, 'one-class set')} is {rate}."
    return parts.Scene(
        [set_sizes_chart(result), error_rates_chart(result)],
        f"{finding} Conformal prediction promises ε only over all its sets, so a one-class set is never a certified "
        f"answer. {_about_the_promises(result)}",
        _exercises(result),
    )


def _about_the_promises(result: SplitComparison) -> str:
    epsilon = result.certificate.epsilon
    wrong, answered = result.answers
    text = "Selective prediction promises it for the answers themselves."
    if not result.certificate.certified:
        text = "Selective prediction certified nothing here, and gives no answer."
    if (unlisted := (result.labels < 0).mean()) > epsilon:
        return f"{text} The sets miss more than ε because {percent(unlisted)} of the labels have no column."
    if result.missed.mean() > epsilon or wrong > epsilon * answered:
        return f"{text} A promised bar is above ε by the chance of this split."
    return text


def _exercises(result: SplitComparison) -> list[tuple[str, str]]:
    single, larger = result.set_sizes == 1, result.set_sizes > 1
    empty = int((result.set_sizes == 0).sum())
    missed = int(result.missed[larger].sum())
    misses = f"{missed:,} of {int(larger.sum()):,} do. What they leave of ε goes to the smaller sets."
    if not larger.any():
        misses = "There is no such set at this ε, so every miss is in a one-class set or an empty one. Try a smaller ε."
    return [
        (
            "How many rows get no single class from conformal prediction, and how many get IDK?",
            f"{int((~single).sum()):,} of {len(single):,} get no single class, of which {empty:,} get an empty set. "
            f"{int((~result.answered).sum()):,} get IDK. Fewer is not better here: only the selective answers have a "
            "promise of their own.",
        ),
        ("How often does a set of two or more classes miss the true one?", misses),
    ]


def _example_rows(result: SplitComparison, names: list[str]) -> list[dict[str, str]]:
    """Test rows from the least to the most confident, with more of the doubtful ones."""
    places = np.array([0.005, 0.03, 0.08, 0.15, 0.4, 0.9]) * len(result.scores)
    rows = np.argsort(result.scores, kind="stable")[np.unique(places.astype(int))]
    return [
        {
            "True class": names[result.labels[row]] if result.labels[row] >= 0 else "(other)",
            "Score": f"{result.scores[row]:.3f}",
            "Selective": names[result.predictions[row]] if result.answered[row] else "IDK",
            "Conformal set": "{"
            + ", ".join(names[index] for index in np.flatnonzero(result.sets[row])[:12])
            + (", …}" if result.sets[row].sum() > 12 else "}"),
        }
        for row in rows
    ]


def _contrast(result: SplitComparison, settings: Settings) -> list[dict[str, str]]:
    target = setting(settings.epsilon)
    answered = result.answers.accepted
    observed = "Nothing was certified, so it always says IDK"
    if answered:
        fdr, coverage = percent(result.answers.errors / answered), percent(result.answered.mean())
        observed = f"{fdr} of answers wrong; {coverage} of rows answered"
    rows = [
        ("Assumes", "Independent rows from one distribution", "Exchangeable rows, a weaker assumption"),
        (
            "Promises",
            f"At most {target} of answers are wrong, with {confidence(settings.delta)} confidence",
            f"At most {target} of sets miss the true class, on average",
        ),
        ("A person decides", "The rows that get IDK", "The rows whose set is empty or has several classes"),
        (
            "Observed",
            observed,
            f"{percent(result.missed.mean())} of sets missed; mean size {result.set_sizes.mean():.2f}",
        ),
    ]
    return [{" ": f"**{name}**", "Selective": ours, "Conformal": theirs} for name, ours, theirs in rows]


def _unsuitable(dataset: Dataset) -> str | None:
    columns = dataset.columns
    if not (columns.per_class and columns.label and not columns.count and dataset.counts.rows > 1):
        return "It needs labels and class probabilities."
    if columns.prediction or columns.score or columns.positive_only or not columns.compares_labels:
        return "It answers with the likeliest class, and your rows are scored or graded otherwise."
    return None


def class_matrix(dataset: Dataset) -> ClassMatrix:
    """A large file is cut to a seeded random sample of its rows."""
    columns, names = dataset.columns, list(dataset.columns.classes)
    assert columns.label is not None
    rows = len(dataset.labelled.scores)
    size = min(rows, _MOST_ROWS, _MOST_CELLS // len(names))
    chosen = np.sort(np.random.default_rng(0).choice(rows, size, replace=False))
    table = dataset.table.take(np.flatnonzero(dataset.labelled.kept)[chosen])
    probabilities = class_probabilities(class_values(table, columns.per_class, len(names)), bool(columns.logits))
    labels = dataset.classes(columns.label).select(chosen).renamed(columns.same_class)
    position = {class_identity(columns.same_class.get(name, name)): index for index, name in enumerate(names)}
    truths = labels.where([position.get(class_identity(name), -1) for name in labels.names])
    return ClassMatrix(probabilities, truths, names)
