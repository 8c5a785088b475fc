"""Controls that the parts of the reading form share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from selective.core.conditions import as_typed, parse_conditions
from selective.core.reading import parse_pairs
from selective.dashboard import session
from selective.dashboard.drafts import Draft
from selective.inputs.grades import is_right

AUTOMATIC = "Automatic"


def choice(label: str, options: Sequence[Any], value: Any, key: str, placeholder: str = AUTOMATIC, **extra: Any) -> Any:
    """A box that can be cleared, which leaves the choice to the reader of the file."""
    if session.widget(key, ...) is ...:
        session.set_widget(key, value if value in options else None)
    return st.selectbox(label, options, index=None, key=key, placeholder=placeholder, **extra)


def section(title: str, name: str, key: str, expanded: bool) -> DeltaGenerator:
    return st.container(key=f"{key}section_{name}").expander(title, expanded=expanded)


class TypedPairs(NamedTuple):
    """Parsed on submitting, so that a slip is reported once and the text stays."""

    lines: list[str]
    form: str

    def parsed(self, name: str) -> dict[str, Any]:
        if name == "where":
            return parse_conditions(self.lines, self.form)
        meaning = (lambda word: is_right(word, False, {})) if name == "grades" else None
        return parse_pairs(self.lines, self.form, meaning)


def pairs(label: str, value: Mapping[str, Any], key: str, form: str, about: str) -> Mapping[str, Any] | TypedPairs:
    words = {True: "correct", False: "wrong"}
    shown = "\n".join(as_typed(first, words.get(second, second), " ") for first, second in value.items())
    text = st.text_area(label, shown, key=key, placeholder=form, help=about, height=80)
    return value if text == shown else TypedPairs([line for line in text.splitlines() if line.strip()], form)


def answer_box(
    draft: Draft,
    label: str,
    options: Sequence[Any],
    value: Any,
    changes: Callable[[Any], Mapping[str, Any]],
    **extra: Any,
) -> None:
    """A choice outside the form, whose `changes` are made to the draft at once."""
    key = f"{label}_{draft.token}"
    answer = session.action(lambda: session.visit().submit(draft.revised(changes(session.widget(key)))))
    choice(label, options, value, key, on_change=answer, **extra)
