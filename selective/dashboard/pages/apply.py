"""Apply: answer or abstain on a file of unlabelled scores."""

import io
from functools import partial
from pathlib import PurePath
from typing import NamedTuple, cast

import streamlit as st

from selective.core.applied import Applied
from selective.core.concerns import Concern
from selective.core.kinds import AnyCertificate
from selective.dashboard import session, widgets
from selective.dashboard.card import for_new_rows
from selective.dashboard.concerns import question, reading_warnings
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.reading import reading_fold
from selective.dashboard.new_rows import uploaded, with_answers
from selective.dashboard.session import visit
from selective.dashboard.workspace import Workspace, attempt
from selective.jobs.apply import Application, ApplyRequest, FirstRows
from selective.jobs.request import Settings
from selective.tables.table import as_text
from selective.wording.applied import escaped

_FORMATS = {"CSV": ".csv", "Parquet": ".parquet"}
_EXACT = "Leave every cell as it was"


class _Output(NamedTuple):
    applied: Applied
    content: bytes
    preview: FirstRows
    notes: tuple[str, ...]
    concerns: list[Concern]


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Answer or abstain on new rows", anchor=False)
    certificate = for_new_rows(workspace, settings)
    about = "It needs the columns that give the score. Every row and column is kept."
    draft = uploaded("apply", ApplyRequest, "Rows to answer (no labels needed)", about)
    if not (certificate and draft):
        return
    draft = with_answers(draft, certificate)
    suffix = _FORMATS[session.widget("apply_format", "CSV")]
    exact = session.widget("exact_cells", False)
    with st.spinner("Applying the rule…"):
        job = partial(_apply, draft, certificate, suffix, exact)
        output = visit().results.remember_latest(
            "apply", (draft.token, certificate, suffix, exact), lambda: attempt(job)
        )
    if isinstance(output, Concern):
        question(draft, output)
    else:
        _verdict(output, draft)
        _offer(output, f"{PurePath(draft.source.name).stem}-answered{suffix}", exact)
    reading_fold(draft, output, certificate)


def _offer(output: _Output, name: str, exact: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        widgets.download("Answered file", lambda: output.content, name, type="primary")
        st.radio(
            "Save as",
            list(_FORMATS),
            horizontal=True,
            key="apply_format",
            label_visibility="collapsed",
            persist_state="session",
        )
        if exact or output.applied.escaped_cells:
            st.checkbox(_EXACT, key="exact_cells", persist_state="session")
    rows, added = output.preview
    widgets.table_rows(rows, extra={f"→ {name}": as_text(cells).to_pylist() for name, cells in added.items()})


def _apply(draft: Draft, certificate: AnyCertificate, suffix: str, exact: bool) -> _Output:
    application = Application(cast(ApplyRequest, draft.request), certificate, draft.source)
    output = io.BytesIO()
    applied = application.to_stream(output, suffix, exact)
    assert application.preview is not None
    return _Output(applied, output.getvalue(), application.preview, application.notes, application.concerns)


def _verdict(output: _Output, draft: Draft) -> None:
    applied = output.applied
    (st.success if applied.accepted and not applied.warnings else st.warning)(f"**{applied}**")
    reading_warnings(draft, output.concerns, "Look at this before you use the answers.")
    escapes = [escaped(applied.escaped_cells, f"tick “{_EXACT}”")] if applied.escaped_cells else []
    widgets.notes([f"{draft.source.name}: {' '.join(output.notes)}", *escapes])
