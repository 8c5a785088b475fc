"""The part of the reading form that asks how the rows were collected and graded."""

from typing import Any

import streamlit as st

from selective.core.reading import Columns
from selective.dashboard.forms.parts import choice

_SCALES = {"credit": "1 is fully right", "loss": "1 is fully wrong"}
_IN_SAMPLE = "The largest in the file"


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
        weight = column("Column with each row's weight", shown.weight, "weight", about)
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
        "max_weight": largest_weight if weighted else None,
        "weight_by_score": by_score and weighted,
    }
