"""Triage: call the clear rows negative or positive, and leave the rest to review."""

from collections.abc import Mapping
from functools import lru_cache

import streamlit as st

from selective.charts.planning import budget_chart
from selective.charts.triage import triage_chart
from selective.core.errors import InputError
from selective.core.triage.certificate import TriageCertificate
from selective.core.triage.counts import ClaimName
from selective.core.triage.zones import review_shares
from selective.dashboard import data_panel, links, widgets
from selective.dashboard.certificate_panels import downloads
from selective.dashboard.concern_panels import reading_warnings
from selective.dashboard.messages import ErrorMessage
from selective.dashboard.settings import Settings
from selective.dashboard.triage_targets import target_sliders
from selective.dashboard.workspace import Choice, Workspace
from selective.jobs.certify import Certified
from selective.jobs.triage import BinaryRows, as_binary, certify_binary, class_choices
from selective.jobs.triage_rows import describe_classes
from selective.wording import numbers
from selective.wording import triage as wording

_EXAMPLE, _TAG = "fraud", "triage"


def show(workspace: Workspace, settings: Settings) -> None:
    key = f"positive_{workspace.draft.token}"
    positive = st.session_state.get(key)
    rows = workspace.remember_latest("triage", positive, lambda: _binary(workspace, positive))
    if isinstance(rows, ErrorMessage):
        _withdraw(workspace)
        _unsuitable(workspace, rows, key)
        return
    answer, targets = st.container(), target_sliders()
    if not targets:
        _withdraw(workspace)
        answer.subheader("Set at least one target.", anchor=False)
        return
    wanted = (positive, *targets.items())
    choice = workspace.remember_latest("triage choice", wanted, lambda: _offered(workspace, rows, targets))
    if st.session_state.pop("triage_is_new", False):
        # The line above the page names the current certificate.
        st.rerun()
    certified = choice.certify(settings)
    certificate = certified.certificate
    assert isinstance(certificate, TriageCertificate)
    answer.subheader(wording.rule(certificate, rows.counts), anchor=False)
    promise = f"{wording.guarantee(certificate)} {describe_classes(rows.dataset.columns)}".lstrip()
    widgets.notes([promise, *wording.refusals(certificate)])
    reading_warnings(rows.dataset)
    widgets.chart(triage_chart(rows.counts, certificate))
    st.caption("The bars are shares of each class's own rows. A threshold passes where its bound is under the target.")
    _figures(certificate)
    st.markdown("#### What can you afford to review?")
    st.caption("Each line moves one target and keeps the others. The diamonds are your targets.")
    shares = workspace.remember(
        ("review", wanted, settings.delta), lambda: review_shares(rows.counts, targets, settings.delta)
    )
    widgets.chart(budget_chart(shares, targets))
    st.caption(f"{wording.ASSUMPTIONS_IN_BRIEF} Of the sidebar's settings, only δ applies here.")
    _class_box(workspace, key, rows.dataset.columns.positive_class)
    _handover(workspace, certified, choice)


def _binary(workspace: Workspace, positive: str | None) -> BinaryRows | ErrorMessage:
    try:
        return as_binary(workspace.dataset, positive, chosen_on_these_rows=bool(workspace.won))
    except InputError as error:
        return ErrorMessage.of(error)


def _offered(workspace: Workspace, rows: BinaryRows, targets: Mapping[ClaimName, float]) -> Choice:
    """New targets make their certificate the current one."""
    at_delta = lru_cache(maxsize=8)(lambda delta: Certified(certify_binary(rows, targets, delta), rows.dataset))
    choice = Choice("triage", _TAG, lambda settings: at_delta(settings.delta))
    st.session_state["triage_is_new"] = workspace.choice is None or workspace.choice.tag != _TAG
    workspace.choice = choice
    return choice


def _withdraw(workspace: Workspace) -> None:
    """A triage certificate that the page no longer shows must not stay the current one."""
    if workspace.choice and workspace.choice.tag == _TAG:
        workspace.choice = None
        st.rerun()


def _unsuitable(workspace: Workspace, message: ErrorMessage, key: str) -> None:
    st.header("Call the clear rows, and review the rest", anchor=False)
    st.info(
        "Triage is for a binary model, such as fraud or not. It finds one threshold for calling rows negative and "
        "another for calling them positive, and can limit how many positives are missed."
    )
    widgets.notes(message.lines)
    _class_box(workspace, key, None)
    with st.container(horizontal=True, vertical_alignment="center"):
        about = "It takes the place of the data in the sidebar."
        st.button("Try the fraud example", help=about, on_click=data_panel.open_example, args=(_EXAMPLE,))
        links.link("data", "Change the columns")


def _class_box(workspace: Workspace, key: str, positive: str | None) -> None:
    if not (classes := workspace.remember("classes", lambda: class_choices(workspace.dataset))):
        return

    def choose() -> None:
        st.session_state[key] = st.session_state[f"{key}_box"]

    st.session_state[f"{key}_box"] = positive if positive in classes else None
    label = "Positive class, which the score rises with"
    st.selectbox(label, classes, None, key=f"{key}_box", on_change=choose, width=320)


def _figures(certificate: TriageCertificate) -> None:
    def zone(name: str, rows: int, detail: str) -> tuple[str, str, str, None]:
        return name, numbers.percent(rows / certificate.rows), f"{numbers.plural(rows, 'row')}{detail}", None

    wrong = {name == "positive": claim.errors for name, claim in certificate.claims.items() if claim.certified}
    below, above = (f", {wrong[side]:,} wrong" if side in wrong else "" for side in (False, True))
    missed, positives = wrong.get(False, 0), certificate.positives
    widgets.figures(
        zone("Called negative", certificate.called_negative, below),
        zone("Left to review", certificate.review, ""),
        zone("Called positive", certificate.called_positive, above),
        (
            "Positives missed",
            numbers.percent(missed / positives if positives else None),
            f"{missed:,} of {positives:,}",
            None,
        ),
    )


def _handover(workspace: Workspace, certified: Certified, choice: Choice) -> None:
    downloads(certified, choice)
    if workspace.choice is not choice:
        st.button("Make this the current certificate", on_click=setattr, args=(workspace, "choice", choice))
    elif certified.certificate.certified:
        with st.container(horizontal=True):
            links.link("save", "Get the rule as Python or SQL")
            links.link("apply", "Decide new rows")
