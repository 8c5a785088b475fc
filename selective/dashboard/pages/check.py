"""Check: test a threshold in production, or a certificate, on labelled rows."""

from dataclasses import replace
from functools import partial, singledispatch
from typing import cast

import streamlit as st

from selective.charts.groups import groups_chart
from selective.core.check import Check
from selective.core.concerns import Concern
from selective.core.groups import GroupCheck
from selective.core.kinds import AnyCertificate, AnyCheck
from selective.core.planning import tradeoff_of
from selective.core.reading import Columns, Reading
from selective.core.results import Summary, summarize
from selective.dashboard import url, widgets
from selective.dashboard.card import for_new_rows
from selective.dashboard.concerns import question, reading_warnings
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.reading import reading_fold
from selective.dashboard.new_rows import audit_box, borrowed, uploaded, with_answers
from selective.dashboard.session import visit
from selective.dashboard.settings import SCALES
from selective.dashboard.workspace import Workspace, attempt
from selective.dashboard.wrong_rows import wrong_rows_table
from selective.inputs.dataset import dataset_of
from selective.inputs.description import describe
from selective.jobs.check import CheckRequest, check_fixed, check_saved
from selective.jobs.request import Settings
from selective.rules.rule import with_rule_columns
from selective.wording import checks as wording
from selective.wording import evidence, numbers

_MODES = {"certificate": "The certificate", "threshold": "A threshold that you type"}
_ERRORS_SHOWN = 20


def default_view() -> str:
    return "threshold" if url.read("threshold", str, "") else "certificate"


def show(workspace: Workspace, settings: Settings) -> None:
    st.header("Does it hold on fresh rows?", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        is_typed = widgets.view_control("check", _MODES, default_view()) == "threshold"
        threshold = widgets.threshold_box("Threshold τ", "such as 0.9", 220) if is_typed else None
    certificate = None if is_typed else for_new_rows(workspace, settings)
    draft = _fresh_rows()
    if threshold is not None and draft:
        _fixed_on_upload(draft, workspace, threshold, settings)
    elif threshold is not None and workspace.missing:
        st.warning("Your labelled file is gone, since uploads are never saved. Upload it again.")
    elif threshold is not None:
        _fixed(workspace, threshold, settings, was_picked=url.remembered("picked", float, None) == threshold)
    elif certificate and (draft := draft or borrowed("check", CheckRequest, workspace, certificate)):
        _saved(with_answers(draft, certificate), certificate, settings)
    st.caption(f"{wording.FIXED_BEFOREHAND} {wording.repeated('Monitor')}")


def _fresh_rows() -> Draft | None:
    """The page's own file, which goes before the sidebar's."""
    if (draft := visit().uploads.get("check")) is None:
        return uploaded("check", CheckRequest, "Fresh labelled rows to test it on", "They need the same score.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"The fresh rows: {draft.source.name}", width="content")
        st.button(":primary[Use other rows]", on_click=visit().remove, args=("check",), type="tertiary")
    return draft


def _fixed_on_upload(upload: Draft, sidebar: Workspace, threshold: float, settings: Settings) -> None:
    """Beside a file of the visitor's own, the threshold is taken to be on that file's score."""
    is_own = not (sidebar.draft.example or sidebar.missing)
    columns = replace(with_rule_columns(Columns(), sidebar.dataset.columns), count=None) if is_own else Columns()
    reading = Reading(columns=columns)
    fresh = Draft("check", upload.source, CheckRequest(reading=reading), reading, f"{upload.file_id} {columns}")
    draft = visit().answered(fresh)

    def read() -> Workspace:
        return Workspace(draft, dataset_of(draft.opened(), draft.reading.columns))

    found = visit().results.remember_latest("check", draft.token, lambda: attempt(read))
    if isinstance(found, Concern):
        question(draft, found)
    else:
        _fixed(found, threshold, settings)
    reading_fold(draft, found)


def _fixed(read: Workspace, threshold: float, settings: Settings, was_picked: bool = False) -> None:
    request = CheckRequest(threshold=threshold, epsilon=settings.epsilon, delta=settings.delta)
    if isinstance(check := attempt(lambda: check_fixed(request, read.dataset)), Concern):
        question(read.draft, check)
        return
    if was_picked or _is_chosen_by(read, settings, check):
        st.warning(wording.CHOSEN_HERE)
    reading_warnings(read.draft, read.dataset.concerns)
    _single(check, read)


def _verdict(check: AnyCheck, sentence: str, read: Workspace) -> None:
    """Draws the verdict, and names the rows that it is about."""
    dataset = read.dataset
    with st.container(key="verdict", gap="xsmall"):
        widgets.verdict_box(check.verdict, sentence)
        whose = "On the example" if read.draft.example else "On"
        st.text(f"{whose} {dataset.name}: {describe(dataset)}")


def _is_chosen_by(workspace: Workspace, settings: Settings, check: Check) -> bool:
    """Whether the same rows certify this threshold: by any method at this ε, or by this method at another."""
    dataset, counts = workspace.dataset, workspace.dataset.counts
    # Labels for answered rows only are all accepted by any threshold under their lowest score.
    if not check.accepted or counts.flip(check.threshold) < counts.scores.values[0]:
        return False
    settings = settings._replace(method=None) if dataset.sample.evidence else settings
    at_each_stop = partial(tradeoff_of, dataset, settings.delta, settings.method, SCALES["epsilon"].stops)
    at_other_targets = workspace.remember(("stops", settings.delta, settings.method), at_each_stop)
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
    reading_fold(draft, found, certificate)


def _targets(certificate: AnyCertificate, settings: Settings) -> dict[str, float]:
    """The sidebar's, if the visitor asks for them."""
    if "epsilon" not in certificate.settings:
        st.caption("Checked at the certificate's own targets and δ.")
        return {}
    epsilon = certificate.settings["epsilon"]
    if (epsilon, certificate.delta) == (settings.epsilon, settings.delta):
        return {}
    own = f"ε = {numbers.setting(epsilon)}, δ = {numbers.setting(certificate.delta)}"
    sidebar = f"ε = {numbers.setting(settings.epsilon)}, δ = {numbers.setting(settings.delta)}"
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
    _shown(check, read)


@singledispatch
def _shown(check: AnyCheck, read: Workspace) -> None:
    widgets.rows_table(_summarized(check, read).table)


@_shown.register
def _per_group(check: GroupCheck, read: Workspace) -> None:
    summary = _summarized(check, read)
    if check.groups:
        widgets.chart(groups_chart(check.groups, check.epsilon))
        widgets.rows_table(summary.table)


def _summarized(check: AnyCheck, read: Workspace) -> Summary:
    summary = summarize(check)
    _verdict(check, summary.sentence, read)
    widgets.notes([*(f"{name}: {text}" for name, text in summary.figures), *summary.notes])
    return summary


@_shown.register
def _single(check: Check, read: Workspace) -> None:
    _verdict(check, wording.verdict(check, is_headline=True), read)
    each = f"Each bound holds with {numbers.confidence(check.delta)} confidence; both together with 1 − 2δ."
    answered = evidence.answered(check.evidence, check.errors, check.accepted)
    covered = evidence.covered(check.evidence, check.accepted, check.rows) if check.evidence else wording.covered(check)
    widgets.figures(
        ("Coverage", numbers.percent(check.coverage), covered, None),
        (f"Observed {evidence.rate_name(check.evidence)}", numbers.percent(check.fdr), answered, None),
        ("Lower bound", numbers.percent_down(check.lower), "violated if above ε", each),
        ("Upper bound", numbers.percent_up(check.upper), "supported if at most ε", each),
    )
    widgets.notes(evidence.about_judge(check.evidence))
    widgets.chart(read.chart().check(check))
    if check.errors:
        st.markdown("#### The most confident wrong answers")
        wrong_rows_table(read, check.threshold, _ERRORS_SHOWN)
