"""ε, δ and the method: set in the sidebar, shown in the URL. They belong to the visit, so Back leaves them alone."""

from functools import partial
from typing import Any

import streamlit as st

from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON
from selective.core.methods import DEFAULT_METHOD, METHODS
from selective.dashboard import session, url
from selective.dashboard.session import visit
from selective.dashboard.slider import shares, slider
from selective.jobs.request import Settings

EPSILON_STOPS = [0.001, 0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08]
EPSILON_STOPS += [0.09, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]
_DELTA_STOPS = [0.0001, 0.0005, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5]
_SCALES = {"epsilon": shares(EPSILON_STOPS, 0.999), "delta": shares(_DELTA_STOPS, 0.5)}
_WHEN_TO_PICK = {
    "sgr": "the usual, for thousands of rows",
    "scan": "the simplest to explain",
    "uniform": "for few rows, or a tiny δ",
    "walk": "for weights, clusters or a judge",
}


def settings_from_url() -> Settings:
    method = url.read("method", str, DEFAULT_METHOD)
    return Settings(
        url.read("epsilon", _SCALES["epsilon"].read, DEFAULT_EPSILON),
        url.read("delta", _SCALES["delta"].read, DEFAULT_DELTA),
        method if method in METHODS else DEFAULT_METHOD,
    )


def settings_panel(only_method: str | None) -> Settings:
    """Returns the settings in force. `only_method` is the one method that the data allows."""
    about = "The largest share of wrong answers you accept."
    _probability("epsilon", "Most wrong answers allowed (ε)", about, DEFAULT_EPSILON)
    about = "How often an unlucky sample may give a false certificate. 5% means 95% confidence."
    _probability("delta", "Chance that the promise fails (δ)", about, DEFAULT_DELTA)
    _method(only_method)
    url.keep_history_to_pages()
    settings = visit().settings
    return settings._replace(method=only_method or settings.method)


def _probability(name: str, label: str, about: str, default: float) -> None:
    value = getattr(visit().settings, name)
    slider(name, label, _SCALES[name], value, partial(_change, name), about)
    url.write(name, value, default)


def _change(name: str, value: Any) -> None:
    visit().settings = visit().settings._replace(**{name: value})


def _method(only: str | None) -> None:
    chosen = visit().settings.method
    # A link must give the method in force, since it may be opened without the file that forced it.
    url.write("method", only or chosen, DEFAULT_METHOD)
    if only:
        about = f"{METHODS[only].promise} The other methods need independent rows, right or wrong by true labels."
        st.radio("Method", [only], key="only_method", help=about, captions=["The only method for this kind of sample."])
        return
    st.radio(
        "Method",
        list(METHODS),
        list(METHODS).index(chosen or DEFAULT_METHOD),
        format_func=lambda name: f"{name} :small[:gray[{_WHEN_TO_PICK[name]}]]",
        key="method",
        help="\n\n".join(f"**{name}**: {method.promise}" for name, method in METHODS.items()),
        on_change=lambda: _change("method", session.widget("method")),
    )
