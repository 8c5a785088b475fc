"""Questions and warnings, with a button for each remedy that the file's request can take."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from selective.core.concerns import UNLABELLED, Concern, Remedy
from selective.core.reading import GRADE_ROLES, OPTIONS, SINGLE_ROLES
from selective.dashboard import session, url, widgets
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.parts import answer_box
from selective.dashboard.session import action, visit
from selective.tables.cells import parse_classes
from selective.tables.source import Source
from selective.wording.numbers import plural

_MOST_BUTTONS = 3
# These have boxes of their own, outside the form.
_ON_THE_PAGE = frozenset({"audit_rate", "date_format", "label_delay", "time"})


def question(draft: Draft, concern: Concern) -> None:
    """A remedy that needs a value is for its box on the page, or for the form below."""
    files = len(draft.sources) + len(draft.reading.options.labels or ())
    with st.container(key=f"asking_{draft.slot}", gap="xsmall"):
        with st.container(key=f"asked_file_{draft.slot}", horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.badge("Question" if concern.remedies else "Not read", color="blue", icon=":material/help:")
            st.text(plural(files, "file") if files > 1 else draft.source.name, width="content")
        st.text(" ".join([concern.text, *_answers_on_the_page(draft, concern)]))
        remedy_buttons(draft, concern, f"{draft.slot}_question", has_form=True)
        if concern.kind == UNLABELLED:
            labels_box(draft)


def needs_the_form(draft: Draft, concern: Concern) -> bool:
    """Whether the form is the only way on, or the visitor has chosen an answer that needs it."""
    is_only_way = not (_has_other_ways(draft, concern) or _answers_on_the_page(draft, concern))
    return is_only_way or visit().form_wanted == draft.token


def _answers_on_the_page(draft: Draft, concern: Concern) -> list[str]:
    remedies = draft.request.usable(concern).remedies
    return [f"{remedy.title}." for remedy in remedies if _ON_THE_PAGE & set(remedy.left_open)]


def _has_other_ways(draft: Draft, concern: Concern) -> bool:
    remedies = draft.request.usable(concern).remedies
    return concern.kind == UNLABELLED or any(not remedy.left_open or _is_pairing(draft, remedy) for remedy in remedies)


def labels_box(draft: Draft) -> None:
    """Each file adds to those before it. Monitor lists its labels in its history."""
    if draft.slot == "monitor":
        return
    files = list(draft.reading.options.labels or ())

    def add(source: Source) -> None:
        visit().submit(draft.revised({"labels": (*files, source)}))
        files.append(source)

    for place, file in enumerate(files):
        others = tuple(each for each in files if each is not file)
        without = draft.revised({"labels": others} if others else {"labels": None, "on": None})
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Labels: {file.name}", width="content")
            st.button("Remove them", key=f"{draft.slot}_no_labels_{place}", on_click=action(visit().submit, without))
    about = "With an id that the rows have too. Rows without a label still count in the coverage."
    widgets.uploader("Labels in other files", f"labels_{draft.slot}", add, about, several=True)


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


def remedy_buttons(draft: Draft, concern: Concern, key: str, has_form: bool = False) -> None:
    """Each says its answer. With a form below, so does an answer that is given there."""
    remedies = list(draft.request.usable(concern).remedies)
    for remedy in remedies:
        if _is_pairing(draft, remedy) and draft.table:
            _pairs_form(draft, remedy.left_open[0], draft.table.names, key)
    meanings = [remedy for remedy in remedies if len(_only(remedy, "grades")) == 1]
    if len(meanings) > 2:
        _grades_form(draft, list(dict.fromkeys(grade for each in meanings for grade in each.changes["grades"])), key)
        remedies = [remedy for remedy in remedies if remedy not in meanings]
    complete = [remedy for remedy in remedies if not remedy.left_open]
    kept = [remedy for remedy in complete if len(_only(remedy, "where")) == 1]
    values = _values_to_keep(draft, kept)
    titles = _answers_in_the_form(remedies) if has_form and _has_other_ways(draft, concern) else []
    # An assumption is the last resort, so it comes after those. They stay once pressed, or a double click would hit it.
    assumptions = [remedy for remedy in complete if "assume" in remedy.changes]
    names = (f"{key}_{index}_{draft.token}" for index in itertools.count())

    def button(title: str, act: Callable[[], None]) -> None:
        st.button(widgets.button_label(title), key=next(names), on_click=act, wrap=True)

    with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
        for remedy in complete:
            if remedy not in assumptions and not (values and remedy in kept):
                button(remedy.title, action(_follow, draft, remedy))
        if values:
            _values_list(draft, next(iter(kept[0].changes["where"])), values)
        for title in titles:
            button(f"{title}…", action(visit().want_form, draft.token))
        for remedy in assumptions:
            button(remedy.title, action(_follow, draft, remedy))


def _answers_in_the_form(remedies: list[Remedy]) -> list[str]:
    """Their titles. Many that each want a column are one answer."""
    in_form = OPTIONS.keys() - {"labels"}
    found = [remedy for remedy in remedies if remedy.left_open and in_form >= set(remedy.left_open)]
    if len(found) > 2 and all(set(remedy.left_open) <= set(SINGLE_ROLES) for remedy in found):
        return ["Name the column"]
    return [remedy.title for remedy in found]


def _follow(draft: Draft, remedy: Remedy) -> None:
    visit().submit(draft.revised(remedy.changes))


def _only(remedy: Remedy, keyword: str) -> dict[str, object]:
    """The pairs that a remedy gives for that keyword, if it does nothing else."""
    return remedy.changes[keyword] if remedy.changes.keys() == {keyword} and not remedy.left_open else {}


def _is_pairing(draft: Draft, remedy: Remedy) -> bool:
    return remedy.left_open in (["predictions"], ["outcomes"]) and bool(draft.scores)


def _values_to_keep(draft: Draft, remedies: list[Remedy]) -> list[str]:
    """Remedies that each keep one value of a column name only the first few. If there are many, these are all."""
    columns = {column for remedy in remedies for column in remedy.changes["where"]}
    table = draft.table
    if len(remedies) < 2 or len(columns) > 1 or table is None or not columns <= set(table.names):
        return []
    (column,) = columns
    values = visit().results.remember((draft.token, column), lambda: parse_classes(table.cells[column]).present())
    return sorted(values) if len(values) > _MOST_BUTTONS else []


def _values_list(draft: Draft, column: str, values: list[str]) -> None:
    looks: dict[str, Any] = {"placeholder": f"Keep only one of the {len(values):,}", "label_visibility": "collapsed"}
    answer_box(draft, "Keep only", values, None, lambda value: {"where": {column: value}}, width=260, **looks)


def _pairs_form(draft: Draft, keyword: str, columns: list[str], key: str) -> None:
    scores = tuple(draft.scores or ())

    def pair(chosen: list[str | None]) -> None:
        if all(chosen):
            withdrawn = dict.fromkeys(GRADE_ROLES if keyword == "outcomes" else ["prediction"])
            visit().submit(draft.revised({"candidates": scores, keyword: tuple(chosen), **withdrawn}))

    starts = [f"{score[:60]!r} goes with" for score in scores]
    _choice_for_each(starts, "Its own column", columns, keyword, f"{key}_{keyword}_{draft.token}", pair)


def _grades_form(draft: Draft, grades: list[str], key: str) -> None:
    def define(chosen: list[str | None]) -> None:
        meanings = {grade: word == "correct" for grade, word in zip(grades, chosen, strict=True) if word}
        visit().submit(draft.revised({"grades": meanings or draft.reading.columns.grades}))

    starts = [f"{repr(grade[:60]) if grade else 'A blank'} means" for grade in grades]
    _choice_for_each(starts, "It means", ["wrong", "correct"], "meanings", f"{key}_grades_{draft.token}", define)


def _choice_for_each(
    starts: list[str], label: str, options: list[str], noun: str, key: str, use: Callable[[list[str | None]], None]
) -> None:
    """Sentences to complete, all at once. With a button for each, a double click would also answer the next."""
    boxes = [f"{key}_{index}" for index in range(len(starts))]
    with st.form(key, border=False):
        for start, box in zip(starts, boxes, strict=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(start, width=220)
                st.selectbox(label, options, None, key=box, label_visibility="collapsed", width=220)
        submit = action(lambda: use(list(map(session.widget, boxes))))
        st.form_submit_button(f"Use these {noun}", on_click=submit, type="primary")


def open_topics(draft: Draft, concern: Concern) -> list[str]:
    """The parts of the form where the visitor can supply what a remedy leaves open."""
    remedies = draft.request.usable(concern).remedies
    return [OPTIONS[name].topic for remedy in remedies for name in remedy.left_open if name in OPTIONS]
