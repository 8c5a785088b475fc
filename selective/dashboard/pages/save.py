"""Save: the certificate, the report, the curve and the rule."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from selective.core.certificate import Certificate
from selective.core.errors import InputError
from selective.core.guarantee import LONGEST_NOTE
from selective.core.kinds import AnyCertificate
from selective.core.results import summarize
from selective.dashboard import url, widgets
from selective.dashboard.card import in_use
from selective.dashboard.downloads import certificate_download, file_stem, report_download
from selective.dashboard.session import Kept, visit
from selective.dashboard.slider import Scale, slider
from selective.dashboard.workspace import Workspace
from selective.export.csv_text import curve_csv
from selective.jobs.request import Settings
from selective.jobs.scope import left_to_the_caller
from selective.rules.code import DEFAULT_DIALECT, DIALECTS, write_rule
from selective.rules.rule import rule_of
from selective.wording import certificates

_LANGUAGES = {"Python": ("python", "py"), "SQL": ("sql", "sql")}
_NOTE = Scale((), str, lambda text: text[:LONGEST_NOTE])
_MOST_LINES_SHOWN = 18


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Hand over the result", anchor=False)
    if (kept := in_use(workspace, settings)) is None:
        return
    certificate, certified, _ = kept
    with st.container(key="downloads", horizontal=True):
        if certified:
            with _tile("Two pages for a colleague. The first can be sent alone."):
                report_download(certified, "Report (HTML)", type="primary", width="stretch")
        with _tile("The exact rule and its evidence, to check and apply later."):
            certificate_download(certificate, "Certificate (JSON)", type="primary", width="stretch")
        if certified and isinstance(certificate, Certificate):
            with _tile("The counts and the bound at every threshold."):
                curve = partial(curve_csv, certified.dataset.sample, certificate)
                widgets.download(
                    "Curve (CSV)", curve, f"{file_stem(certificate)}-curve.csv", "text/csv", width="stretch"
                )
    _note_box(kept, workspace)
    # The card has said what was assumed.
    widgets.notes([note for note in summarize(certificate).notes if note not in certificates.assumed(certificate)])
    if certificate.certified:
        with st.container(horizontal=True):
            url.link("apply", "Apply it to unlabelled rows")
            url.link("check", "Check it on new labelled rows")
        _rule_as_code(certificate)


def _tile(about: str) -> DeltaGenerator:
    """Returns the place for its button."""
    with st.container(border=True, gap="xsmall", height="stretch"):
        place = st.container()
        st.caption(about)
    return place


def _note_box(shown: Kept, workspace: Workspace) -> None:
    file_id = workspace.draft.file_id

    def change(note: str) -> None:
        if kept := visit().kept:
            certified = kept.certified and kept.certified.with_note(note)
            visit().keep(kept._replace(certificate=kept.certificate.with_note(note), certified=certified))
        else:
            visit().notes[file_id] = note

    about = "such as the model's name and version"
    slider("note", "A note, which is also the report's title", _NOTE, shown.certificate.note or "", change, about)


def _rule_as_code(certificate: AnyCertificate) -> None:
    st.markdown("#### The rule as code")
    bar = st.container(horizontal=True, vertical_alignment="center")
    hidden: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
    shown = bar.segmented_control(
        "Language", list(_LANGUAGES), default="Python", required=True, key="language", **hidden
    )
    language, suffix = _LANGUAGES[shown]
    dialect = None
    if language == "sql":
        dialect = bar.selectbox(
            "Dialect", DIALECTS, DIALECTS.index(DEFAULT_DIALECT), key="dialect", width=160, **hidden
        )
    try:
        code = write_rule(rule_of(certificate), language, dialect)
    except InputError as error:
        widgets.problem(f"This rule cannot be written faithfully in {shown}.", str(error))
        return
    with bar:
        widgets.download(
            f"Rule ({shown})", lambda: code + "\n", f"{file_stem(certificate)}-rule.{suffix}", "text/plain"
        )
    widgets.notes(left_to_the_caller(certificate))
    long = code.count("\n") + len(code) / 120 > _MOST_LINES_SHOWN
    st.code(code, language, wrap_lines=True, height=420 if long else "content")
