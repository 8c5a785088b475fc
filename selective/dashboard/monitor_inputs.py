"""The certificate and the dated rows of the Monitor page."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from selective.dashboard import data_panel, links
from selective.dashboard.certificate_panels import chosen_certificate, describe_certificate
from selective.dashboard.file_form import file_choices
from selective.dashboard.memory import visitor_files
from selective.dashboard.renaming import Renaming
from selective.dashboard.settings import Settings
from selective.dashboard.uploads import uploader
from selective.dashboard.workspace import Draft, Workspace
from selective.export.kinds import AnyCertificate
from selective.inputs.columns import OUTCOME_ROLES
from selective.inputs.dates import date_columns
from selective.inputs.examples import example_source
from selective.jobs.certify import certify_dataset
from selective.jobs.opening import Reading, open_dataset
from selective.rules.rule import with_rule_columns
from selective.tables.source import Source

# The rows that drift come from the same model as the calibrated ones.
_EXAMPLE, _EXAMPLE_CERTIFIED_ON = "drifting", "calibrated"
_MEANINGS = {"correct": "marks right answers", "wrong": "marks errors", "label": "holds the true class"}


class Inputs(NamedTuple):
    certificate: AnyCertificate
    draft: Draft


def ask_for_inputs(workspace: Workspace, settings: Settings) -> Inputs | None:
    """The visitor's certificate never meets the example's rows."""
    own, state = visitor_files().get("to_monitor"), st.session_state
    gone = own is None and links.from_url("log", str, "") == "upload"
    links.to_url("log", "upload" if own or gone else None, None)
    if workspace.draft.example == _EXAMPLE and not (own or gone or workspace.missing or "saved_certificate" in state):
        return _example(workspace, settings)
    left, right = st.columns(2, gap="large")
    with left:
        certificate = chosen_certificate(workspace, settings, "Certificate to watch", "monitor_source")
    with right:
        _log_box("Dated rows since it went into use")
        if draft := own or (None if gone else _dated_upload(workspace)):
            st.text(draft.source.name + " (the sidebar's file)" * (own is None))
        elif gone:
            st.warning("Your file of dated rows is gone, since uploads are never saved. Upload it again.")
    if draft is None:
        st.info("Monitoring needs rows with a date, the score and, where it is known, what was right.")
        st.button(
            "Try the example that drifts", help="It takes the place of the data in the sidebar.", on_click=_open_example
        )
    return Inputs(certificate, draft) if certificate and draft else None


def _log_box(label: str) -> None:
    def receive(source: Source) -> None:
        visitor_files()["to_monitor"] = Draft(source)

    uploader(label, "monitor", receive, "Every row since monitoring began. One with a blank outcome informs coverage.")


def _dated_upload(workspace: Workspace) -> Draft | None:
    dataset = workspace.dataset
    if workspace.draft.example or workspace.missing:
        return None
    dated = workspace.remember("dated", lambda: bool(date_columns(dataset.table, dataset.columns.used)))
    return workspace.draft if dated else None


def _open_example() -> None:
    st.session_state.pop("saved_certificate", None)
    links.to_url("log", None, None)
    data_panel.open_example(_EXAMPLE)


def _example(workspace: Workspace, settings: Settings) -> Inputs:
    def certify() -> AnyCertificate:
        return certify_dataset(open_dataset(example_source(_EXAMPLE_CERTIFIED_ON), Reading()), *settings).certificate

    certificate = workspace.remember(("monitor example", settings), certify)
    left, right = st.columns(2, gap="large")
    with left:
        st.caption(
            "The example is held to a certificate from the same model's earlier rows, at the sidebar's settings."
        )
        describe_certificate(certificate)
    with right:
        _log_box("Or your own dated rows")
    return Inputs(certificate, workspace.draft)


class LogForm:
    """How to read the dated rows. Its choices can be read before its boxes are drawn."""

    def __init__(self, inputs: Inputs) -> None:
        self._draft, self._renaming = inputs.draft, Renaming(inputs.certificate, inputs.draft.token)
        self._key = f"monitor_{inputs.draft.token}_"

    def reading(self) -> Reading:
        """Also draws the sections about the file's text."""
        draft, state = self._draft, st.session_state
        options = file_choices(draft.source, draft.options, self._key, expanded=False)
        given = with_rule_columns(draft.given, replace(self._renaming.given, count=draft.given.count))
        changes: dict[str, Any] = {"skip_bad_rows": given.skip_bad_rows or state.get(self._key + "skip", False)}
        if outcome := state.get(self._key + "outcome"):
            changes |= dict.fromkeys(OUTCOME_ROLES) | {state.get(self._key + "meaning", "correct"): outcome}
        return Reading(options, replace(given, **changes))

    def offer_skipping(self, bad_rows: int) -> None:
        if bad_rows or st.session_state.get(self._key + "skip"):
            st.checkbox("Leave out the rows that cannot be used", key=self._key + "skip")

    def show(self, names: list[str], expanded: bool) -> None:
        with st.expander("Which column says what was right", expanded=expanded), st.container(horizontal=True):
            st.selectbox(
                "Column", names, None, key=self._key + "outcome", placeholder="As in the certificate", width=260
            )
            st.selectbox("It", list(_MEANINGS), format_func=_MEANINGS.__getitem__, key=self._key + "meaning", width=260)
        self._renaming.show(names, expanded)
