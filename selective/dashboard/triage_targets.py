"""The sliders of the Triage page, whose values are kept in the URL."""

import streamlit as st

from selective.core.triage.certificate import TARGETS
from selective.core.triage.counts import ClaimName
from selective.dashboard import links
from selective.wording import numbers
from selective.wording.triage import CLAIMS, SYMBOLS

# A target of 1 limits nothing, so it stands for off, at the loose end of each slider.
_OFF = 1.0
_STOPS = [0.001, 0.002, 0.003, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]
_SMALLEST = 1e-12
_DEFAULTS: dict[ClaimName, float] = {"negative": _OFF, "missed": 0.1, "positive": 0.2}
_ABOUT: dict[ClaimName, str] = {
    "negative": "The largest share of positives that you accept among the rows called negative.",
    "missed": "The largest share of all positives that may be called negative. Use this one for a rare class.",
    "positive": "The largest share of negatives that you accept among the rows called positive.",
}


def target_sliders() -> dict[ClaimName, float]:
    """The targets that are on."""
    values = {}
    for column, claim in zip(
        st.columns(len(_DEFAULTS), gap="medium", vertical_alignment="bottom"), _DEFAULTS, strict=True
    ):
        with column:
            values[claim] = _slider(claim)
    return {claim: values[claim] for claim in TARGETS if values[claim] != _OFF}


def _slider(claim: ClaimName) -> float:
    name, default, state = TARGETS[claim], _DEFAULTS[claim], st.session_state
    if f"{name}_start" not in state:
        asked = links.from_url(name, lambda text: _OFF if text == "off" else float(text), default)
        state[f"{name}_start"] = asked if _SMALLEST <= asked <= _OFF else default
    start = state[f"{name}_start"]
    value = st.select_slider(
        f"{CLAIMS[claim]}, {SYMBOLS[claim]}",
        sorted({*_STOPS, start, _OFF}),
        start,
        format_func=lambda stop: "off" if stop == _OFF else numbers.setting(stop),
        key=f"{name}_target",
        help=_ABOUT[claim],
        persist_state="session",
    )
    links.to_url(name, "off" if value == _OFF != default else value, default)
    return value
