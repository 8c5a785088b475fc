"""Save: the certificate, the report, the curve and the rule."""

import re
from functools import partial
from pathlib import PurePath

import streamlit as st

from selective.core.certificate import Certificate
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.results import summarize
from selective.dashboard import session, url, widgets
from selective.dashboard.card import in_use
from selective.dashboard.session import Kept, action, visit
from selective.dashboard.workspace import Workspace
from selective.export.certificate_json import to_json
from selective.export.csv_text import curve_csv
from selective.jobs.new_rows import left_to_the_caller
from selective.jobs.report import report_html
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
    stem = _stem(certificate)
    with st.container(horizontal=True):
        widgets.download(
            "Certificate (JSON)", partial(to_json, certificate), f"{stem}-certificate.json", "application/json"
        )
        if certified:
            widgets.download("Report (HTML)", partial(report_html, certified), f"{stem}-report.html", "text/html")
        if certified and isinstance(certificate, Certificate):
            curve = partial(curve_csv, certified.dataset.sample, certificate)
            widgets.download("Curve (CSV)", curve, f"{stem}-curve.csv", "text/csv")
    if certificate.certified:
        with st.container(horizontal=True):
            url.link("apply", "Apply it to unlabelled rows")
            url.link("check", "Check it on new labelled rows")
        _rule_as_code(certificate, stem)


def _note_box(kept: Kept) -> None:
    def keep_with_note() -> None:
        note = session.widget("note")
        visit().keep(
            Kept(kept.certificate.with_note(note), kept.certified and kept.certified.with_note(note), kept.is_example)
        )

    session.set_widget("note", kept.certificate.note or "")
    st.text_input(
        "A note to save with it",
        key="note",
        max_chars=2000,
        placeholder="such as the model's version",
        width=480,
        on_change=action(keep_with_note),
    )


def _stem(certificate: AnyCertificate) -> str:
    """The data, the choice and the settings, so that two certificates of one file differ."""
    targets = {name: value for name, value in certificate.settings.items() if name != "method"}
    settings = "".join(f"-{name.replace('epsilon', 'eps')}{value:g}" for name, value in targets.items())
    if (provenance := certificate.provenance) is None:
        return f"arrays{settings}"
    parts = [PurePath(provenance.name).stem]
    if "candidates" in certificate.delta_divisors:
        parts += ["best", provenance.model[1] if provenance.model else provenance.columns.score or ""]
    if provenance.columns.grouped:
        parts += ["by", provenance.columns.group or "prediction"]
    if certificate.kind in ("triage", "overall"):
        parts.append(certificate.kind)
    return re.sub(r"\W+", "-", "-".join(parts))[:120].strip("-") + settings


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
