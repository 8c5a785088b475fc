"""Certificates going out as downloads, and coming back in as uploads."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

import streamlit as st

from selective.core.certificate import Certificate
from selective.core.errors import InputError
from selective.dashboard import widgets
from selective.dashboard.messages import ErrorMessage
from selective.dashboard.settings import Settings
from selective.dashboard.uploads import uploader
from selective.dashboard.workspace import Choice, Workspace
from selective.export.certificate_json import from_json, to_json
from selective.export.csv_text import curve_csv
from selective.export.kinds import AnyCertificate
from selective.export.provenance import provenance_of
from selective.export.saved_rule import rule_of
from selective.jobs.certify import Certified
from selective.jobs.report import report_html
from selective.jobs.reuse import left_to_the_caller
from selective.rules.code import DEFAULT_DIALECT, DIALECTS, write_rule
from selective.tables.source import Source

_LANGUAGES = {"Python": "python", "SQL": "sql"}
_SOURCES = ["The current certificate", "A saved certificate"]
_MOST_LINES_SHOWN = 18


def downloads(certified: Certified, choice: Choice | None) -> None:
    """The files are named after the data and the choice, so that two certificates of one file differ."""
    certificate, dataset = certified.certificate, certified.dataset
    stem = PurePath(dataset.name).stem + ("-" + re.sub(r"\W+", "-", choice.tag)[:60].strip("-") if choice else "")

    def offer(label: str, name: str, mime: str, make: Callable[[], str | bytes]) -> None:
        st.download_button(label, make, f"{stem}-{name}", mime, on_click="ignore", icon=":material/download:")

    with st.container(horizontal=True):
        offer("Certificate (JSON)", "certificate.json", "application/json", partial(to_json, certificate))
        offer("Report (HTML)", "report.html", "text/html", partial(report_html, certified))
        if isinstance(certificate, Certificate):
            offer("Curve (CSV)", "curve.csv", "text/csv", partial(curve_csv, dataset.sample, certificate))


def rule_as_code(certificate: AnyCertificate) -> None:
    st.markdown("#### The rule as code")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = st.radio("Language", list(_LANGUAGES), key="language", horizontal=True, persist_state="session")
        language, dialect = _LANGUAGES[shown], None
        if language == "sql":
            usual = DIALECTS.index(DEFAULT_DIALECT)
            dialect = st.selectbox("Dialect", DIALECTS, usual, key="dialect", width=180, persist_state="session")
    try:
        code = write_rule(rule_of(certificate), language, dialect)
    except InputError as error:
        widgets.problem(f"This rule cannot be written faithfully in {shown}.", error)
        return
    widgets.notes(left_to_the_caller(certificate))
    long = code.count("\n") + len(code) / 120 > _MOST_LINES_SHOWN
    st.code(code, language, wrap_lines=True, height=420 if long else "content")


def chosen_certificate(workspace: Workspace, settings: Settings, label: str, key: str) -> AnyCertificate | None:
    """The current certificate or a saved one, once the visitor has one with a threshold."""
    # Someone who has loaded a certificate, or has no file of their own, most likely means a saved one.
    st.session_state.setdefault(key, _SOURCES["saved_certificate" in st.session_state or workspace.missing])
    if st.radio(label, _SOURCES, key=key, horizontal=True) == _SOURCES[1]:
        certificate = saved_certificate()
    elif workspace.missing:
        st.warning("Your labelled file is gone, since uploads are never saved. Upload it again in the sidebar.")
        return None
    elif workspace.draft.example and not _example_wanted():
        return None
    elif not (certificate := workspace.current(settings).certificate).certified:
        st.warning("The current certificate has no threshold.")
        return None
    if certificate:
        describe_certificate(certificate)
    return certificate


def _example_wanted() -> bool:
    st.warning(
        "**The current certificate comes from example data**, and says nothing about your model. "
        "Upload your labelled scores in the sidebar, or choose a saved certificate."
    )
    return st.checkbox("Try the example's threshold all the same")


def saved_certificate() -> AnyCertificate | None:
    """The uploader for a certificate, and the one it last took. The pages that use one share it."""
    uploader("Certificate (JSON)", "certificate", _receive)
    if message := st.session_state.pop("certificate_error", None):
        widgets.problem("That certificate cannot be used.", message)
    return st.session_state.get("saved_certificate")


def _receive(source: Source) -> None:
    assert isinstance(source.content, bytes)
    # A result from the one before would be taken for this one's.
    st.session_state.pop("saved_certificate", None)
    try:
        certificate = from_json(source.content)
        rule_of(certificate)
    except InputError as error:
        st.session_state["certificate_error"] = ErrorMessage.of(error)
    else:
        st.session_state["saved_certificate"] = certificate


def describe_certificate(certificate: AnyCertificate) -> None:
    provenance, columns = provenance_of(certificate), rule_of(certificate).columns
    origin = f"From {provenance.name}" if provenance else "From arrays"
    grouping = f", by {columns.group!r}" if columns.group else ", by predicted class" if columns.grouped else ""
    chosen = f", for {name!r}" if (name := getattr(certificate, "chosen", None)) else ""
    st.text(f"{origin}{grouping}{chosen}. {certificate}")
    widgets.warnings_box("The certificate was made with a warning.", certificate.warnings)
