"""Explore: the guarantee, its numbers and the chart."""

import math
from functools import partial
from typing import Literal, NamedTuple

import streamlit as st

from selective.charts.axis import Spacing
from selective.charts.frames import varying
from selective.charts.risk_coverage import risk_coverage
from selective.charts.threshold_spec import PICK
from selective.core.certificate import Certificate
from selective.core.concerns import Remedy
from selective.core.inspection import inspect_threshold
from selective.dashboard import session, url, widgets
from selective.dashboard.card import use_button, with_its_note
from selective.dashboard.concerns import reading_warnings
from selective.dashboard.downloads import certificate_download, report_download
from selective.dashboard.drafts import Draft
from selective.dashboard.frames import Frame, Frames
from selective.dashboard.session import action, visit
from selective.dashboard.settings import change_setting
from selective.dashboard.slider import typed_number
from selective.dashboard.workspace import Workspace
from selective.dashboard.wrong_rows import rises
from selective.jobs.advice import advice_on
from selective.jobs.certify import Certified
from selective.jobs.request import Settings
from selective.wording import certificates as wording
from selective.wording import evidence, numbers, refusals

_PURPOSE = (
    "Selective finds when a model may answer, keeping its false discovery rate (FDR), the share of wrong answers, low."
)
_VIEWS = ["By threshold", "Risk–coverage"]
_SPACINGS: dict[str, Spacing] = {"Linear τ": "linear", "By rank": "rank"}
_FOLLOW_UP: dict[str, tuple[str, str, dict[str, str]]] = {
    "triage": ("triage", "Go to Triage", {}),
    "groups": ("groups", "See what that gives", {"view": "each", "promise": "overall"}),
    "scores": ("compare", "Compare them", {}),
}


class _View(NamedTuple):
    spacing: Spacing
    full: bool
    picked: float | None


def show(workspace: Workspace, settings: Settings) -> None:
    certified = with_its_note(workspace.certified(settings), workspace.draft)
    certificate = certified.certificate
    framed = workspace.keeps_its_rows
    workspace = workspace.of_look(certified.dataset)
    reading_warnings(workspace.draft, workspace.dataset.concerns)
    with st.container(key="summary", gap="xsmall"):
        for_frames = st.container(key="frames_place")
        st.subheader(wording.verdict(certificate, workspace.dataset.counts), anchor=False)
        st.caption(_PURPOSE)
        if certificate.certified:
            widgets.figures(*_figures(workspace, certificate))
        else:
            _refusal(certified, workspace.draft)
        _advice(certified, workspace.draft)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        view = _view(workspace)
        st.space("stretch")
        if certificate.certified:
            report_download(certified, "Report")
            certificate_download(certificate, "Certificate")
        use_button(certified, workspace.draft)
    if view is None:
        _risk_coverage(workspace, certificate)
        rises(workspace, None)
        return
    frames = Frames(workspace, settings, view) if framed else None
    if frames:
        with for_frames:
            frames.show(_PURPOSE)
    _by_threshold(workspace, certificate, view, frames)
    st.caption(wording.assumptions_in_brief(certificate))
    rises(workspace, view.picked)
    if frames:
        frames.make_if_asked(partial(_frame, workspace, view))


def _frame(workspace: Workspace, view: _View, settings: Settings) -> Frame:
    certificate = workspace.certified_alone(settings).certificate
    drawing = workspace.chart(view.spacing).certificate(certificate, view.picked, view.full)
    sentence = wording.verdict(certificate, workspace.dataset.counts)
    return Frame(sentence, _figures(workspace, certificate), varying(drawing))


def _figures(workspace: Workspace, certificate: Certificate) -> tuple[tuple[str, str, str, str], ...]:
    if certificate.threshold is None:
        return (
            ("Threshold τ", "none", refusals.brief(certificate), ""),
            ("Coverage", "0%", "", ""),
            *[("", "", "", "")] * 2,
        )
    threshold = numbers.for_headline(numbers.short_threshold(certificate.threshold, workspace.dataset.counts))
    known = certificate.evidence
    rows = evidence.covered(known, certificate.accepted, certificate.rows + certificate.unscored)
    if (left_out := workspace.dataset.labelled.left_out) and not certificate.unscored:
        rows += f", {left_out:,} left out"
    if certificate.design:
        rows = f"of the pool's {certificate.design.pool_rows:,} rows"
    elif certificate.unlabelled:
        rows = f"of {certificate.rows + certificate.unscored + certificate.unlabelled:,} rows, labelled or not"
    rate = evidence.rate_name(known)
    return (
        (
            "Threshold τ",
            threshold,
            f"answer when score {numbers.sign(certificate.comparison)} τ",
            f"Exactly {numbers.exact(certificate.threshold)}, which every download has.",
        ),
        ("Coverage", numbers.percent(certificate.coverage), rows, "The share of rows that get an answer."),
        (
            f"Observed {rate}",
            numbers.percent(certificate.fdr),
            evidence.answered(known, certificate.errors, certificate.accepted),
            evidence.rate_meaning(known),
        ),
        (
            f"Bound on the true {rate}",
            numbers.percent_up(certificate.bound),
            f"by {certificate.method}, with {numbers.confidence(certificate.delta)} confidence",
            f"With probability 1 − δ: {wording.PROMISES[certificate.method]}",
        ),
    )


def _refusal(certified: Certified[Certificate], draft: Draft) -> None:
    """The cause, the step and one button. The rest is folded away."""
    certificate = certified.certificate
    if not (found := refusals.advice(certificate, certified.dataset.counts)):
        return
    with st.container(key="refusal", gap="xsmall"):
        st.text(f"{found.cause} {found.step}".strip())
        if found.remedy:
            _step_button(found.remedy, draft, "primary")
        elif certificate.suggested_epsilon and certificate.reason != "reversed_score" and not certificate.design:
            url.link("plan", "See what each ε would answer")
        if found.details:
            st.expander("Details", type="compact").text("\n".join(found.details))


def _step_button(remedy: Remedy, draft: Draft, kind: Literal["primary", "secondary"]) -> None:
    changes, label = remedy.changes, widgets.button_label(remedy.title)
    if "after" in changes:
        url.button("plan", label, view="sheet", start="after")
    elif "budget" in changes:
        url.button("plan", label, view="sheet", budget=str(changes["budget"]))
    elif "method" in changes:
        st.button(label, on_click=change_setting, args=("method", changes["method"]), type=kind)
    else:
        st.button(label, on_click=action(visit().submit, draft.revised(changes)), type=kind, wrap=True)


def _advice(certified: Certified[Certificate], draft: Draft) -> None:
    certificate = certified.certificate
    widgets.notes(wording.cautions(certificate))
    if certificate.design:
        widgets.sheet_progress(certificate.design, certificate.certified)
    if certificate.certified and (found := refusals.advice(certificate)) and found.remedy:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(found.step, width="content")
            _step_button(found.remedy, draft, "secondary")
    for topic, text in advice_on(certified, "Triage"):
        path, label, query = _FOLLOW_UP[topic]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(text, width="content")
            column = {"group": certified.dataset.telling_column or ""} if path == "groups" else {}
            url.link(path, label, **query, **column)


def _view(workspace: Workspace) -> _View | None:
    """Draws the chart's controls. None is the risk–coverage view."""
    token = workspace.draft.token
    view = st.segmented_control(
        "View", _VIEWS, default=_VIEWS[0], required=True, key="view", label_visibility="collapsed"
    )
    if view != _VIEWS[0]:
        return None
    usual = next(name for name, spacing in _SPACINGS.items() if spacing == workspace.spacing)
    with st.popover("Options", type="tertiary", key="chart_options"):
        st.text_input("Inspect a τ", key=f"inspect_{token}", placeholder="or click the chart")
        axis = st.segmented_control("Axis", list(_SPACINGS), default=usual, required=True, key=f"axis_{token}")
        full = st.toggle("Axis up to 100%", key="full_range")
    return _View(_SPACINGS[axis or usual], full, _picked(workspace))


def _risk_coverage(workspace: Workspace, certificate: Certificate) -> None:
    profile = workspace.profile
    widgets.figures(
        ("AURC", f"{profile.aurc:.4g}", "lower is better", "The area under FDR against coverage."),
        ("AUGRC", f"{profile.augrc:.4g}", "lower is better", "The same for errors as a share of all rows."),
    )
    widgets.chart(risk_coverage(profile, certificate))
    st.caption(wording.assumptions_in_brief(certificate))


def _by_threshold(workspace: Workspace, certificate: Certificate, view: _View, frames: Frames | None) -> None:
    # Always present and above the chart, so that the result is in view and the chart is not rebuilt.
    with st.container(key="inspected"):
        if view.picked is not None:
            _inspect(workspace, certificate, view.picked)
    drawing = workspace.chart(view.spacing).certificate(certificate, view.picked, view.full)
    widgets.chart(
        frames.added_to(drawing) if frames else drawing,
        key=_chart_key(workspace),
        on_select=partial(session.set_widget, f"inspect_{workspace.draft.token}", ""),
        selection_mode=PICK,
        alt="FDR, its bound and coverage against τ",
    )
    st.caption("Click to inspect a τ, Ctrl + scroll to zoom, and double-click to reset.")


def _inspect(workspace: Workspace, certificate: Certificate, picked: float) -> None:
    inspection = inspect_threshold(workspace.dataset.sample, certificate, picked)
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
        found = wording.inspected(inspection, certificate, workspace.dataset.counts)
        st.markdown(f":blue-background[{found}]", width="content")
        url.link("check", "Check it", threshold=repr(picked), picked=repr(picked))


def _chart_key(workspace: Workspace) -> str:
    """A click on one candidate says nothing of the next winner."""
    return f"chart_{workspace.draft.token}_{hash(workspace.candidate)}"


def _picked(workspace: Workspace) -> float | None:
    """A typed threshold goes before a clicked one."""
    if math.isfinite(typed := typed_number(session.widget(f"inspect_{workspace.draft.token}") or "")):
        return typed
    try:
        threshold = float(session.widget(_chart_key(workspace))["selection"][PICK][0]["exact"])
    except (LookupError, TypeError, ValueError):
        return None
    return threshold if math.isfinite(threshold) else None
