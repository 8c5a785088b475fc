"""Monitor: watch a certificate on dated rows."""

import json
from pathlib import PurePath
from typing import cast

import pyarrow as pa
import streamlit as st

from selective.charts.monitor import monitor_chart
from selective.core.errors import InputError
from selective.core.monitor.alarms import Monitoring
from selective.core.monitor.log import DEFAULT_EVERY, EVERY, Every
from selective.dashboard import widgets
from selective.dashboard.messages import ErrorMessage
from selective.dashboard.monitor_inputs import Inputs, LogForm, ask_for_inputs
from selective.dashboard.renaming import column_names
from selective.dashboard.settings import Settings
from selective.dashboard.workspace import Workspace
from selective.inputs.dates import ORDERS, DateOrder, OrderQuestion
from selective.jobs.monitor import Watched, time_columns, watch
from selective.jobs.monitor_log import OpenLog, open_log
from selective.jobs.opening import Reading
from selective.wording import monitor as wording
from selective.wording import numbers


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Is it still holding?", anchor=False)
    if (inputs := ask_for_inputs(workspace, settings)) is None:
        return
    top, form, draft = st.container(), LogForm(inputs), inputs.draft
    reading = form.reading()
    with top:
        bad_rows, fits = 0, True
        try:
            _watch(workspace, inputs, reading)
        except InputError as error:
            message = ErrorMessage.of(error)
            widgets.problem("These rows cannot be monitored yet.", message)
            bad_rows, fits = message.bad_rows, isinstance(error, OrderQuestion)
        form.offer_skipping(bad_rows)
        key = ("names", draft.token, repr(reading.options))
        form.show(workspace.remember(key, lambda: column_names(draft.source, reading.options)), not (fits or bad_rows))


def _watch(workspace: Workspace, inputs: Inputs, reading: Reading) -> None:
    certificate, draft = inputs
    key = (draft.token, certificate, repr(reading))
    with st.spinner("Reading the rows…"):
        opened = workspace.remember_latest("log", key, lambda: open_log(certificate, draft.source, reading))
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        every = cast(Every, widgets.view_control("every", {each: f"By {each}" for each in EVERY}, DEFAULT_EVERY))
        time = _time_box(opened, workspace.remember(("dates", key), lambda: time_columns(opened)), draft.token)
    order_key = f"order_{draft.token}_{time}"
    order: DateOrder | None = st.session_state.get(order_key)
    if order:
        with controls:
            _order_box(order_key)
    try:
        watched = workspace.remember_latest(
            "watched", (key, time, every, order), lambda: watch(opened, time, every, None, order)
        )
    except OrderQuestion:
        with controls:
            _order_box(order_key)
        raise
    with controls:
        claim = _claim_box(watched.result)
    _result(watched, claim, draft.source.name)


def _time_box(opened: OpenLog, likely: list[str], token: str) -> str | None:
    names, index = list(dict.fromkeys([*likely, *opened.file.table.names])), 0 if len(likely) == 1 else None
    return st.selectbox("Dates", names, index, key=f"time_{token}", width=200, persist_state="session")


def _order_box(key: str) -> None:
    st.selectbox("Written as", list(ORDERS), None, ORDERS.__getitem__, key=key, width=200, persist_state="session")


def _claim_box(result: Monitoring) -> str:
    names = wording.worst_first(result)
    if len(names) == 1:
        return names[0]
    label = "Group in the chart" if result.kind == "groups" else "Claim in the chart"
    return st.selectbox(label, names, format_func=lambda name: wording.claim_name(result, name), width=270)


def _claims_table(result: Monitoring) -> None:
    """Numbers stay numbers, so that a column sorts by value."""
    rows = []
    for name in wording.worst_first(result):
        claim = result.claims[name]
        *_, accepted, errors = wording.totals(claim.periods)
        rows.append(
            {
                "Group" if result.kind == "groups" else "Claim": wording.claim_name(result, name),
                "Alarm": claim.alarm and str(claim.alarm),
                "Highest evidence": wording.peak(claim.periods),
                "Observed": errors / accepted if accepted else None,
                "Wrong": errors,
                "Of": accepted,
            }
        )
    formats = {"Highest evidence": "%.4g", "Observed": "percent", "Wrong": "localized", "Of": "localized"}
    columns = {name: st.column_config.NumberColumn(format=form) for name, form in formats.items()}
    st.dataframe(pa.Table.from_pylist(rows), hide_index=True, column_config=columns, placeholder="none")


def _result(watched: Watched, claim: str, name: str) -> None:
    result = watched.result
    (st.error if result.alarm else st.info)(f"**{wording.verdict(result)}**")
    widgets.warnings_box("Look at this before you rely on it.", result.warnings)
    widgets.chart(monitor_chart(result, claim))
    if result.kind != "single":
        _claims_table(result)
    st.text(f"{name}: {watched.description}")
    st.caption(
        f"The bars are {numbers.confidence(result.delta)} intervals for one {result.every} alone. "
        f"{wording.same_start(result)} The targets and δ are the certificate's. {wording.ASSUMPTIONS_IN_BRIEF}"
    )
    st.download_button(
        "Result (JSON)",
        lambda: json.dumps(watched.document(), indent=2) + "\n",
        f"{PurePath(name).stem}-monitoring.json",
        "application/json",
        on_click="ignore",
        icon=":material/download:",
    )
