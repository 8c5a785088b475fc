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


MODELS = {"look-alikes": "Look-alike animals (simulated)", "fashion": "Fashion-MNIST"}


class ClassMatrix(NamedTuple):
    probabilities: Floats
    # Indices into `names`; −1 for a label that has no column.
    labels: Ints
    names: list[str]


def show(workspace: Workspace, settings: Settings) -> None:
    parts.opening(
        "One answer or IDK, or a set of classes?",
        f"Selective and conformal prediction are both calibrated at ε = {settings.epsilon:g} on one half of the rows, "
        "and tested on the other. They promise different things.",
    )
    dataset = workspace.dataset
    with parts.controls():
        own = parts.own_data(
            workspace, None if has_class_matrix(dataset) else "It needs labels and class probabilities."
        )
        model = st.radio(
            "Model", MODELS, 0, MODELS.__getitem__, "model", horizontal=True, disabled=own, bind="query-params"
        )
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
    parts.next_lesson("learn-shift")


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
        "answer. Selective prediction promises it for the answers themselves.",
    )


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
        ("Assumes", "i.i.d. rows", "Exchangeable rows, a weaker assumption"),
        (
            "Promises",
            f"At most {target} of answers are wrong, with {confidence(settings.delta)} confidence",
            f"At most {target} of sets miss the true class, on average",
        ),
        ("Needs a person", "No: an answer or IDK can be automated", "Yes: someone must pick from a set"),
        (
            "Observed",
            observed,
            f"{percent(result.missed.mean())} of sets missed; mean size {result.set_sizes.mean():.2f}",
        ),
    ]
    return [{" ": f"**{name}**", "Selective": ours, "Conformal": theirs} for name, ours, theirs in rows]


def has_class_matrix(dataset: Dataset) -> bool:
    columns = dataset.columns
    plain = dataset.sample.evidence is None
    return bool(columns.per_class and columns.label and not columns.count and plain and dataset.counts.rows > 1)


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
    return ClassMatrix(
        probabilities, labels.where([position.get(class_identity(name), -1) for name in labels.names]), names
    )
