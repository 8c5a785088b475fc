"""The sidebar's upload and example picker."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from selective.core.errors import InputError
from selective.dashboard import links
from selective.dashboard.messages import ErrorMessage
from selective.dashboard.uploads import uploader
from selective.dashboard.workspace import Draft, Workspace, current, pending, read_pending, submit
from selective.inputs.description import describe
from selective.inputs.examples import DEFAULT_EXAMPLE, EXAMPLES, example_source
from selective.tables.reading import no_progress
from selective.tables.recognition import FORMATS
from selective.tables.source import Source

_LONG_READ_BYTES = 2_000_000
# A link says that it was made with an upload, and nothing about the file.
_UPLOAD = "upload"


def data_panel(file: Path | None, notices: DeltaGenerator) -> Workspace:
    if current() is None:
        _start(file)
    upload_box("Your labelled scores", "data")
    if (draft := pending()) and draft.message is None:
        _read(draft, notices)
    workspace = current()
    assert workspace is not None
    example = st.session_state["example"] = None if workspace.missing else workspace.draft.example
    st.selectbox(
        "Or an example",
        list(EXAMPLES),
        index=None,
        format_func=lambda name: EXAMPLES[name].title,
        key="example",
        placeholder="Choose an example",
        on_change=lambda: open_example(st.session_state["example"]),
    )
    links.to_url("example", example, None if file else DEFAULT_EXAMPLE)
    links.to_url("data", _UPLOAD if workspace.missing or workspace.draft.uploaded else None, None)
    if not workspace.missing:
        with st.container(key="reading_sentence", gap=None):
            st.text(f"{EXAMPLES[example].about if example else workspace.dataset.name}\n{describe(workspace.dataset)}")
            links.link("data", "See rows or change columns")
    return workspace


def upload_box(label: str, name: str) -> None:
    """Takes the visitor's labelled scores. A page that needs them has one beside its question."""
    about = f"{FORMATS}, with a score and either correctness or the true label. The Data page has templates."
    uploader(label, name, lambda source: submit(Draft(source, uploaded=True)), about)


def open_example(name: str | None) -> None:
    if name in EXAMPLES:
        submit(_example(name))


def _example(name: str) -> Draft:
    return Draft(example_source(name), example=name, given=EXAMPLES[name].columns)


def _start(file: Path | None) -> None:
    """An example is always opened, so that the lessons have one even if the visitor's file is not to be had."""
    asked = links.from_url("example", str, "")
    read_pending(_example(asked if asked in EXAMPLES else DEFAULT_EXAMPLE), no_progress)
    workspace = current()
    assert workspace is not None
    workspace.missing = links.from_url("data", str, "") == _UPLOAD
    if file and asked not in EXAMPLES and not workspace.missing:
        try:
            submit(Draft(Source.load(file)))
        except InputError as error:
            submit(Draft(Source(file.name, b""), message=ErrorMessage.of(error)))


def _read(draft: Draft, notices: DeltaGenerator) -> None:
    if draft.source.size < _LONG_READ_BYTES:
        read_pending(draft, no_progress)
        return
    bar = notices.progress(0.0, "Reading the file…")
    read_pending(
        draft, lambda share: bar.progress(0.7 * share, "Reading the file…" if share < 1 else "Sorting the scores…")
    )
    bar.empty()
