"""The boxes that say which of a new file's columns are the ones that a certificate reads."""

from typing import Any

import streamlit as st

from selective.core.errors import InputError
from selective.export.kinds import AnyCertificate
from selective.export.saved_rule import rule_of
from selective.inputs.columns import Columns
from selective.inputs.names import VOCABULARY
from selective.tables.reading import read_batches
from selective.tables.source import FileOptions, Source

_LABELS = {"score": "Score column", "prediction": "Predicted class", "group": "Group"}


class Renaming:
    """Its choices can be read before its boxes are drawn, so that they open when the file does not fit."""

    def __init__(self, certificate: AnyCertificate, token: str) -> None:
        saved = rule_of(certificate).columns
        self._key = f"renamed_{token}_{hash(certificate)}_"
        self._single = [role for role in _LABELS if getattr(saved, role) or (role == "group" and saved.grouped)]
        self._several = ["logits" if saved.logits else "probabilities"] * bool(saved.per_class)

    @property
    def given(self) -> Columns:
        chosen: dict[str, Any] = {role: st.session_state.get(self._key + role) for role in self._single}
        chosen |= {role: tuple(st.session_state.get(self._key + role, ())) for role in self._several}
        return Columns(**chosen)

    def show(self, names: list[str], expanded: bool) -> None:
        with st.expander("If this file's columns have other names", expanded=expanded):
            for role in self._several:
                st.multiselect("Class columns", names, key=self._key + role, placeholder="As in the certificate")
            for role in self._single:
                st.selectbox(_LABELS[role], names, None, key=self._key + role, placeholder="As in the certificate")


def column_names(source: Source, options: FileOptions) -> list[str]:
    try:
        return next((batch.names for batch in read_batches(source, options, VOCABULARY)), [])
    except InputError:
        return []
