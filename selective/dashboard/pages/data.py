"""Data: how the file was read, and the means to change that."""

import streamlit as st

from selective.dashboard import links, widgets
from selective.dashboard.concern_panels import reading_warnings
from selective.dashboard.messages import SECTIONS
from selective.dashboard.reading_form import reading_form
from selective.dashboard.scrolling import scroll_to
from selective.dashboard.settings import Settings
from selective.dashboard.workspace import Workspace, pending
from selective.inputs.description import describe
from selective.inputs.examples import TEMPLATES
from selective.tables.recognition import FORMATS


def show(workspace: Workspace, settings: Settings) -> None:
    dataset = workspace.dataset
    st.header("How the file was read", anchor=False)
    reading_warnings(dataset)
    st.text(f"{dataset.name}: {describe(dataset)}")
    widgets.reading_preview(dataset, 5)
    # A question about a file comes with its own form.
    if pending() is None:
        token, asked = workspace.draft.token, links.from_url("section", str, "")
        opened = [asked] if asked in SECTIONS else []
        reading_form(workspace.draft, dataset.columns, opened)
        scroll_to(f"{token}section_{asked}" if opened else None, token)
    st.markdown("#### Templates")
    st.caption(f"Upload {FORMATS}. Column names need not match these, and other columns may stay.")
    with st.container(horizontal=True):
        for title, content in TEMPLATES.items():
            st.download_button(
                title, content, "template.csv", "text/csv", on_click="ignore", icon=":material/download:"
            )
