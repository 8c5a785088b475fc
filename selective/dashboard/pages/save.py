"""Save: the certificate, the report, the curve and the rule."""

from functools import partial

import streamlit as st

from selective.core.certificate import Certificate
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.results import summarize
from selective.dashboard import url, widgets
from selective.dashboard.card import in_use
from selective.dashboard.downloads import certificate_download, file_stem, report_download
from selective.dashboard.session import Kept, visit
from selective.dashboard.slider import Scale, slider
from selective.dashboard.workspace import Workspace
from selective.export.csv_text import curve_csv
from selective.jobs.new_rows import left_to_the_caller
from selective.jobs.request import Settings
from selective.rules.code import DEFAULT_DIALECT, DIALECTS, write_rule
from selective.rules.rule import rule_of
from selective.wording import certificates

_LANGUAGES = {"Python": "python", "SQL": "sql"}
_MOST_LINES_SHOWN = 18


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Hand over the result", anchor=False)
    if (kept := in_use(workspace, settings)) is None:
        return
    certificate, certified, _ = kept
    # The card has said what was assumed.
    widgets.notes([note for note in summarize(certificate).notes if note not in certificates.assumed(certificate)])
    st.caption(
        "The certificate holds the exact threshold, the settings and the file's fingerprint, for checking and applying "
        "later. The report is one page for a colleague, and opens offline."
    )
    if certificate.certified:
        _note_box(kept)
    stem = file_stem(certificate)
    with st.container(horizontal=True):
        certificate_download(certificate, "Certificate (JSON)")
        if certified:
            report_download(certified, "Report (HTML)")
        if certified and isinstance(certificate, Certificate):
            curve = partial(curve_csv, certified.dataset.sample, certificate)
            widgets.download("Curve (CSV)", curve, f"{stem}-curve.csv", "text/csv")
    if certificate.certified:
        with st.container(horizontal=True):
            url.link("apply", "Apply it to unlabelled rows")
            url.link("check", "Check it on new labelled rows")
        _rule_as_code(certificate, stem)


def _note_box(kept: Kept) -> None:
    def keep_with_note(note: str) -> None:
        visit().keep(
            Kept(kept.certificate.with_note(note), kept.certified and kept.certified.with_note(note), kept.is_example)
        )

    about = "such as the model's version"
    slider(
        "note",
        "A note to save with it",
        Scale((), str, lambda text: text[:2000]),
        kept.certificate.note or "",
        keep_with_note,
        about,
    )


def _rule_as_code(certificate: AnyCertificate, stem: str) -> None:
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
        widgets.problem(f"This rule cannot be written faithfully in {shown}.", str(error))
        return
    widgets.notes(left_to_the_caller(certificate))
    widgets.download(
        f"Rule ({shown})", lambda: code + "\n", f"{stem}-rule.{'py' if language == 'python' else 'sql'}", "text/plain"
    )
    long = code.count("\n") + len(code) / 120 > _MOST_LINES_SHOWN
    st.code(code, language, wrap_lines=True, height=420 if long else "content")
