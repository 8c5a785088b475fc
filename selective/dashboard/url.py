"""Links between pages, and values kept in the URL under names of our own."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from selective.dashboard.session import visit

T = TypeVar("T")

# Streamlit adds an entry to the browser's history for each value that Python writes to the URL.
_ONE_ENTRY_PER_PAGE = """<script id="history">
history.pushState = (state, title, url) => {
    const samePage = new URL(url, location).pathname === location.pathname;
    History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
};
</script>"""


def keep_history_to_pages() -> None:
    """Make Back return to the previous page, however many settings were changed on this one."""
    st.html(_ONE_ENTRY_PER_PAGE, unsafe_allow_javascript=True)


def link(path: str, label: str, **query: str) -> None:
    st.page_link(visit().pages[path], label=f":primary[{label} →]", query_params=query or None)


def button(path: str, label: str, **query: str) -> None:
    """A link that is a page's one next step."""
    if st.button(label, type="primary"):
        st.switch_page(visit().pages[path], query_params=query)


def read(name: str, parse: Callable[[str], T], default: T) -> T:
    try:
        return parse(st.query_params[name])
    except (KeyError, ValueError):
        return default


def write(name: str, value: object, default: object = None) -> None:
    """A default, or None, stays out of the URL."""
    if value is None or value == default:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != str(value):
        st.query_params[name] = str(value)


def remembered(name: str, parse: Callable[[str], T], default: T) -> T:
    """A page's own value: the link's, or else what it was when the visitor left the page."""
    value = read(name, parse, visit().page_values.get((visit().page, name), default))
    remember(name, value, default)
    return value


def remember(name: str, value: object, default: object) -> None:
    visit().page_values[visit().page, name] = value
    write(name, value, default)
