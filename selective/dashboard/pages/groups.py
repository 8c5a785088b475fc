"""Groups: who bears the errors at the overall threshold, and a threshold for each group."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from selective.charts.groups import MOST_DRAWN, groups_chart
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate, describe_each
from selective.core.samples.units import Sample
from selective.dashboard import links, tables, widgets
from selective.dashboard.certificate_panels import downloads
from selective.dashboard.concern_panels import reading_warnings
from selective.dashboard.settings import Settings
from selective.dashboard.workspace import Choice, Workspace
from selective.inputs.concerns import Concern
from selective.jobs.certify import certify_groups
from selective.wording import certificates, checks, numbers

# No column can have this name, since names have no outer spaces.
_PREDICTED = " (predicted class)"
_VIEWS = ["At the overall threshold", "One threshold per group"]
_TAG = "by-"


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Is the FDR low in every group?", anchor=False)
    reading_warnings(workspace.dataset)
    options = workspace.dataset.group_columns() + [_PREDICTED] * (workspace.dataset.labelled.predictions is not None)
    if not options:
        st.info("This file has no predictions and no column that forms groups. Add one, such as a region or a source.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column, per_group = _column(workspace, options), _wants_one_each(workspace)
    try:
        groups, choice = workspace.remember_latest("groups", column, lambda: _grouped(workspace, column))
    except InputError as error:
        widgets.problem("This column cannot form groups.", error)
        return
    wanted = choice if per_group else None if _is_per_group(workspace) else workspace.choice
    if wanted is not workspace.choice:
        workspace.choice = wanted
        # The line above the page names the current certificate.
        st.rerun()
    if per_group:
        _certified(choice, settings)
    else:
        _described(workspace, settings, groups)


def _column(workspace: Workspace, options: list[str]) -> str:
    key = f"group_{workspace.draft.token}"
    if (linked := links.from_url("group", str, "")) in options:
        st.session_state[key] = linked
    links.to_url("group", None, None)
    return st.selectbox("Group by", options, key=key, width=320, persist_state="session")


def _is_per_group(workspace: Workspace) -> bool:
    return workspace.choice is not None and workspace.choice.tag.startswith(_TAG)


def _wants_one_each(workspace: Workspace) -> bool:
    """The control shows the current certificate, unless it has just been moved."""
    state = st.session_state
    if not state.pop("group_view_moved", False):
        state["group_view"] = _VIEWS[_is_per_group(workspace)]
    view = st.segmented_control(
        "Show",
        _VIEWS,
        required=True,
        key="group_view",
        label_visibility="collapsed",
        on_change=lambda: state.update(group_view_moved=True),
    )
    return view == _VIEWS[1]


def _grouped(workspace: Workspace, column: str) -> tuple[dict[str, Sample], Choice]:
    predicted, dataset = column == _PREDICTED, workspace.dataset
    columns = replace(dataset.columns, group=None if predicted else column, group_by_prediction=predicted)
    after_looking = [Concern(certificates.WINNER_REUSED)] * bool(workspace.won)
    dataset = replace(dataset, columns=columns, concerns=(*dataset.concerns, *after_looking))
    groups = dataset.group_counts(columns)
    certify = lru_cache(maxsize=8)(lambda settings: certify_groups(dataset, groups, *settings))
    title = "predicted class" if predicted else repr(column)
    return groups, Choice(f"one threshold per {title}", _TAG + ("prediction" if predicted else column), certify)


def _described(workspace: Workspace, settings: Settings, groups: dict[str, Sample]) -> None:
    certificate, counts = workspace.certificate(settings), workspace.dataset.counts
    if certificate.threshold is None:
        threshold = counts.flip(float(counts.scores.values[0]))
        place = "No overall threshold is certified. With every row answered,"
    else:
        threshold, place = certificate.threshold, f"At τ = {numbers.short_threshold(certificate.threshold, counts)},"
    described = describe_each(groups, threshold, settings.epsilon, settings.delta)
    st.subheader(f"{place} {checks.groups_above(described)}", anchor=False)
    st.caption(checks.DESCRIPTIVE + (f" The chart shows the worst {MOST_DRAWN}." if len(groups) > MOST_DRAWN else ""))
    widgets.chart(groups_chart(described, settings.epsilon))
    tables.show(tables.check_rows(described))


def _certified(choice: Choice, settings: Settings) -> None:
    with st.spinner("Certifying each group…"):
        certified = choice.certify(settings)
    certificate = certified.certificate
    assert isinstance(certificate, GroupCertificate)
    st.subheader(str(certificate), anchor=False)
    st.caption(
        f"Each group gets δ/{len(certificate.groups):,}, so the claims hold together. A group without a threshold "
        f"always abstains. Coverage in all: {numbers.percent(certificate.coverage)}. Choose the column before looking. "
        "This is now the current certificate, which Save and Apply use."
    )
    if certificates.WINNER_REUSED in certificate.warnings:
        st.warning(certificates.WINNER_REUSED)
    widgets.notes(certificates.cautions(certificate))
    tables.show(tables.part_rows(certificate.groups, "Group"))
    downloads(certified, choice)
    links.link("save", "Get the rule as Python or SQL")
