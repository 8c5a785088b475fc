"""Controls that the parts of the reading form share."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from selective.dashboard import session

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


def pairs(label: str, value: Mapping[str, str], key: str, form: str, about: str) -> Mapping[str, str] | TypedPairs:
    shown = "\n".join(f"{first} = {second}" for first, second in value.items())
    text = st.text_area(label, shown, key=key, placeholder=form, help=about, height=80)
    return value if text == shown else TypedPairs([line for line in text.splitlines() if line.strip()], form)
