"""Plan's other view: draw a sheet from a pool, and see what its design would buy."""

import io
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from selective.core.concerns import Concern
from selective.core.planning import forecast_sheet
from selective.dashboard import session, widgets
from selective.dashboard.concerns import question
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.reading import reading_form
from selective.dashboard.new_rows import uploaded
from selective.dashboard.session import visit
from selective.dashboard.slider import linked_slider, shares, stepped
from selective.dashboard.workspace import Workspace, attempt
from selective.inputs.names import VOCABULARY
from selective.jobs.request import Request, Settings
from selective.jobs.sample import DrawnSheet, SampleRequest, draw_sheet
from selective.tables.reading import read_batches
from selective.wording import numbers
from selective.wording import sheets as wording
from selective.wording.refusals import can_go_on

_BUDGETS = stepped([*range(50, 500, 50), *range(500, 2000, 100), *range(2000, 10_001, 500), 20_000, 50_000, 100_000])
_TOPS = shares([step / 20 for step in range(1, 21)], 1)
_ROUNDS = stepped([1, 2, 3, 4, 5, 6])
_STARTS = {"fresh": "A fresh sample", "after": "Go on from the sidebar's rows"}
_TOPS_SHOWN, _ROUNDS_SHOWN = (1, 0.7, 0.5, 0.35, 0.2), (1, 2, 4)
_FORMATS = {"CSV": ".csv", "Parquet": ".parquet"}


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Draw a sheet of rows to label", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        draft = uploaded(
            "pool", Request, "The pool: scored rows, no labels needed", "Like the rows that the model will meet."
        )
        draft = draft and visit().answered(draft)
        # An example says nothing about the visitor's own pool.
        has_pilot = not (workspace.missing or (workspace.draft.example and draft))
        was_refused = has_pilot and can_go_on(workspace.certified(settings).certificate)
        if was_refused and widgets.view_control("start", _STARTS, "fresh") == "after":
            st.caption(
                "The refused rows become round 1 of 4, and each round doubles the rows. Nothing else can be chosen."
            )
            design: dict[str, Any] = {"after": workspace.dataset}
        else:
            design = _design()
    with right:
        if draft:
            _offer(draft, design)
        else:
            st.info(
                "Upload the pool to get the sheet. Label it, and then upload it in the sidebar like any other file."
            )
        if has_pilot and "budget" in design:
            _forecast(workspace, settings, design)


def _design() -> dict[str, Any]:
    about_top = "Labels below the threshold are wasted. Choose a little more than the coverage that you hope for."
    about_rounds = "You may certify after each round and stop early. Each round takes its share of δ."
    return {
        "budget": linked_slider("budget", "Rows that you can label", _BUDGETS, 500),
        "top": linked_slider("top", "Draw from this share of the best scores", _TOPS, 1.0, about=about_top),
        "rounds": linked_slider("rounds", "Rounds", _ROUNDS, 1, about=about_rounds),
    }


def _offer(draft: Draft, design: dict[str, Any]) -> None:
    def draw() -> DrawnSheet:
        # Each upload has a seed of its own.
        request = SampleRequest(reading=draft.reading, seed=int(draft.file_id[:7], 16), **design)
        return draw_sheet(request, draft.source)

    with st.spinner("Drawing the rows…"):
        sheet = visit().results.remember_latest("sheet", (draft.token, *design.items()), lambda: attempt(draw))
    if isinstance(sheet, Concern):
        question(draft, sheet)
    else:
        st.success(f"**{wording.drawn(sheet.design)}**")
        _download(sheet, PurePath(draft.source.name).stem)
        widgets.warnings_box("Look at this before labelling.", [concern.text for concern in sheet.concerns])
        widgets.notes([f"{draft.source.name}: {' '.join(sheet.notes)}"])
        st.caption(f"{sheet.sentences[1]} Then upload the sheet in the sidebar.")
    with st.expander("Say how to read the pool"):
        columns = visit().results.remember(("names", draft.token), lambda: attempt(partial(_column_names, draft)))
        reading_form(
            draft, columns if isinstance(columns, list) else [], concern=sheet if isinstance(sheet, Concern) else None
        )


def _column_names(draft: Draft) -> list[str]:
    return next((batch.names for batch in read_batches(draft.source, draft.reading.options, VOCABULARY)), [])


def _download(sheet: DrawnSheet, stem: str) -> None:
    suffix = _FORMATS[session.widget("sheet_format", "CSV")]

    def content() -> bytes:
        sheet.to_stream(output := io.BytesIO(), suffix, exact_cells=False)
        return output.getvalue()

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        widgets.download("The sheet", content, f"{stem}-sheet{suffix}", type="primary")
        st.radio("Save as", list(_FORMATS), horizontal=True, key="sheet_format", label_visibility="collapsed")


def _forecast(workspace: Workspace, settings: Settings, design: dict[str, Any]) -> None:
    """Only from a pilot of plain rows that stands for the whole pool."""
    pilot = workspace.dataset
    if pilot.sample.evidence or (pilot.design and pilot.design.cut is not None):
        return
    budget, own = design["budget"], (design["top"], design["rounds"])

    def cell(top: float, rounds: int) -> str:
        key = ("forecast", budget, top, rounds, settings)
        coverage = workspace.remember(key, lambda: forecast_sheet(pilot.sample, budget, top, rounds, *settings))
        return f":blue-background[**{coverage:.0%}**]" if (top, rounds) == own else f"{coverage:.0%}"

    st.markdown(f"#### The coverage that {budget:,} labels would buy")
    with st.spinner("Drawing samples…"):
        rows = [
            {"Drawn from": "all rows" if top == 1 else f"the best {numbers.setting(top)}"}
            | {numbers.plural(rounds, "round"): cell(top, rounds) for rounds in sorted({*_ROUNDS_SHOWN, own[1]})}
            for top in sorted({*_TOPS_SHOWN, own[0]}, reverse=True)
        ]
    st.table(rows, border="horizontal")
    source = "example's" if workspace.draft.example else "sidebar's"
    st.caption(
        f"The mean over simulated sheets, with the {source} {pilot.counts.rows:,} rows as a pilot, at the sidebar's "
        "settings. A refusal counts as 0."
    )
