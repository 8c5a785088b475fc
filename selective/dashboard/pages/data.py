"""Data: how the file was read, and the means to change that."""

from typing import get_args

import numpy as np
import streamlit as st

from selective.core.reading import Topic
from selective.dashboard import url, widgets
from selective.dashboard.concerns import reading_warnings
from selective.dashboard.forms.reading import reading_form
from selective.dashboard.session import visit
from selective.dashboard.workspace import Workspace
from selective.inputs.dataset import Dataset
from selective.inputs.description import describe, first_rows
from selective.inputs.examples import TEMPLATES
from selective.jobs.request import Settings
from selective.tables.recognition import FORMATS


def show(workspace: Workspace, settings: Settings) -> None:
    draft, dataset = workspace.draft, workspace.dataset
    st.header("How the file was read", anchor=False)
    reading_warnings(draft, dataset.concerns)
    st.text(f"{dataset.name}: {describe(dataset)}")
    _preview(dataset, 5)
    if draft.compares:
        st.caption(
            "These choices hold for every candidate. "
            "The score columns that compete, and their directions, are on Compare."
        )
    # A question about a file comes with its own form.
    if visit().stopped is None:
        asked = url.read("section", str, "")
        opened = [asked] if asked in get_args(Topic) else []
        reading_form(draft, dataset.table.names, dataset.columns, opened=opened)
        widgets.scroll_to(f"{draft.token}section_{asked}" if opened else None, draft.token)
    st.markdown("#### Templates")
    st.caption(f"Upload {FORMATS}. Column names need not match these, and other columns may stay.")
    with st.container(horizontal=True):
        for title, content in TEMPLATES.items():
            widgets.download(title, content.encode, "template.csv", "text/csv")


def _preview(dataset: Dataset, rows: int) -> None:
    header, *cells = first_rows(dataset, rows)
    made = {f"→ {name}": [row[index] for row in cells] for index, name in enumerate(header) if index}
    widgets.table_rows(
        dataset.table.take(np.searchsorted(dataset.table.lines, [int(row[0]) for row in cells])), extra=made
    )
