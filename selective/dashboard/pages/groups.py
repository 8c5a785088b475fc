"""Groups: who bears the errors at the overall threshold, and a threshold for each group."""

import math

import streamlit as st

from selective.charts.groups import MOST_DRAWN, groups_chart
from selective.core.certificate import Certificate
from selective.core.concerns import Concern
from selective.core.results import summarize
from selective.dashboard import session, tables, url, widgets
from selective.dashboard.card import use_button
from selective.dashboard.concerns import reading_warnings
from selective.dashboard.session import visit
from selective.dashboard.slider import typed_number
from selective.dashboard.workspace import Workspace, attempt
from selective.inputs.dataset import Dataset
from selective.jobs.certify import certify_per_group
from selective.jobs.groups import describe_dataset
from selective.jobs.request import Settings
from selective.wording import certificates, checks, evidence, numbers
from selective.wording.certificates import score_in_words

# No column can have this name, since names have no outer spaces.
_PREDICTED = " (predicted class)"
_VIEWS = {"overall": "At the overall threshold", "each": "One threshold per group"}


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
        column = st.selectbox("Group by", options, key=key, width=320, persist_state="session")
        view = widgets.view_control("view", _VIEWS, "overall")
    dataset = workspace.grouped(None if column == _PREDICTED else column)
    if isinstance(dataset, Concern):
        widgets.problem("This column cannot form groups.", dataset.text)
    elif view == "each":
        _certified(workspace, dataset, settings)
    else:
        _described(workspace, dataset, settings)


def _described(workspace: Workspace, dataset: Dataset, settings: Settings) -> None:
    certificate, counts = workspace.certified(settings).certificate, workspace.dataset.counts
    if (threshold := _other_threshold(dataset)) is not None:
        place = f"At τ = {numbers.exact(threshold)},"
    elif certificate.threshold is None:
        threshold = counts.flip(float(counts.scores.values[0]))
        place = "No overall threshold is certified. With every row answered,"
    else:
        threshold = certificate.threshold
        place = f"At τ = {numbers.short_threshold(certificate.threshold, counts)},"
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
    tables.show(tables.check_rows(described))


def _other_threshold(dataset: Dataset) -> float | None:
    """One that the visitor typed, or the kept certificate's if they ask for it."""
    kept = visit().kept
    certificate = kept.certificate if kept and isinstance(kept.certificate, Certificate) else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input(
            "Describe another τ", key="threshold", placeholder="The certified one", bind="query-params", width=200
        )
        # A threshold means nothing on another score.
        if (
            certificate
            and certificate.provenance
            and score_in_words(certificate.provenance.columns) == score_in_words(dataset.columns)
        ):
            st.button(
                "Take the kept certificate's",
                on_click=session.set_widget,
                args=("threshold", repr(certificate.threshold)),
            )
    if math.isfinite(threshold := typed_number(text)):
        return threshold
    if text.strip():
        st.error("Type the threshold as a plain number, such as 0.9.")
    return None


def _certified(workspace: Workspace, dataset: Dataset, settings: Settings) -> None:
    with st.spinner("Certifying each group…"):
        certified = workspace.remember_latest("each", (dataset, settings), lambda: certify_per_group(dataset, settings))
    certificate = certified.certificate
    st.subheader(str(certificate), anchor=False)
    st.caption(
        f"Each group gets δ/{len(certificate.groups) * dataset.shares:,}, so the claims hold together. A group without "
        f"a threshold always abstains. Coverage in all: {numbers.percent(certificate.coverage)}. Choose the column "
        "before looking."
    )
    use_button(certified, workspace.draft)
    widgets.notes(summarize(certificate).notes)
    tables.show(tables.part_rows(certificate.groups, "Group", certificates.coverage_heading(certificate)))
