"""Apply: answer or abstain on a file of unlabelled scores."""

import io
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from selective.core.applied import Applied
from selective.core.errors import InputError
from selective.dashboard import widgets
from selective.dashboard.certificate_panels import chosen_certificate
from selective.dashboard.file_form import file_choices
from selective.dashboard.memory import visitor_files
from selective.dashboard.renaming import Renaming, column_names
from selective.dashboard.settings import Settings
from selective.dashboard.uploads import uploader
from selective.dashboard.workspace import Draft, Workspace
from selective.export.kinds import AnyCertificate
from selective.jobs.apply import Application, FirstRows
from selective.jobs.opening import Reading
from selective.tables.source import Source
from selective.tables.table import as_text
from selective.wording.applied import escaped

_FORMATS = {"CSV": ".csv", "Parquet": ".parquet"}
_EXACT = "Leave every cell as it was"


class _Output(NamedTuple):
    applied: Applied
    content: bytes
    preview: FirstRows
    notes: tuple[str, ...]


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Answer or abstain on new rows", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        certificate = chosen_certificate(workspace, settings, "Rule to apply", "apply_source")
    with right:
        about = "It needs the columns that give the score. Every row and column is kept."
        uploader("Rows to answer (no labels needed)", "apply", _receive, about)
        if draft := visitor_files().get("to_answer"):
            st.text(draft.source.name)
    if certificate and draft:
        _answered(workspace, certificate, draft)


def _receive(source: Source) -> None:
    visitor_files()["to_answer"] = Draft(source)


def _answered(workspace: Workspace, certificate: AnyCertificate, draft: Draft) -> None:
    result, renaming = st.container(), Renaming(certificate, draft.token)
    options = file_choices(draft.source, draft.options, draft.token, expanded=False)
    reading, state = Reading(options, renaming.given), st.session_state
    suffix, exact = _FORMATS[state.get("apply_format", "CSV")], state.get("exact_cells", False)
    with result:
        try:
            with st.spinner("Applying the rule…"):
                key = (draft.token, certificate, repr(reading), suffix, exact)
                output = workspace.remember_latest(
                    "answered", key, lambda: _apply(certificate, draft.source, reading, suffix, exact)
                )
        except InputError as error:
            widgets.problem("The rule cannot be applied to this file yet.", error)
            fits = False
        else:
            if fits := _verdict(output, draft):
                _offer(output, f"{PurePath(draft.source.name).stem}-answered{suffix}", exact)
        names = workspace.remember(("names", draft.token, repr(options)), lambda: column_names(draft.source, options))
        renaming.show(names, expanded=not fits)


def _offer(output: _Output, name: str, exact: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        icon = ":material/download:"
        st.download_button("Answered file", lambda: output.content, name, on_click="ignore", icon=icon, type="primary")
        st.radio("Save as", list(_FORMATS), horizontal=True, key="apply_format", label_visibility="collapsed")
        if exact or output.applied.escaped_cells:
            st.checkbox(_EXACT, key="exact_cells")
    rows, added = output.preview
    widgets.table_rows(rows, extra={f"→ {name}": as_text(cells).to_pylist() for name, cells in added.items()})


def _apply(certificate: AnyCertificate, source: Source, reading: Reading, suffix: str, exact: bool) -> _Output:
    application, output = Application(certificate, source, reading), io.BytesIO()
    applied = application.to_stream(output, suffix, exact)
    assert application.preview is not None
    return _Output(applied, output.getvalue(), application.preview, application.notes)


def _verdict(output: _Output, draft: Draft) -> bool:
    """Whether the answers are fit to hand over."""
    applied = output.applied
    if applied.other_scale:
        st.error("**These scores are not on the certificate's scale**, so nothing was answered.")
        st.text(applied.warnings[0])
        if not st.checkbox("They are the same score on the same scale: answer them", key=f"scale_{draft.token}"):
            return False
    (st.success if applied.accepted and not applied.warnings else st.warning)(f"**{applied}**")
    widgets.warnings_box("Look at this before you use the answers.", applied.warnings)
    escapes = [escaped(applied.escaped_cells, f"tick “{_EXACT}”")] if applied.escaped_cells else []
    widgets.notes([*output.notes, *escapes])
    return True
