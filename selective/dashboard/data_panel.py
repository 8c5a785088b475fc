"""The sidebar's upload and example picker."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from selective.core.concerns import concern_of
from selective.core.errors import InputError
from selective.dashboard import session, url, widgets
from selective.dashboard.drafts import Draft, example_draft, uploaded_draft
from selective.dashboard.session import Visit, visit
from selective.dashboard.settings import settings_from_url
from selective.dashboard.workspace import Contest, Stopped, Workspace, read_draft
from selective.inputs.description import describe
from selective.inputs.examples import DEFAULT_EXAMPLE, EXAMPLES
from selective.jobs.certify import CertifyRequest
from selective.tables.reading import no_progress
from selective.tables.recognition import FORMATS
from selective.tables.source import Source

_LONG_READ_BYTES = 2_000_000
# A link says that it was made with an upload, and nothing about the file.
UPLOAD = "upload"


def first_visit(file: Path | None) -> Visit:
    """An example is always opened, so that the lessons have one even if the visitor's file is not to be had."""
    asked = url.read("example", str, "")
    contest = read_draft(example_draft(asked if asked in EXAMPLES else DEFAULT_EXAMPLE))
    assert isinstance(contest, Contest)
    contest.own.missing = url.read("data", str, "") == UPLOAD
    new = Visit(contest, settings_from_url(contest.only_method), link_differs=url.read("read", str, "") == "otherwise")
    if file and asked not in EXAMPLES and not contest.own.missing:
        try:
            new.submit(Draft("data", Source.load(file), CertifyRequest()))
        except InputError as error:
            new.stopped = Stopped(Draft("data", Source(file.name, b""), CertifyRequest()), concern_of(error))
    return new


def data_panel(started_with_file: bool, notices: DeltaGenerator) -> None:
    with st.container(key="other_data", horizontal=True, gap="xsmall"):
        upload_box("Your file: a score, and whether each answer was right", "data")
        st.menu_button(
            "Examples",
            list(EXAMPLES),
            format_func=lambda name: EXAMPLES[name].title,
            key="example",
            on_click=lambda: open_example(session.widget("example")),
            width="stretch",
        )
    if (draft := visit().waiting) and not visit().stopped:
        _read(draft, notices)
    own = visit().contest.own
    example = None if own.missing else own.draft.example
    url.write("example", example, None if started_with_file else DEFAULT_EXAMPLE)
    url.write("data", UPLOAD if own.missing or own.draft.uploaded else None)
    url.write("read", "otherwise" if example and (_is_changed(own.draft) or visit().link_differs) else None)


def _is_changed(draft: Draft) -> bool:
    return draft.compares or draft.reading != draft.inherited


def file_in_use(workspace: Workspace, described: bool) -> None:
    if workspace.missing:
        st.caption("No file is open.")
        return
    example = EXAMPLES.get(workspace.draft.example or "")
    st.container(key="file_name").text(f"Example: {example.title}" if example else workspace.dataset.name)
    widgets.notes([*([example.about] if example else []), *([describe(workspace.dataset)] if described else [])])
    if visit().page != "data":
        url.link("data", "See rows or change columns")


def upload_box(label: str, name: str) -> None:
    about = f"{FORMATS}, with a score and either correctness or the true label. The Data page has templates."
    widgets.uploader(label, name, lambda source: visit().submit(uploaded_draft(source)), about)


def open_example(name: str | None) -> None:
    if name in EXAMPLES:
        visit().submit(example_draft(name))


def _read(draft: Draft, notices: DeltaGenerator) -> None:
    if draft.source.size < _LONG_READ_BYTES:
        visit().read_waiting(no_progress)
        return
    bar = notices.progress(0.0, "Reading the file…")
    visit().read_waiting(
        lambda share: bar.progress(0.7 * share, "Reading the file…" if share < 1 else "Sorting the scores…")
    )
    bar.empty()
