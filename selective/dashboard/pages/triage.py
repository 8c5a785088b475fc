"""Triage: call the clear rows negative or positive, and leave the rest to review."""

from typing import cast

import streamlit as st

from selective.charts.planning import budget_chart
from selective.charts.triage import triage_chart
from selective.core.concerns import Concern
from selective.core.triage.certificate import TARGETS, TriageCertificate
from selective.core.triage.counts import ClaimName
from selective.core.triage.zones import review_shares
from selective.dashboard import data_panel, url, widgets
from selective.dashboard.card import use_button
from selective.dashboard.concerns import reading_warnings, remedy_buttons
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.parts import answer_box
from selective.dashboard.session import visit
from selective.dashboard.slider import Scale, linked_slider, shares
from selective.dashboard.workspace import Workspace, attempt
from selective.inputs.dataset import Dataset
from selective.inputs.description import describe_columns
from selective.jobs.request import Settings
from selective.jobs.triage import (
    TriageRequest,
    as_binary,
    certify_binary,
    class_choices,
    for_triage,
)
from selective.wording import certificates, numbers
from selective.wording import triage as wording
from selective.wording.triage import CLAIMS, SYMBOLS

_EXAMPLE = "fraud"
# A target of 1 limits nothing, so it stands for off, at the loose end of each slider.
_OFF = 1.0
_STOPS = [0.001, 0.002, 0.003, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]
_SCALE = Scale(
    [*_STOPS, _OFF],
    lambda value: "off" if value == _OFF else numbers.setting(value),
    lambda text: _OFF if text.strip().lower() == "off" else shares(_STOPS, _OFF).read(text),
    is_percentage=True,
)
_DEFAULTS: dict[ClaimName, float] = {"negative": _OFF, "missed": 0.1, "positive": 0.2}
_ABOUT: dict[ClaimName, str] = {
    "negative": "The largest share of positives that you accept among the rows called negative.",
    "missed": "The largest share of all positives that may be called negative. Use this one for a rare class.",
    "positive": "The largest share of negatives that you accept among the rows called positive.",
}


def show(workspace: Workspace, settings: Settings) -> None:
    draft = attempt(lambda: _draft(workspace))
    if isinstance(draft, Concern):
        _unsuitable(workspace, None, draft)
        return
    request = cast(TriageRequest, draft.request)

    def read() -> Dataset:
        return as_binary(workspace.dataset.read_again(draft.source, request.binary_reading))

    rows = workspace.remember_latest("triage", draft.token, lambda: attempt(read))
    if isinstance(rows, Concern):
        _unsuitable(workspace, draft, rows)
        return
    answer = st.container()
    if not (targets := _target_sliders()):
        answer.subheader("Set at least one target.", anchor=False)
        return
    request = request.revised({name: targets.get(claim) for claim, name in TARGETS.items()} | {"delta": settings.delta})
    key = (draft.token, *targets.items(), settings.delta)
    certified = workspace.remember_latest("zones", key, lambda: certify_binary(request, rows))
    certificate = certified.certificate
    counts = certified.dataset.binary_counts
    answer.subheader(wording.rule(certificate, counts), anchor=False)
    widgets.notes(
        [
            f"{wording.guarantee(certificate)} {describe_columns(rows)}".lstrip(),
            *wording.refusals(certificate),
            *certificates.assumed(certificate),
        ]
    )
    reading_warnings(draft, rows.concerns)
    widgets.chart(triage_chart(counts, certificate))
    st.caption("The bars are shares of each class's own rows. A threshold passes where its bound is under the target.")
    _figures(certificate)
    use_button(certified, workspace.draft)
    st.markdown("#### What can you afford to review?")
    st.caption("Each line moves one target and keeps the others. The diamonds are your targets.")
    shares = workspace.remember(
        ("review", key), lambda: review_shares(rows.binary_counts, targets, certificate.shared_delta)
    )
    widgets.chart(budget_chart(shares, targets))
    st.caption(wording.ASSUMPTIONS_IN_BRIEF)
    _class_box(workspace, draft, rows.columns.positive_class)


def _draft(workspace: Workspace) -> Draft:
    """The sidebar's rows, with what the visitor has said about them on this page."""
    reading = for_triage(workspace.dataset)
    request = TriageRequest(reading=reading, max_missed=_DEFAULTS["missed"])
    rows = f"{workspace.draft.token} {workspace.candidate}"
    return visit().answered(Draft("triage", workspace.draft.source, request, reading, rows))


def _target_sliders() -> dict[ClaimName, float]:
    """The targets that are on."""
    values = {}
    columns = st.columns(len(_DEFAULTS), gap="medium", vertical_alignment="bottom")
    for column, (claim, default) in zip(columns, _DEFAULTS.items(), strict=True):
        with column:
            label = f"{CLAIMS[claim]} ({SYMBOLS[claim]})"
            values[claim] = linked_slider(TARGETS[claim], label, _SCALE, default, about=_ABOUT[claim])
        if values[claim] == _OFF != default:
            url.write(TARGETS[claim], "off")
    return {claim: values[claim] for claim in TARGETS if values[claim] != _OFF}


def _unsuitable(workspace: Workspace, draft: Draft | None, concern: Concern) -> None:
    st.header("Call the clear rows, and review the rest", anchor=False)
    st.info(
        "Triage is for a binary model, such as fraud or not. It finds one threshold for calling rows negative and "
        "another for calling them positive, and can limit how many positives are missed."
    )
    st.text(concern.text)
    if draft:
        remedy_buttons(draft, concern, "triage_question")
        _class_box(workspace, draft, draft.reading.columns.positive_class)
    with st.container(horizontal=True, vertical_alignment="center"):
        about = "It takes the place of the data in the sidebar."
        st.button("Try the fraud example", help=about, on_click=data_panel.open_example, args=(_EXAMPLE,))
        url.link("data", "Change the columns")


def _class_box(workspace: Workspace, draft: Draft, positive: str | None) -> None:
    if classes := workspace.remember("classes", lambda: class_choices(workspace.dataset)):
        label = "Positive class, which the score rises with"
        answer_box(draft, label, classes, positive, lambda name: {"positive_class": name}, width=320)


def _figures(certificate: TriageCertificate) -> None:
    def zone(name: str, rows: int, detail: str) -> tuple[str, str, str, None]:
        return name, numbers.percent(rows / certificate.rows), f"{numbers.plural(rows, 'row')}{detail}", None

    wrong = certificate.wrong_calls
    below, above = (f", {wrong[side]:,} wrong" if side in wrong else "" for side in ("negative", "positive"))
    missed, positives = wrong["negative"], certificate.positives
    widgets.figures(
        zone("Called negative", certificate.called_negative, below),
        zone("Left to review", certificate.review, ""),
        zone("Called positive", certificate.called_positive, above),
        (
            "Positives missed",
            numbers.percent(missed / positives if positives else None),
            f"{missed:,} of {positives:,}",
            None,
        ),
    )
