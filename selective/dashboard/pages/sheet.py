"""Draw a sheet: on Plan from a pool, with what its design would buy, and on Monitor from a certificate's answers."""

import io
from collections.abc import Hashable
from pathlib import PurePath
from typing import Any, cast

import streamlit as st

from selective.core.concerns import Concern
from selective.core.kinds import AnyCertificate
from selective.core.planning import forecast_sheet
from selective.core.sheet import MOST_SHEET_ROWS
from selective.dashboard import session, url, widgets
from selective.dashboard.concerns import question, reading_warnings
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.reading import reading_fold
from selective.dashboard.new_rows import uploaded, with_answers
from selective.dashboard.session import visit
from selective.dashboard.slider import linked_slider, shares, stepped
from selective.dashboard.workspace import Workspace, attempt
from selective.jobs.gate import NewRowsRequest
from selective.jobs.request import Request, Settings
from selective.jobs.sample import DrawnSheet, SampleRequest, draw_sheet
from selective.wording import certificates, numbers
from selective.wording.refusals import can_go_on

_SIZES = [10, 20, 30, 40, *range(50, 500, 50), *range(500, 2000, 100), *range(2000, 10_001, 500), 20_000, 50_000]
_BUDGETS = stepped([*_SIZES, 100_000, MOST_SHEET_ROWS], between=True)
_TOPS = shares([step / 20 for step in range(1, 21)], 1)
_ROUNDS = stepped([1, 2, 3, 4, 5, 6])
_STARTS = {"fresh": "A fresh sample", "after": "Go on from the sidebar's rows"}
_TOPS_SHOWN, _ROUNDS_SHOWN = (1, 0.7, 0.5, 0.35, 0.2), (1, 2, 4)
_FORMATS = {"CSV": ".csv", "Parquet": ".parquet"}


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Draw a sheet of rows to label", anchor=False)
    if labelled := workspace.dataset.design:
        _verdict(workspace, settings)
        if labelled.left and not st.toggle("Draw a new sheet, although this one has rounds left"):
            return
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
            # Once other rows are in the sidebar, the last draw may be among them.
            sheet = _offer(draft, design, workspace.draft.token, "Then upload the sheet in the sidebar.")
            reading_fold(draft, sheet)
        else:
            st.info(
                "Upload the pool to get the sheet. Label it, and then upload it in the sidebar like any other file."
            )
        if has_pilot and "budget" in design:
            _forecast(workspace, settings, design)


def _verdict(workspace: Workspace, settings: Settings) -> None:
    certified = workspace.certified(settings)
    certificate, design = certified.certificate, workspace.dataset.design
    assert design is not None
    with st.container(border=True, gap="xsmall"):
        st.text(f"Your labelled sheet: {workspace.dataset.name}")
        (st.success if certificate.certified else st.warning)(
            f"**{certificates.verdict(certificate, certified.dataset.counts)}**"
        )
        widgets.sheet_progress(design, certificate.certified)
        url.link("explore", "See the chart, and what to do next")


def for_certificate(certificate: AnyCertificate) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        about = "It needs the columns that give the score. Only rows that the certificate answers are drawn."
        draft = uploaded("week", NewRowsRequest, "This week's log (no labels needed)", about)
        budget = linked_slider("budget", "Rows that you can label", _BUDGETS, 40)
    with right:
        if draft is None:
            st.info("Upload the log to get the sheet. Label it, and then add it to the history under “Watch it”.")
            return
        draft = with_answers(draft, certificate)
        design = {
            "budget": budget,
            "certificate": certificate,
            "any_scale": cast(NewRowsRequest, draft.request).any_scale,
        }
        sheet = _offer(draft, design, len(visit().history), "Then add the sheet to the history under “Watch it”.")
    reading_fold(draft, sheet, certificate)


def _design() -> dict[str, Any]:
    about_top = "Labels below the threshold are wasted. Choose a little more than the coverage that you hope for."
    about_rounds = "You may certify after each round and stop early. Each round takes its share of δ."
    return {
        "budget": linked_slider("budget", "Rows that you can label", _BUDGETS, 500),
        "top": linked_slider("top", "Draw from this share of the best scores", _TOPS, 1.0, about=about_top),
        "rounds": linked_slider("rounds", "Rounds", _ROUNDS, 1, about=about_rounds),
    }


def _offer(draft: Draft, design: dict[str, Any], occasion: Hashable, then: str) -> DrawnSheet | Concern:
    """The sheet stays the same while it is on screen. Every other draw has a seed of its own."""

    def draw() -> DrawnSheet:
        return draw_sheet(SampleRequest(reading=draft.reading, **design), draft.source)

    key = (draft.token, occasion, visit().key("draw"), *design.items())
    with st.spinner("Drawing the rows…"):
        sheet = visit().results.remember_latest(f"sheet of {draft.slot}", key, lambda: attempt(draw))
    if isinstance(sheet, Concern):
        question(draft, sheet)
        return sheet
    drawn, how_to_label = sheet.sentences
    st.success(f"**{drawn}**")
    _download(sheet, PurePath(draft.source.name).stem)
    reading_warnings(draft, sheet.concerns, "Look at this before labelling.")
    widgets.notes([f"{how_to_label} {then}", " ".join([f"Drawn from {draft.source.name}.", *sheet.notes])])
    return sheet


def _download(sheet: DrawnSheet, stem: str) -> None:
    suffix = _FORMATS[session.widget("sheet_format", "CSV")]

    def content() -> bytes:
        sheet.to_stream(output := io.BytesIO(), suffix, exact_cells=False)
        return output.getvalue()

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        widgets.download("The sheet", content, f"{stem}-sheet{suffix}", type="primary")
        st.radio("Save as", list(_FORMATS), horizontal=True, key="sheet_format", label_visibility="collapsed")
        st.button(":primary[Draw another]", on_click=visit().renew, args=("draw",), type="tertiary")


def _forecast(workspace: Workspace, settings: Settings, design: dict[str, Any]) -> None:
    """A forecast needs a pilot of plain rows that stands for the whole pool."""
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
