"""An uploader that hands over its file and lets go of it, since a held file slows every rerun."""

from collections.abc import Callable

import streamlit as st

from selective.dashboard import internals
from selective.tables.source import Source


def uploader(label: str, name: str, receive: Callable[[Source], object], about: str | None = None) -> None:
    generation = st.session_state.setdefault(f"{name}_uploads", 0)
    key = f"{name}_upload_{generation}"

    def hand_over() -> None:
        if (file := st.session_state.get(key)) is None:
            return
        receive(Source(file.name, file.getvalue()))
        st.session_state[f"{name}_uploads"] = generation + 1
        internals.forget_upload(file)

    st.file_uploader(label, key=key, help=about, on_change=hand_over)
