"""Plan: what other targets would give, and how many labels to collect."""

import streamlit as st

from selective.charts.planning import chance_chart, tradeoff_chart
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.dashboard import widgets
from selective.dashboard.pages import sheet
from selective.dashboard.session import visit
from selective.dashboard.slider import linked_slider, shares
from selective.dashboard.workspace import Workspace
from selective.inputs.dataset import Dataset
from selective.jobs.plan import labels_needed, tradeoff
from selective.jobs.request import Settings
from selective.wording import plans
from selective.wording.certificates import CHOOSING_AFTERWARDS

_COVERAGES = shares([step / 100 for step in range(1, 101)], 1)
_VIEWS = {"targets": "Targets and labels", "sheet": "A sheet to label"}
_CHANCES = shares([step / 100 for step in range(50, 100)], 0.99)


def show(workspace: Workspace, settings: Settings) -> None:
    if widgets.view_control("view", _VIEWS, "targets") == "sheet":
        sheet.show(workspace, settings)
        return
    dataset = _as_kept(workspace)
    if dataset.columns.grouped:
        grouping = repr(dataset.columns.group) if dataset.columns.group else "predicted class"
        st.text(f"For one threshold per {grouping}, as in the kept certificate.")
    left, right = st.columns(2, gap="large")
    with left:
        _tradeoff(workspace, dataset, settings)
    with right:
        _labels(workspace, dataset, settings)


def _as_kept(workspace: Workspace) -> Dataset:
    """The sidebar's rows, in the groups of the kept certificate if they have those."""
    kept = visit().kept
    columns = kept.certificate.provenance.columns if kept and kept.certificate.provenance else Columns()
    if columns.group_by_prediction or (columns.group and columns.group in workspace.dataset.group_columns):
        grouped = workspace.grouped(columns.group)
        if isinstance(grouped, Dataset):
            return grouped
    return workspace.dataset


def _tradeoff(workspace: Workspace, dataset: Dataset, settings: Settings) -> None:
    epsilon, delta, method = settings
    st.header("What does a stricter ε cost?", anchor=False)
    with st.spinner("Trying each ε…"):
        points = workspace.remember(
            ("tradeoff", repr(dataset.columns), delta, method), lambda: tradeoff(dataset, settings)
        )
    own = tradeoff(dataset, settings, [epsilon])
    widgets.chart(tradeoff_chart(sorted({*points, *own}, key=lambda point: point.epsilon), epsilon))
    st.caption(f"The coverage that {method} certifies on these rows. {CHOOSING_AFTERWARDS}")


def _labels(workspace: Workspace, dataset: Dataset, settings: Settings) -> None:
    st.header("How many labels do I need?", anchor=False)
    group = st.selectbox("In the group", list(dataset.groups)) if dataset.columns.grouped else None
    disabled = dataset.sample.evidence is not None
    coverage = linked_slider("coverage", "Share of rows to answer", _COVERAGES, 0.5, disabled=disabled)
    chance = linked_slider("chance", "Chance of success", _CHANCES, 0.8, disabled=disabled)
    try:
        with st.spinner("Drawing samples…"):
            plan = workspace.remember(
                ("plan", repr(dataset.columns), group, coverage, chance, settings),
                lambda: labels_needed(dataset, settings, coverage, chance, group),
            )
    except InputError as error:
        st.info(str(error))
        return
    (st.success if plan.rows_needed else st.warning)(f"**{plans.verdict(plan)}**")
    if plan.chances:
        widgets.chart(chance_chart(plan))
    st.caption(" ".join(plans.cautions(plan)))
