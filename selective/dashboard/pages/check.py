"""Check: test a threshold in production, or a saved certificate, on the current data."""

import math
from dataclasses import replace

import streamlit as st

from selective.charts.groups import groups_chart
from selective.core.check import Check
from selective.core.errors import InputError
from selective.core.groups import GroupCheck
from selective.core.methods import methods_for
from selective.core.results import summarize
from selective.core.triage.certificate import TriageCertificate
from selective.dashboard import data_panel, links, tables, widgets
from selective.dashboard.certificate_panels import describe_certificate, saved_certificate
from selective.dashboard.concern_panels import reading_warnings
from selective.dashboard.renaming import Renaming, column_names
from selective.dashboard.settings import Settings
from selective.dashboard.workspace import Draft, Workspace, pending, submit
from selective.export.kinds import AnyCertificate
from selective.inputs.columns import Columns
from selective.jobs.check import AnyCheck, CollectedDifferently, check_fixed, check_saved, describe_for
from selective.jobs.opening import Reading
from selective.rules.rule import with_rule_columns
from selective.wording import checks as wording
from selective.wording import evidence, numbers

_MODES = {"threshold": "A threshold", "certificate": "A saved certificate"}
_ERRORS_SHOWN = 20


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Does a threshold hold on these rows?", anchor=False)
    st.caption(f"{wording.FIXED_BEFOREHAND} {wording.repeated('Monitor')}")
    left, right = st.columns([2, 3], vertical_alignment="center")
    with left:
        # Someone who has loaded a certificate most likely means that one, unless a link brings a threshold.
        loaded = "saved_certificate" in st.session_state and "threshold" not in st.query_params
        mode = widgets.view_control("check", _MODES, "certificate" if loaded else "threshold")
    if mode == "threshold":
        with right:
            threshold = _typed_threshold(workspace)
        if threshold is not None:
            _fixed(workspace, settings, threshold)
        return
    with right:
        links.to_url("check", mode, None)
        certificate = saved_certificate()
    if certificate:
        describe_certificate(certificate)
        _adopt_unread_file(certificate)
        if not workspace.draft.example or _example_wanted():
            _saved(workspace, settings, certificate)


def _typed_threshold(workspace: Workspace) -> float | None:
    # Text, because a number box would round the threshold for display.
    label = f"Threshold τ: answer when score {numbers.sign(workspace.dataset.counts.comparison)} τ"
    text = st.text_input(label, key="threshold", placeholder="such as 0.9", bind="query-params", width=360).strip()
    try:
        threshold = float(text.replace(",", ".") if text.lstrip("-").startswith("0,") else text)
    except ValueError:
        threshold = math.nan
    if text and not math.isfinite(threshold):
        st.error("Type the threshold as a plain number, such as 0.9.")
    return threshold if math.isfinite(threshold) else None


def _fixed(workspace: Workspace, settings: Settings, threshold: float) -> None:
    check = check_fixed(workspace.dataset, threshold, settings.epsilon, settings.delta)
    # Whichever pages were visited, each method's threshold is one that these rows choose.
    for method in methods_for(workspace.dataset.sample) if not workspace.won else ():
        workspace.certificate(settings._replace(method=method.name))
    if check.accepted in {*workspace.chosen_here, workspace.certificate(settings).accepted} - {0}:
        st.warning(wording.CHOSEN_HERE)
    reading_warnings(workspace.dataset)
    _single(check, workspace)


def _example_wanted() -> bool:
    st.warning("**Upload the labelled rows to test it on.** The example's rows say nothing about your certificate.")
    data_panel.upload_box("Labelled rows to test it on", "rows")
    return st.checkbox("Try it on the example's rows all the same")


def _adopt_unread_file(certificate: AnyCertificate) -> None:
    """A file that is unclear on its own may be clear in the certificate's way."""
    draft = pending()
    if draft is None or draft.given != Columns() or st.session_state.get("tried_unread") == (draft.token, certificate):
        return
    st.session_state["tried_unread"] = draft.token, certificate
    try:
        dataset = check_saved(certificate, draft.source, Reading(draft.options)).dataset
    except InputError:
        return
    submit(draft.revised(dataset.options, replace(dataset.columns, group=None, group_by_prediction=False)))
    st.rerun()


def _saved(workspace: Workspace, settings: Settings, certificate: AnyCertificate) -> None:
    draft, renaming = workspace.draft, Renaming(certificate, workspace.draft.token)
    # Only what the visitor chose overrules the certificate, as on the command line. Its rule always gives the score.
    reading = Reading(draft.options, with_rule_columns(draft.given, replace(renaming.given, count=draft.given.count)))
    targets, plain = _targets(certificate, settings), st.session_state.get(f"plain_{draft.token}", False)
    try:
        key = (certificate, repr(reading), *targets.values(), plain)
        check, read = workspace.remember_latest(
            "check", key, lambda: _checked(certificate, draft, reading, targets, plain)
        )
    except InputError as error:
        widgets.problem("The certificate does not fit this file yet.", error)
        fits, ask_plain = False, isinstance(error, CollectedDifferently)
        links.link("data", "Say what was right, or how the rows were collected")
    else:
        fits, ask_plain = True, plain
        _result(check, read)
    if ask_plain:
        st.checkbox("These rows are a plain random sample, with no weights or clusters", key=f"plain_{draft.token}")
    names = workspace.remember(
        "names", lambda: draft.table.names if draft.table else column_names(draft.source, draft.options)
    )
    renaming.show(names, expanded=not fits)


def _targets(certificate: AnyCertificate, settings: Settings) -> dict[str, float]:
    """The sidebar's, if the visitor asks for them."""
    if isinstance(certificate, TriageCertificate):
        st.caption("Checked at the certificate's own targets and δ. The sidebar's are not used.")
        return {}
    if (certificate.epsilon, certificate.delta) == (settings.epsilon, settings.delta):
        return {}
    own = f"ε = {certificate.epsilon:g}, δ = {certificate.delta:g}"
    sidebar = f"ε = {settings.epsilon:g}, δ = {settings.delta:g}"
    options = {"own": f"The certificate's own {own}", "sidebar": f"The sidebar's {sidebar}"}
    chosen = st.radio("Check at", list(options), format_func=options.__getitem__, key="check_targets", horizontal=True)
    return {"epsilon": settings.epsilon, "delta": settings.delta} if chosen == "sidebar" else {}


def _checked(
    certificate: AnyCertificate, draft: Draft, reading: Reading, targets: dict[str, float], plain: bool
) -> tuple[AnyCheck, Workspace]:
    check, dataset = check_saved(certificate, draft.source, reading, independent_rows=plain, **targets)  # type: ignore[arg-type]
    return check, Workspace(draft, dataset)


def _result(check: AnyCheck, read: Workspace) -> None:
    if wording.SAME_ROWS in check.warnings:
        st.warning(wording.SAME_ROWS)
    others = tuple(concern for concern in read.dataset.concerns if concern.text != wording.SAME_ROWS)
    reading_warnings(replace(read.dataset, concerns=others))
    if isinstance(check, Check):
        _single(check, read)
    else:
        summary = summarize(check)
        widgets.verdict_box(check.verdict, summary.sentence)
        widgets.notes([*(f"{name}: {text}" for name, text in summary.figures), *summary.notes])
        if not isinstance(check, GroupCheck):
            widgets.rows_table(summary.table)
        elif check.groups:
            widgets.chart(groups_chart(check.groups, check.epsilon))
            tables.show(tables.check_rows(check.groups))
    st.text(f"In the certificate's way: {describe_for(check, read.dataset)}")


def _single(check: Check, read: Workspace) -> None:
    widgets.verdict_box(check.verdict, str(check))
    each = f"Each bound holds with {numbers.confidence(check.delta)} confidence; both together with 1 − 2δ."
    answered = evidence.answered(check.evidence, check.errors, check.accepted)
    widgets.figures(
        (
            "Coverage",
            numbers.percent(check.coverage),
            evidence.covered(check.evidence, check.accepted, check.rows),
            None,
        ),
        (f"Observed {evidence.rate_name(check.evidence)}", numbers.percent(check.fdr), answered, None),
        ("Lower bound", numbers.percent_down(check.lower), "violated if above ε", each),
        ("Upper bound", numbers.percent_up(check.upper), "supported if at most ε", each),
    )
    widgets.notes(evidence.about_judge(check.evidence))
    widgets.chart(read.chart().check(check))
    if check.errors:
        st.markdown("#### The most confident wrong answers")
        widgets.table_rows(*read.dataset.confident_errors(check.threshold, _ERRORS_SHOWN))
