"""Explore at every stop of ε, worked out after the first paint and kept in the browser. frames.js shows them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import streamlit as st

from selective.charts.drawing import Drawing
from selective.charts.frames import STOP_INPUT, stacked_frames
from selective.dashboard import session
from selective.dashboard.session import visit
from selective.dashboard.settings import EPSILON_STOPS
from selective.dashboard.slider import mark_drawn
from selective.dashboard.workspace import Workspace

_SCRIPT = Path(__file__).with_name("frames.js").read_text("utf-8")
_FIGURE = "<dl><dt></dt><dd></dd><dd></dd></dl>"
_MARKUP = f'<div class="frame" aria-hidden="true"><h3></h3><p></p><div>{_FIGURE * 4}</div></div>'
_KEY = "frames"


class Frames(NamedTuple):
    texts: list[dict[str, Any]]
    datasets: dict[str, pa.Table]


def kept_frames(workspace: Workspace, key: str) -> Frames | None:
    return next(iter(_store(workspace, key)), None)


def show_frames(frames: Frames | None, key: str, caption: str) -> None:
    """Inside the container that a frame covers. Without frames, the browser asks for them once it is idle."""
    st.html(f'<input id="{STOP_INPUT}" type="range" min="-1" max="99" value="-1" tabindex="-1">')
    component = st.components.v2.component("selective_frames", html=_MARKUP, js=_SCRIPT, isolate_styles=False)
    component(
        key=_KEY,
        data={"key": key, "caption": caption, "frames": frames.texts if frames else []},
        on_wanted_change=lambda: None,
    )


def make_if_asked(workspace: Workspace, key: str, frame_at: Callable[[float], tuple[dict[str, Any], Drawing]]) -> None:
    """Last on the page, which stays in use meanwhile."""
    store = _store(workspace, key)
    if store or (session.widget(_KEY) or {}).get("wanted") != key:
        return
    mark_drawn()
    found = []
    for epsilon in EPSILON_STOPS:
        # Reading the session lets Streamlit break off for anything that the visitor does.
        visit()
        found.append(frame_at(epsilon))
    store.append(Frames([text for text, _ in found], stacked_frames([drawing for _, drawing in found])))
    st.rerun()


def _store(workspace: Workspace, key: str) -> list[Frames]:
    return workspace.remember_latest("frames", key, list)
