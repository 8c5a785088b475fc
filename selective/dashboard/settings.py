"""ε, δ and the method: set in the sidebar, shown in the URL. They belong to the visit, so Back leaves them alone."""

from collections.abc import Collection
from functools import partial
from typing import Any

import streamlit as st

from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON
from selective.core.methods import DEFAULT_METHOD, METHODS
from selective.dashboard import session, url
from selective.dashboard.session import visit
from selective.dashboard.slider import shares, slider
from selective.jobs.request import Settings

_EPSILON_STOPS = [0.001, 0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08]
_EPSILON_STOPS += [0.09, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]
_DELTA_STOPS = [0.0001, 0.0005, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5]
SCALES = {"epsilon": shares(_EPSILON_STOPS, 0.999), "delta": shares(_DELTA_STOPS, 0.5)}
_DEFAULTS = Settings(DEFAULT_EPSILON, DEFAULT_DELTA, DEFAULT_METHOD)
_LABELS = {"epsilon": "Most wrong answers (ε)", "delta": "Chance of failure (δ)"}
_ABOUT = {
    "epsilon": "The largest share of wrong answers you accept.",
    "delta": "How often an unlucky sample may give a false certificate. 5% means 95% confidence.",
}
_WHEN_TO_PICK = {
    "sgr": "The usual, for thousands of rows",
    "scan": "The simplest to explain",
    "uniform": "For few rows, or a tiny δ",
    "walk": "For weights, clusters or a judge",
}


def settings_from_url(only_method: str | None) -> Settings:
    """A method that the link's example forces is no choice, and does not outlast that example."""
    method = url.read("method", str, DEFAULT_METHOD)
    return Settings(
        url.read("epsilon", SCALES["epsilon"].read, DEFAULT_EPSILON),
        url.read("delta", SCALES["delta"].read, DEFAULT_DELTA),
        method if method in METHODS and method != only_method else DEFAULT_METHOD,
    )


def settings_panel(shown: Collection[str], only_method: str | None) -> Settings:
    """Draws the controls in `shown`, and returns every setting. `only_method` is the one that the data allows."""
    # A forced method stays out of the link, where it would be taken for the visitor's own.
    for name, value, default in zip(Settings._fields, visit().settings, _DEFAULTS, strict=True):
        url.write(name, value, default)
    settings = visit().settings._replace(method=only_method or visit().settings.method)
    url.keep_history_to_pages()
    for name, scale in SCALES.items():
        if name in shown:
            slider(name, _LABELS[name], scale, getattr(settings, name), partial(change_setting, name), _ABOUT[name])
    if "method" in shown:
        _method(settings.method or DEFAULT_METHOD, is_forced=only_method is not None)
    return settings


def change_setting(name: str, value: Any) -> None:
    visit().settings = visit().settings._replace(**{name: value})


def _method(method: str, is_forced: bool) -> None:
    with st.expander(f"Method: **{method}**", key="method_fold"):
        if is_forced:
            st.caption("The only method for this kind of sample. The others need plain, independent rows.")
            return
        session.set_widget("method", method)
        st.radio(
            "Method",
            list(METHODS),
            captions=[_WHEN_TO_PICK[name] for name in METHODS],
            key="method",
            label_visibility="collapsed",
            on_change=lambda: change_setting("method", session.widget("method")),
        )
        url.link("compare", "Compare the methods", view="methods")
