"""The part of the form that says which column is what, and how the rows were collected."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import streamlit as st

from selective.core.reading import OPTIONS, PER_CLASS_ROLES, SINGLE_ROLES, Columns, Reading, Topic
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.parts import AUTOMATIC, choice, pairs, section
from selective.tables import names

_SCALES = {"credit": "1 is fully right", "loss": "1 is fully wrong"}
_IN_SAMPLE = "The largest in the file"


_OUTCOMES = {
    "correct": "marks right answers",
    "wrong": "marks errors",
    "label": "holds the true class",
    "errors": "counts errors",
    "correct_count": "counts right answers",
}
_DIRECTIONS = {False: "Higher is better", True: "Lower is better"}
_CASES = {True: "One class", False: "Different classes"}
_ROLES = (*SINGLE_ROLES, *PER_CLASS_ROLES)


def column_choices(draft: Draft, shown: Columns, available: list[str], opened: Collection[str]) -> dict[str, Any]:
    """Each page asks only what its job can use."""
    key = draft.token
    left, right = st.columns(2, gap="large")
    entered: dict[str, Any] = {}
    with left:
        if draft.slot not in ("apply", "pool"):
            entered |= _outcome_choices(shown, available, key)
        entered["prediction"] = choice("Predicted class", available, shown.prediction, f"{key}prediction")
        entered["count"] = choice("Examples per row, in a table of counts", available, shown.count, f"{key}count")
    with right:
        entered |= _output_choices(shown, available, key)
        if draft.slot in ("apply", "check", "monitor"):
            entered["group"] = choice("The certificate's groups, if renamed", available, shown.group, f"{key}group")
        else:
            direction = shown.lower_is_better
            entered["lower_is_better"] = choice(
                "Direction", list(_DIRECTIONS), direction, f"{key}direction", format_func=_DIRECTIONS.get
            )
    with section("Classes, grades and bad rows", "classes", key, "classes" in opened or _says(shown, "classes")):
        entered |= _class_choices(shown, key)
    if draft.slot not in ("apply", "monitor", "pool"):
        expanded = "collection" in opened or _says(shown, "collection")
        with section("How the rows were collected and graded", "collection", key, expanded):
            entered |= collection_choices(shown, available, key)
    return entered


def _says(columns: Columns, topic: Topic) -> bool:
    return any(OPTIONS[name].topic == topic for name in Reading(columns=columns).keywords)


def as_shown(given: Columns, found: Columns) -> Columns:
    """The form shows the columns that were found, and the rest as the visitor gave it."""
    return replace(given, **{role: getattr(found, role) for role in _ROLES})


def settled(found: Columns, changes: dict[str, Any]) -> dict[str, Any]:
    """Once something is changed, every column that the form shows counts as chosen."""
    roles = {role: getattr(found, role) for role in _ROLES} | changes
    # Which class a lone probability is for may have been learnt from a column that the form does not show.
    about_classes = {"label", *PER_CLASS_ROLES, "classes", "same_class", "positive_class"}
    if found.label and found.positive_class and not changes.keys() & about_classes:
        return roles | {"positive_class": found.positive_class}
    return roles


def displaced(start: Columns, changes: dict[str, Any]) -> dict[str, Any]:
    """A column that was given a new part loses its old one, and a new kind of grade replaces the old."""
    taken = {
        name for role in _ROLES if (new := changes.get(role)) for name in (new if isinstance(new, tuple) else [new])
    }
    grades = {"credit", "loss", *_OUTCOMES} - {"label"}
    regraded = any(changes.get(role) for role in (*grades, "label"))
    named = start.named(*SINGLE_ROLES)
    return {role: None for role, name in named.items() if name in taken or (regraded and role in grades)}


def _outcome_choices(shown: Columns, available: list[str], key: str) -> dict[str, Any]:
    st.markdown("**What was right**")
    was = next(iter(shown.named(*_OUTCOMES)), "correct")
    column = choice("Outcome column", available, getattr(shown, was), f"{key}outcome")
    role = st.selectbox(
        "That column…", list(_OUTCOMES), list(_OUTCOMES).index(was), _OUTCOMES.__getitem__, f"{key}role"
    )
    return {was: None, role: column}


def _output_choices(shown: Columns, available: list[str], key: str) -> dict[str, Any]:
    st.markdown("**How sure the model was**")
    score = choice("Score column", available, shown.score, f"{key}score")
    about = "One column per class, or a single column for the positive class of two."
    default = [name for name in shown.per_class if name in available]
    per_class = st.multiselect(
        "Or class columns", available, default, key=f"{key}per_class", help=about, placeholder=AUTOMATIC
    )
    start = int(bool(shown.logits)) if shown.per_class else None
    kind = st.radio("They hold", PER_CLASS_ROLES, start, key=f"{key}kind", horizontal=True)
    if kind is None and per_class:
        kind = "logits" if all(names.has(name, names.LOGIT) for name in per_class) else "probabilities"
    if kind == "logits" and score and not per_class and start is None:
        per_class = [str(score)]
        score = None
    return {"score": score, **{role: tuple(per_class) if role == kind else () for role in PER_CLASS_ROLES}}


def _class_choices(given: Columns, key: str) -> dict[str, Any]:
    left, right = st.columns(2, gap="large")
    with left:
        listed = ", ".join(given.classes)
        text = st.text_input("Class of each class column, with commas between", listed, key=f"{key}classes")
        positive = st.text_input(
            "Positive class", given.positive_class or "", key=f"{key}positive", placeholder=AUTOMATIC
        )
        only = st.checkbox(
            "Answer the positive class only, to certify precision", given.positive_only, key=f"{key}only"
        )
        skip = st.checkbox("Leave out bad rows", given.skip_bad_rows, key=f"{key}skip")
        about = "For numbers: an answer is right when it is at most this far from the true value."
        tolerance = st.text_input(
            "Tolerance", given.tolerance or "", key=f"{key}tolerance", placeholder="such as 10 or 5%", help=about
        )
        gaps = st.multiselect(
            "Values that stand for no label",
            given.unlabelled,
            given.unlabelled,
            key=f"{key}unlabelled",
            accept_new_options=True,
            placeholder="None",
        )
    with right:
        case = choice("Cat and cat are", list(_CASES), given.ignore_case, f"{key}case", format_func=_CASES.get)
        about = "One on each line, as in `Yes = 1`, where the labels and the predictions write a class differently."
        same = pairs("Spellings that are one class", given.same_class, f"{key}same", "A = B", about)
        about = "One on each line, as in `timeout = wrong` or `4 = correct`. `= wrong` is for a blank."
        grades = pairs("What grades mean", given.grades, f"{key}grades", "VALUE = correct or wrong", about)
    return {
        "classes": given.classes if text == listed else tuple(text.split(",")) if text.strip() else (),
        "positive_class": positive.strip() or None,
        "positive_only": only,
        "ignore_case": case,
        "same_class": same,
        "skip_bad_rows": skip,
        "grades": grades,
        "tolerance": tolerance.strip() or None,
        "unlabelled": tuple(gaps),
    }


def collection_choices(shown: Columns, names: list[str], key: str) -> dict[str, Any]:
    st.caption(
        "Leave this alone if the rows are a plain random sample, each of them right or wrong by a true label. "
        "Otherwise say how yours differ, or the certificate may be false."
    )

    def column(label: str, value: str | None, name: str, about: str) -> str | None:
        return choice(label, names, value, f"{key}{name}", "No", help=about)

    def limit(label: str, value: float | None, name: str) -> float | None:
        about = "In all the data that the rule will meet. If left empty, the claim holds provided none is larger."
        value = None if value is None else float(value)
        return st.number_input(label, value=value, format="%g", key=f"{key}{name}", placeholder=_IN_SAMPLE, help=about)

    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Can an answer be partly right?**")
        about = "Such as an F1 score or a share of the points. It takes the place of the outcome column."
        graded = column("Column with grades from 0 to 1", shown.credit or shown.loss, "graded", about)
        scale = st.radio(
            "On that scale", list(_SCALES), int(bool(shown.loss)), _SCALES.__getitem__, f"{key}scale", horizontal=True
        )
    with right:
        st.markdown("**Did a model do the grading?**")
        about = "Its grade, or the chance that the answer is right. It cannot be combined with weights or clusters."
        judge = column("Column with the judge's grade of every row", shown.judge, "judge", about)
        st.caption("The outcome column then holds true labels for a random few rows, and is blank in the others.")
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Do several rows come from one document, patient or question?**")
        about = "Rows that share its value count as one cluster, since they tend to be wrong together."
        cluster = column("Column that names it", shown.cluster, "cluster", about)
        largest_cluster = limit("Most rows that one can have (with weights, their sum)", shown.max_cluster_size, "size")
    with right:
        st.markdown("**Were some rows likelier to be sampled?**")
        about = "1 divided by the row's chance of being sampled, or any multiple of that."
        weight = column("Column with each row's weight", shown.weight or shown.sampling_chance, "weight", about)
        chances = st.checkbox(
            "It holds the chance of being sampled itself", bool(shown.sampling_chance), key=f"{key}chance"
        )
        largest_weight = limit("Largest weight that a row can have", shown.max_weight, "max_weight")
        by_score = st.checkbox(
            "They were sampled by score bins, with some from every bin", shown.weight_by_score, key=f"{key}by_score"
        )
    # Clearing a column withdraws what was said about it.
    weighted, clustered = bool(weight or not shown.weight), bool(cluster or not shown.cluster)
    return dict.fromkeys(_SCALES) | {
        scale: graded,
        "judge": judge,
        "cluster": cluster,
        "max_cluster_size": largest_cluster if clustered else None,
        "weight": weight,
        "sampling_chance": weight if chances else None,
        "max_weight": largest_weight if weighted else None,
        "weight_by_score": by_score and weighted,
    }
