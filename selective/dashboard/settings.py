"""ε, δ and the method: set in the sidebar, shown in the URL. They belong to the visit, so Back leaves them alone."""

from typing import Any

import streamlit as st

from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON
from selective.core.methods import DEFAULT_METHOD, METHODS
from selective.dashboard import session, url
from selective.dashboard.session import visit
from selective.jobs.request import Settings

_EPSILON_STOPS = [0.001, 0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08]
_EPSILON_STOPS += [0.09, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]
_DELTA_STOPS = [0.0001, 0.0005, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5]
_SMALLEST = 1e-12
_LARGEST = {"epsilon": 0.999, "delta": 0.5}
_BOX_WIDTH = 84


def settings_from_url() -> Settings:
    def probability(name: str, default: float) -> float:
        asked = url.read(name, float, default)
        return asked if _SMALLEST <= asked <= _LARGEST[name] else default

    method = url.read("method", str, DEFAULT_METHOD)
    return Settings(
        probability("epsilon", DEFAULT_EPSILON),
        probability("delta", DEFAULT_DELTA),
        method if method in METHODS else DEFAULT_METHOD,
    )


def settings_panel(only_method: str | None) -> Settings:
    """Returns the settings in force. `only_method` is the one method that the data allows."""
    about = "The largest share of wrong answers you accept."
    _probability("epsilon", "Target FDR ε", about, DEFAULT_EPSILON, _EPSILON_STOPS)
    about = "How often an unlucky sample may give a false certificate. 0.05 means 95% confidence."
    _probability("delta", "Failure probability δ", about, DEFAULT_DELTA, _DELTA_STOPS)
    _method(only_method)
    url.keep_history_to_pages()
    settings = visit().settings
    return settings._replace(method=only_method or settings.method)


def _change(name: str, value: Any) -> None:
    visit().settings = visit().settings._replace(**{name: value})


def _method(only: str | None) -> None:
    chosen = visit().settings.method
    url.write("method", chosen, DEFAULT_METHOD)
    if only:
        about = f"{METHODS[only].promise} The other methods need independent rows, right or wrong by true labels."
        st.radio("Method", [only], key="only_method", help=about, captions=["The only method for this kind of sample."])
        return
    st.radio(
        "Method",
        list(METHODS),
        list(METHODS).index(chosen or DEFAULT_METHOD),
        key="method",
        horizontal=True,
        help="\n\n".join(f"**{name}**: {method.promise}" for name, method in METHODS.items()),
        on_change=lambda: _change("method", session.widget("method")),
    )


def _probability(name: str, label: str, about: str, default: float, stops: list[float]) -> None:
    """A slider over round values, and a box for any other."""
    value: float = getattr(visit().settings, name)

    def take(key: str, other: str) -> None:
        # An emptied box returns to `value`.
        _change(name, session.widget(key) or value)
        # Were the other only set, a quick next click would still carry its old value, and pass for a change back.
        visit().renew(f"{name}_{other}")

    slider, box = visit().key(f"{name}_slider"), visit().key(f"{name}_box")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        options = sorted({*stops, value})
        st.select_slider(label, options, value, key=slider, help=about, on_change=take, args=(slider, "box"))
        st.number_input(
            f"Exact {label[-1]}",
            _SMALLEST,
            _LARGEST[name],
            value,
            step=0.001,
            format="%g",
            key=box,
            on_change=take,
            args=(box, "slider"),
            label_visibility="collapsed",
            width=_BOX_WIDTH,
        )
    url.write(name, value, default)
