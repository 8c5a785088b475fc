"""Groups: who bears the errors at the overall threshold, and a threshold for each group."""

from functools import partial

import streamlit as st

from selective.charts.groups import MOST_DRAWN, groups_chart
from selective.core.certificate import Certificate
from selective.core.concerns import Concern
from selective.core.groups import MOST_ADVISED, GroupCertificate, with_advice
from selective.core.kinds import PROMISE_KINDS, AnyFdrCertificate, Promise, kind_for
from selective.core.overall import OverallCertificate
from selective.core.results import summarize
from selective.dashboard import session, url, widgets
from selective.dashboard.card import use_button
from selective.dashboard.concerns import reading_warnings
from selective.dashboard.session import visit
from selective.dashboard.workspace import Workspace, attempt
from selective.inputs.dataset import Dataset
from selective.jobs.certify import Certified, certify_dataset
from selective.jobs.groups import describe_dataset
from selective.jobs.request import Settings
from selective.wording import checks, evidence, numbers, overall, refusals
from selective.wording.certificates import score_in_words

# No column can have this name, since names have no outer spaces.
_PREDICTED = " (predicted class)"
_VIEWS = {"overall": "At the overall threshold", "each": "A threshold for each group"}
_PROMISES = {"each": "A promise for each group", "overall": "One promise over all groups"}
_Choice = Certified[GroupCertificate | OverallCertificate] | Concern


def show(workspace: Workspace, settings: Settings) -> None:
    st.header(f"Is the {evidence.rate_name(workspace.dataset.sample.evidence)} low in every group?", anchor=False)
    reading_warnings(workspace.draft, workspace.dataset.concerns)
    options = list(workspace.dataset.group_columns)
    if workspace.dataset.labelled.predictions is not None:
        options.append(_PREDICTED)
    if not options:
        st.info("This file has no predictions and no column that forms groups. Add one, such as a region or a source.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"group_{workspace.draft.file_id}"
        if (linked := url.read("group", str, "")) in options:
            session.set_widget(key, linked)
        # A column's name is the visitor's data, and stays out of the links that they share.
        url.write("group", None)
        column = st.selectbox("Group by", options, key=key, width=220, persist_state="session")
        view = widgets.view_control("view", _VIEWS, "overall")
        threshold = _other_threshold(workspace.dataset) if view == "overall" else None
    dataset = workspace.grouped(None if column == _PREDICTED else column)
    if isinstance(dataset, Concern):
        widgets.problem("This column cannot form groups.", dataset.text)
    elif view == "each":
        _certified(workspace, dataset, settings)
    else:
        _described(workspace, dataset, settings, threshold)


def _described(workspace: Workspace, dataset: Dataset, settings: Settings, threshold: float | None) -> None:
    certificate, counts = workspace.certified(settings).certificate, workspace.dataset.counts
    if threshold is not None:
        place = f"At τ = {numbers.for_headline(numbers.exact(threshold))},"
    elif certificate.threshold is None:
        threshold = counts.flip(float(counts.scores.values[0]))
        place = "No overall threshold is certified. With every row answered,"
    else:
        threshold = certificate.threshold
        place = f"At τ = {numbers.for_headline(numbers.short_threshold(threshold, counts))},"
    if isinstance(found := attempt(lambda: describe_dataset(dataset, threshold, settings)), Concern):
        st.error(found.text)
        return
    described = found.groups
    st.subheader(f"{place} {checks.groups_above(described)}", anchor=False)
    widgets.notes(checks.clearly_above(described))
    st.caption(
        checks.DESCRIPTIVE + (f" The chart shows the worst {MOST_DRAWN}." if len(described) > MOST_DRAWN else "")
    )
    widgets.chart(groups_chart(described, settings.epsilon))
    widgets.rows_table(checks.group_rows(described))


def _other_threshold(dataset: Dataset) -> float | None:
    """One that the visitor typed, or the kept certificate's if they ask for it."""
    kept = visit().kept
    certificate = kept.certificate if kept and isinstance(kept.certificate, Certificate) else None
    threshold = widgets.threshold_box("Describe another τ", "The certified one", 170)
    source = certificate and certificate.provenance
    # A threshold means nothing on another score.
    if certificate and source and score_in_words(source.columns) == score_in_words(dataset.columns):
        st.button(
            "Take the kept certificate's", on_click=url.remember, args=("threshold", repr(certificate.threshold), "")
        )
    return threshold


def _certified(workspace: Workspace, dataset: Dataset, settings: Settings) -> None:
    def certify(promise: Promise) -> _Choice:
        job = partial(certify_dataset, kind_for(promise), dataset, settings)
        return workspace.remember_latest(promise, (dataset, settings), lambda: attempt(job))

    with st.spinner("Certifying the groups…"):
        found: dict[str, _Choice] = {promise: certify(promise) for promise in PROMISE_KINDS}
    _side_by_side([workspace.certified(settings), *found.values()], settings)
    certified = found[widgets.view_control("promise", _PROMISES, "each")]
    if isinstance(certified, Concern):
        st.info(certified.text)
        return
    certificate, summary = certified.certificate, summarize(certified.certificate)
    st.subheader(summary.sentence, anchor=False)
    use_button(certified, workspace.draft)
    if summary.table:
        widgets.rows_table(summary.table)
    if not isinstance(certificate, GroupCertificate):
        st.caption(f"{dict(summary.figures)['Split']}. The promise lapses if the mix of groups changes.")
    else:
        st.caption(
            f"Each group gets δ/{certificate.shared_delta.claims:,}, so the claims hold together. A group without "
            "a threshold always abstains."
        )
        _advice_box(certificate, certified.dataset)
    widgets.notes(summary.notes)


def _side_by_side(choices: list[Certified[AnyFdrCertificate] | Concern], settings: Settings) -> None:
    limit = f"At most {numbers.setting(settings.epsilon)} wrong"
    promises = {
        "One threshold": f"{limit} over all answers. Any one group may be above that.",
        _PROMISES["each"]: f"{limit} in every group that answers, each at its own threshold.",
        _PROMISES["overall"]: f"{limit} over all answers, with a threshold for each group. Any one may be above that.",
    }
    for column, (title, promise), choice in zip(st.columns(3, border=True), promises.items(), choices, strict=True):
        answers = "not possible" if isinstance(choice, Concern) else numbers.percent(choice.certificate.coverage)
        column.metric(
            title, answers, delta_description=None if isinstance(choice, Concern) else "of the rows are answered"
        )
        column.caption(promise)
    st.caption(f"{overall.PICKING} That goes for the column too.")


def _advice_box(certificate: GroupCertificate, dataset: Dataset) -> None:
    """Of many refused groups, only the largest come with a size and a target to try."""
    parts = certificate.groups
    bare = [name for name, part in parts.items() if part.reason and not (part.rows_needed or part.suggested_epsilon)]
    if len(parts) > MOST_ADVISED and bare:
        name = st.selectbox("What would it take for", bare, None, placeholder="Choose a refused group", width=320)
        if name is not None:
            st.text(refusals.with_next_step(with_advice(parts[name], dataset.groups[name])))
