"""Check: test a threshold in production, or a certificate, on labelled rows."""

import math
from typing import cast

import streamlit as st

from selective.charts.groups import groups_chart
from selective.core.check import Check
from selective.core.concerns import Concern
from selective.core.groups import GroupCheck
from selective.core.kinds import AnyCertificate, AnyCheck
from selective.core.results import summarize
from selective.dashboard import tables, url, widgets
from selective.dashboard.card import for_new_rows
from selective.dashboard.concerns import question, reading_warnings
from selective.dashboard.drafts import Draft
from selective.dashboard.new_rows import audit_box, borrowed, how_to_read, uploaded, with_answers
from selective.dashboard.session import visit
from selective.dashboard.settings import SCALES
from selective.dashboard.slider import typed_number
from selective.dashboard.workspace import Workspace, attempt
from selective.dashboard.wrong_rows import wrong_rows_table
from selective.inputs.description import describe
from selective.jobs.check import CheckRequest, check_fixed, check_saved
from selective.jobs.plan import tradeoff
from selective.jobs.request import Settings
from selective.wording import checks as wording
from selective.wording import evidence, numbers

_MODES = {"certificate": "The certificate", "threshold": "A threshold that you type"}
_ERRORS_SHOWN = 20


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Does it hold on fresh rows?", anchor=False)
    st.caption(f"{wording.FIXED_BEFOREHAND} {wording.repeated('Monitor')}")
    if (
        widgets.view_control("check", _MODES, "threshold" if url.read("threshold", str, "") else "certificate")
        == "threshold"
    ):
        _fixed(workspace, settings)
        return
    certificate = for_new_rows(workspace, settings)
    draft = uploaded(
        "check", CheckRequest, "Fresh labelled rows to test it on", "They are read as the certificate's were."
    )
    if certificate and (draft := draft or borrowed("check", CheckRequest, workspace, certificate)):
        _saved(with_answers(draft, certificate), certificate, settings)


def _typed_threshold(workspace: Workspace) -> float | None:
    # Text, because a number box would round the threshold for display.
    label = f"Threshold τ: answer when score {numbers.sign(workspace.dataset.counts.comparison)} τ"
    text = st.text_input(label, key="threshold", placeholder="such as 0.9", bind="query-params", width=360).strip()
    threshold = typed_number(text)
    if text and not math.isfinite(threshold):
        st.error("Type the threshold as a plain number, such as 0.9.")
    return threshold if math.isfinite(threshold) else None


def _fixed(workspace: Workspace, settings: Settings) -> None:
    if workspace.missing:
        st.warning("Your labelled file is gone, since uploads are never saved. Upload it again in the sidebar.")
        return
    if (threshold := _typed_threshold(workspace)) is None:
        return
    dataset = workspace.dataset
    request = CheckRequest(threshold=threshold, epsilon=settings.epsilon, delta=settings.delta)
    if isinstance(check := attempt(lambda: check_fixed(request, dataset)), Concern):
        question(workspace.draft, check)
        return
    if url.read("picked", float, None) == threshold or _is_chosen_by(workspace, settings, check):
        st.warning(wording.CHOSEN_HERE)
    reading_warnings(workspace.draft, dataset.concerns)
    _single(check, workspace)
    st.text(f"{'The example' if workspace.draft.example else 'On'} {dataset.name}: {describe(dataset)}")


def _is_chosen_by(workspace: Workspace, settings: Settings, check: Check) -> bool:
    """Whether the same rows certify this threshold: by any method at this ε, or by this method at another."""
    dataset, counts = workspace.dataset, workspace.dataset.counts
    # Labels for answered rows only are all accepted by any threshold under their lowest score.
    if not check.accepted or counts.flip(check.threshold) < counts.scores.values[0]:
        return False
    at_other_targets = workspace.remember(
        ("stops", *settings[1:]), lambda: tradeoff(dataset, settings, SCALES["epsilon"].stops)
    )
    thresholds = [each.threshold for each in workspace.by_each_method(settings)]
    thresholds += [point.threshold for point in at_other_targets]
    return any(counts.at(counts.flip(each)).accepted == check.accepted for each in thresholds if each is not None)


def _saved(draft: Draft, certificate: AnyCertificate, settings: Settings) -> None:
    request = cast(CheckRequest, draft.request).revised(_targets(certificate, settings))

    if certificate.needs_audit or request.audit_rate:
        audit_box(draft)

    def job() -> tuple[AnyCheck, Workspace]:
        check, dataset = check_saved(request, certificate, draft.source)
        return check, Workspace(draft, dataset)

    key = (draft.token, certificate, request.epsilon, request.delta)
    found = visit().results.remember_latest("check", key, lambda: attempt(job))
    if isinstance(found, Concern):
        question(draft, found)
    else:
        _result(*found)
    how_to_read(draft, certificate, found if isinstance(found, Concern) else None)


def _targets(certificate: AnyCertificate, settings: Settings) -> dict[str, float]:
    """The sidebar's, if the visitor asks for them."""
    if "epsilon" not in certificate.settings:
        st.caption("Checked at the certificate's own targets and δ. The sidebar's are not used.")
        return {}
    epsilon = certificate.settings["epsilon"]
    if (epsilon, certificate.delta) == (settings.epsilon, settings.delta):
        return {}
    own = f"ε = {epsilon:g}, δ = {certificate.delta:g}"
    sidebar = f"ε = {settings.epsilon:g}, δ = {settings.delta:g}"
    options = {"own": f"The certificate's own {own}", "sidebar": f"The sidebar's {sidebar}"}
    chosen = st.radio(
        "Check at",
        list(options),
        format_func=options.__getitem__,
        key="check_targets",
        horizontal=True,
        persist_state="session",
    )
    return {"epsilon": settings.epsilon, "delta": settings.delta} if chosen == "sidebar" else {}


def _result(check: AnyCheck, read: Workspace) -> None:
    if wording.SAME_ROWS in check.warnings:
        st.warning(wording.SAME_ROWS)
    reading_warnings(read.draft, [concern for concern in read.dataset.concerns if concern.text != wording.SAME_ROWS])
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
    st.text(f"{read.dataset.name}: {describe(read.dataset)}")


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
        wrong_rows_table(read, check.threshold, _ERRORS_SHOWN)
