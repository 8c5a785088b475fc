"""Questions and warnings, with a button for each remedy that the file's request can take."""

from collections.abc import Sequence

import streamlit as st

from selective.core.concerns import UNLABELLED, Concern, Remedy
from selective.core.reading import GRADE_ROLES, OPTIONS
from selective.dashboard import session, url, widgets
from selective.dashboard.drafts import Draft
from selective.dashboard.session import action, visit
from selective.tables.source import Source


def question(draft: Draft, concern: Concern, title: str) -> None:
    """A remedy that needs a value is for the form, which goes below."""
    widgets.problem(title, draft.source.name, concern.text)
    with st.container(gap="xsmall"):
        remedy_buttons(draft, concern, f"{draft.slot}_question")
    if concern.kind == UNLABELLED:
        labels_box(draft)


def labels_box(draft: Draft) -> None:
    def join(labels: Source | None) -> None:
        visit().submit(draft.revised({"labels": labels, "on": None}))

    if labels := draft.reading.options.labels:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"The labels are in {labels.name}.", width="content")
            st.button("Remove them", key=f"{draft.slot}_no_labels", on_click=action(join, None))
    about = "With an id that the rows have too. Rows without a label still count in the coverage."
    widgets.uploader("Labels in another file", f"labels_{draft.slot}", join, about)


def reading_warnings(draft: Draft, concerns: Sequence[Concern], title: str = "Check how the file was read.") -> None:
    if not concerns:
        return
    with st.container(border=True, gap="xsmall"):
        st.markdown(f":orange[**{title}**]")
        for index, concern in enumerate(concerns):
            st.text(concern.text)
            with st.container(horizontal=True, vertical_alignment="center"):
                remedy_buttons(draft, concern, f"{draft.slot}_warning_{index}")
                # Any other file has its form on the page that it was given to.
                if draft.slot == "data" and (topics := open_topics(draft, concern)):
                    url.link("data", "Say so on the Data page", section=topics[0])


def remedy_buttons(draft: Draft, concern: Concern, key: str) -> None:
    def follow(remedy: Remedy) -> None:
        visit().submit(draft.revised(remedy.changes))

    for remedy in concern.remedies:
        if remedy.left_open in (["predictions"], ["outcomes"]) and draft.scores and draft.table:
            _pairs_form(draft, remedy.left_open[0], draft.table.names, key)
    complete = [remedy for remedy in draft.request.usable(concern).remedies if not remedy.left_open]
    meanings = [
        remedy for remedy in complete if remedy.changes.keys() == {"grades"} and len(remedy.changes["grades"]) == 1
    ]
    if len(meanings) > 2:
        _grades_form(
            draft, list(dict.fromkeys(grade for remedy in meanings for grade in remedy.changes["grades"])), key
        )
        complete = [remedy for remedy in complete if remedy not in meanings]
    for index, remedy in enumerate(complete):
        # A button's label is Markdown, so the title stands beside it.
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
            st.button("Choose", key=f"{key}_{index}_{draft.token}", on_click=action(follow, remedy))
            st.text(remedy.title)


def _pairs_form(draft: Draft, keyword: str, columns: list[str], key: str) -> None:
    keys = {score: f"{key}_{keyword}_{index}_{draft.token}" for index, score in enumerate(draft.scores or ())}

    def pair() -> None:
        if all(chosen := tuple(map(session.widget, keys.values()))):
            withdrawn = dict.fromkeys(GRADE_ROLES if keyword == "outcomes" else ["prediction"])
            visit().submit(draft.revised({"candidates": tuple(keys), keyword: chosen, **withdrawn}))

    with st.form(f"{key}_{keyword}_{draft.token}", border=False):
        for score, box in keys.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{score[:60]!r} goes with", width=220)
                st.selectbox("Its own column", columns, None, key=box, label_visibility="collapsed", width=220)
        st.form_submit_button(f"Use these {keyword}", on_click=action(pair), type="primary")


def _grades_form(draft: Draft, grades: list[str], key: str) -> None:
    """All at once. With a button for each, a double click would also answer for the next grade."""
    keys = {grade: f"{key}_grade_{index}_{draft.token}" for index, grade in enumerate(grades)}

    def define() -> None:
        chosen = {grade: session.widget(box) for grade, box in keys.items()}
        visit().submit(
            draft.revised(
                {
                    "grades": {grade: word == "correct" for grade, word in chosen.items() if word}
                    or draft.reading.columns.grades
                }
            )
        )

    with st.form(f"{key}_grades_{draft.token}", border=False):
        for grade, box in keys.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{repr(grade[:60]) if grade else 'A blank'} means", width=220)
                st.selectbox("It means", ["wrong", "correct"], None, key=box, label_visibility="collapsed", width=180)
        st.form_submit_button("Use these meanings", on_click=action(define), type="primary")


def open_topics(draft: Draft, concern: Concern) -> list[str]:
    """The parts of the form where the visitor can supply what a remedy leaves open."""
    remedies = draft.request.usable(concern).remedies
    return [OPTIONS[name].topic for remedy in remedies for name in remedy.left_open if name in OPTIONS]
