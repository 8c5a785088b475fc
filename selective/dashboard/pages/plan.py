"""Plan: what other targets would give, and how many labels to collect."""

import re

import streamlit as st

from selective.charts.planning import chance_chart, costs_chart, tradeoff_chart
from selective.core.costs import Prices
from selective.core.errors import InputError
from selective.core.planning import plan_rows, tradeoff_of
from selective.dashboard import widgets
from selective.dashboard.card import use_button, with_its_note
from selective.dashboard.downloads import report_download
from selective.dashboard.pages import sheet
from selective.dashboard.session import visit
from selective.dashboard.slider import Scale, linked_slider, shares, typed_number
from selective.dashboard.workspace import Workspace
from selective.inputs.dataset import Dataset
from selective.jobs.request import Settings
from selective.wording import certificates, costs, plans
from selective.wording.certificates import CHOOSING_AFTERWARDS

_COVERAGES = shares([step / 100 for step in range(1, 101)], 1)
_VIEWS = {"targets": "Targets and labels", "costs": "Costs", "sheet": "A sheet to label"}
_CHANCES = shares([step / 100 for step in range(50, 100)], 0.99)


def show(workspace: Workspace, settings: Settings) -> None:
    view = widgets.view_control("view", _VIEWS, "targets")
    if view != "targets":
        (sheet.show if view == "sheet" else _costs)(workspace, settings)
        return
    dataset = _as_kept(workspace)
    if dataset.columns.grouped:
        st.text(f"For one threshold per {certificates.grouping(dataset.columns)}, as in the kept certificate.")
    left, right = st.columns(2, gap="large")
    with left:
        _tradeoff(workspace, dataset, settings)
    with right:
        _labels(workspace, dataset, settings)


def _costs(workspace: Workspace, settings: Settings) -> None:
    st.header("Which ε costs least?", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        wrong = linked_slider(
            "cost_wrong", "Cost of a wrong answer", _PRICES, 10.0, about="In any unit. A right answer costs nothing."
        )
    with right:
        review = linked_slider("cost_review", "Cost of a review by a person", _PRICES, 1.0, about="In the same unit.")
    with st.spinner("Certifying each ε…"):
        certified = workspace.cheapest(settings, Prices(wrong, review))
    certificate = certified.certificate
    assert certificate.costs is not None
    st.subheader(certificates.verdict(certificate, certified.dataset.counts), anchor=False)
    chosen = [f"Chosen: {certificate.chosen}."] if certificate.chosen else []
    widgets.notes([*chosen, costs.recommendation(certificate.costs)])
    with st.container(horizontal=True, vertical_alignment="center"):
        use_button(certified, workspace.draft)
        report_download(with_its_note(certified, workspace.draft), "Report")
    widgets.chart(costs_chart(certificate.costs))
    shared = "Each target gets its share of δ, so the pick is certified."
    widgets.notes([" ".join(f"{name}: {text}." for name, text in costs.figures(certificate.costs))])
    st.caption(" ".join([*costs.notes(certificate.costs), shared]))


def _price(text: str) -> float:
    # Beside costs in the thousands, 1,500 is no fraction.
    value = typed_number(text.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text.strip()) else text)
    if not 0 < value <= 1e15:
        raise InputError("Type a cost above 0, such as 2.5.")
    return value


_PRICE_STOPS = [float(step * 10**power) / 10 for power in range(5) for step in (1, 1.5, 2, 3, 5, 7)]
_PRICES = Scale(_PRICE_STOPS, "{:.12g}".format, _price)


def _as_kept(workspace: Workspace) -> Dataset:
    """The sidebar's rows, in the groups of the kept certificate if they have those."""
    kept = visit().kept
    if not (kept and kept.certificate.provenance and "groups" in kept.certificate.delta_divisors):
        return workspace.dataset
    columns = kept.certificate.provenance.columns
    if columns.group_by_prediction or (columns.group and columns.group in workspace.dataset.group_columns):
        grouped = workspace.grouped(columns.group)
        if isinstance(grouped, Dataset):
            return grouped
    return workspace.dataset


def _tradeoff(workspace: Workspace, dataset: Dataset, settings: Settings) -> None:
    epsilon, delta, method = settings
    st.header("What does a stricter ε cost?", anchor=False)
    with st.spinner("Trying each ε…"):
        key = "tradeoff", repr(dataset.columns), delta, method
        points = workspace.remember(key, lambda: tradeoff_of(dataset, delta, method))
    own = tradeoff_of(dataset, delta, method, [epsilon])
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
                lambda: plan_rows(dataset, coverage, *settings, chance, group),
            )
    except InputError as error:
        st.info(str(error))
        return
    (st.success if plan.rows_needed else st.warning)(f"**{plans.verdict(plan)}**")
    if plan.chances:
        widgets.chart(chance_chart(plan))
    st.caption(" ".join(plans.cautions(plan)))
