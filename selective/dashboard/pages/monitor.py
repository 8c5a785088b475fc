"""Monitor: watch a certificate on dated rows."""

import json
from pathlib import PurePath
from typing import cast

import streamlit as st

from selective.charts.monitor import monitor_chart
from selective.core.certificate import Certificate
from selective.core.concerns import Concern
from selective.core.kinds import AnyCertificate
from selective.core.monitor.alarms import Monitoring
from selective.core.monitor.log import DEFAULT_EVERY, EVERY
from selective.core.reading import Reading
from selective.core.results import summarize
from selective.dashboard import url, widgets
from selective.dashboard.card import describe_certificate, for_new_rows
from selective.dashboard.concerns import question, reading_warnings
from selective.dashboard.data_panel import UPLOAD
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.parts import answer_box
from selective.dashboard.forms.reading import reading_fold
from selective.dashboard.history import History
from selective.dashboard.new_rows import audit_box, borrowed, request_box, with_answers
from selective.dashboard.pages import sheet
from selective.dashboard.session import Kept, visit
from selective.dashboard.workspace import Workspace, attempt
from selective.inputs.dataset import Dataset, open_dataset
from selective.inputs.dates import date_columns
from selective.inputs.examples import example_source
from selective.jobs.certify import certify_dataset
from selective.jobs.monitor import MonitorRequest, OpenLog, Watched, open_log, time_columns, watch
from selective.jobs.request import Settings
from selective.wording import monitor as wording
from selective.wording import numbers
from selective.wording.numbers import listed

# The rows that drift come from the same model as the calibrated ones.
_EXAMPLE = "drifting"
_EXAMPLE_CERTIFIED_ON = "calibrated"
_VIEWS = {"watch": "Watch it", "sheet": "Draw this week's sheet"}


def show(workspace: Workspace, settings: Settings) -> None:
    """The visitor's certificate never meets the example's rows, nor the example's certificate the visitor's."""
    st.header("Is it still holding?", anchor=False)
    log = UPLOAD if visit().history else url.read("log", str, "")
    in_the_sidebar = workspace.draft.example == _EXAMPLE and not (log or visit().kept or workspace.missing)
    if log == "example" or in_the_sidebar:
        _example(settings)
        return
    # Files are gone if the link names an upload and this visit has never had one.
    is_gone = log == UPLOAD and not visit().has_renewed("history")
    url.write("log", UPLOAD if visit().history or is_gone else None)
    certificate = for_new_rows(workspace, settings)
    if certificate and not certificate.is_two_sided and widgets.view_control("view", _VIEWS, "watch") == "sheet":
        sheet.for_certificate(certificate)
        return
    history = History(certificate, None if is_gone else _sidebars_log(workspace, certificate))
    history.show("Dated rows since it went into use, or labelled sheets")
    if is_gone:
        st.warning("Your file of dated rows is gone, since uploads are never saved. Upload it again.")
    if history.draft is None:
        st.info(
            "Monitoring needs dated rows with the score and, where it is known, what was right. A sheet will do too."
        )
        st.button("Try the example that drifts", on_click=url.write, args=("log", "example"))
    elif certificate:
        _monitor(with_answers(history.draft, certificate), certificate)


def _sidebars_log(workspace: Workspace, certificate: AnyCertificate | None) -> Draft | None:
    if certificate is None or visit().history or visit().borrowed_log == workspace.draft.token:
        return None
    is_dated = workspace.remember("dated", lambda: _is_dated(workspace.dataset))
    return borrowed("monitor", MonitorRequest, workspace, certificate) if is_dated else None


def _is_dated(dataset: Dataset) -> bool:
    return bool(date_columns(dataset.table, dataset.columns.used))


def _example(settings: Settings) -> None:
    def certify() -> AnyCertificate:
        return certify_dataset(
            Certificate, open_dataset(example_source(_EXAMPLE_CERTIFIED_ON), Reading()), settings
        ).certificate

    certificate = visit().results.remember(("monitor example", settings), certify)
    with st.container(key="card", gap="xsmall"):
        describe_certificate(Kept(certificate, is_example=True), "The example's certificate")
        st.caption("It follows the sidebar's settings. Your own certificate is untouched, and watches your own rows.")
    if certificate.certified:
        draft = Draft("monitor", example_source(_EXAMPLE), MonitorRequest(), file_id=_EXAMPLE)
        _monitor(with_answers(draft, certificate), certificate)
    History(None).show("Your own dated rows")


def _monitor(draft: Draft, certificate: AnyCertificate) -> None:
    watched = _watch(draft, certificate)
    if isinstance(watched, Concern):
        question(draft, watched)
    asked = isinstance(watched, Concern) and any("date_format" in remedy.left_open for remedy in watched.remedies)
    if asked or cast(MonitorRequest, draft.request).date_format:
        request_box(draft, "date_format", st.text_input, "Date format", help="Such as `%d.%m.%Y %H.%M`.")
    reading_fold(draft, watched, certificate)


def _watch(draft: Draft, certificate: AnyCertificate) -> Watched | Concern:
    results = visit().results
    request = cast(MonitorRequest, draft.request)
    key = (draft.file_id, draft.reading_token, request.any_scale, certificate)
    with st.spinner("Reading the rows…"):
        opened = results.remember_latest(
            "log", key, lambda: attempt(lambda: open_log(request, certificate, draft.sources))
        )
    if isinstance(opened, Concern):
        return opened
    dates = results.remember(("dates", key), lambda: time_columns(opened))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        every: str = DEFAULT_EVERY
        # Sheets without dates are their own periods.
        if dates or request.time or not opened.file.is_sheets:
            url.remembered("every", str, every)
            every = widgets.view_control("every", {each: f"By {each}" for each in EVERY}, DEFAULT_EVERY)
            _time_box(draft, opened, dates)
        if request.label_delay is not None or not opened.file.is_sheets:
            _timing_boxes(draft, certificate)
        request = request.revised({"every": every})
        watched = results.remember_latest(
            "watched", (key, draft.token, every), lambda: attempt(lambda: watch(request, opened))
        )
        if isinstance(watched, Concern):
            return watched
        claim = _claim_box(watched.result)
    _result(watched, claim, draft)
    return watched


def _time_box(draft: Draft, opened: OpenLog, likely: list[str]) -> None:
    available = list(dict.fromkeys([*likely, *opened.file.table.names]))
    chosen = cast(MonitorRequest, draft.request).time or (likely[0] if len(likely) == 1 else None)
    answer_box(draft, "Dates", available, chosen, lambda name: {"time": name, "date_order": None}, width=200)


def _timing_boxes(draft: Draft, certificate: AnyCertificate) -> None:
    request = cast(MonitorRequest, draft.request)
    about = "The longest that a label takes. Errors are reported sooner, so rows that recent add no evidence yet."
    request_box(draft, "label_delay", st.number_input, "Label delay (days)", min_value=0, max_value=36_500, help=about)
    if certificate.needs_audit or request.audit_rate:
        audit_box(draft)


def _claim_box(result: Monitoring) -> str:
    names = wording.worst_first(result)
    if len(names) == 1:
        return names[0]
    words = wording.words_for(result)
    return st.selectbox(f"{words.noun.capitalize()} in the chart", names, format_func=words.claim, width=270)


def _result(watched: Watched, claim: str, draft: Draft) -> None:
    result, name = watched.result, draft.source.name
    headline = wording.verdict(result, named=False)
    with st.container(key="verdict", gap="xsmall"):
        (st.error if result.alarm else st.info if headline.startswith("No alarm") else st.warning)(f"**{headline}**")
        st.text(watched.description if draft.history else f"On {name}: {watched.description}")
    if wording.words_for(result).has_named_claims:
        named = {"Alarm in": wording.alarmed(result), "No recent label in": list(wording.unwatched(result))}
        widgets.notes([f"{title} {listed(groups)}." for title, groups in named.items() if groups])
    reading_warnings(draft, watched.concerns, "Look at this before you rely on it.")
    widgets.chart(monitor_chart(result, claim))
    if rows := summarize(result).table:
        widgets.rows_table(rows)
    st.caption(
        f"The bars are {numbers.confidence(result.delta)} intervals for one {result.every} alone. "
        f"{wording.same_start(result)} The targets and δ are the certificate's. {wording.ASSUMPTIONS_IN_BRIEF}"
    )
    widgets.download(
        "Result (JSON)",
        lambda: json.dumps(watched.document(), indent=2) + "\n",
        f"{PurePath(name).stem}-monitoring.json",
        "application/json",
    )
