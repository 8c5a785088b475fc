"""Explore at every stop of ε and δ, worked out after the first paint and kept in the browser. frames.js shows them."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import streamlit as st

from selective.charts.drawing import Drawing
from selective.charts.frames import STOP_INPUT, stacked_frames, with_frames
from selective.dashboard import session
from selective.dashboard.session import visit
from selective.dashboard.settings import SCALES
from selective.dashboard.slider import mark_drawn
from selective.dashboard.workspace import Workspace
from selective.jobs.request import Settings

_SCRIPT = Path(__file__).with_name("frames.js").read_text("utf-8")
_FIGURE = "<dl><dt></dt><dd></dd><dd></dd></dl>"
_MARKUP = f'<div class="frame" aria-hidden="true"><h3></h3><p></p><div>{_FIGURE * 4}</div></div>'
_KEY = "frames"


class Frame(NamedTuple):
    sentence: str
    figures: tuple[tuple[str, str, str, str], ...]
    datasets: dict[str, pa.Table]


class _Strip(NamedTuple):
    """One slider's frames, with everything else that they depend on."""

    made_for: Hashable
    frames: list[Frame]


class Frames:
    """A strip that has gone stale stays in the chart's data, unused, since dropping it would cost a redraw."""

    def __init__(self, workspace: Workspace, settings: Settings, view: Hashable) -> None:
        self._workspace, self._settings, self._view = workspace, settings, view
        self._strips: dict[str, _Strip] = workspace.remember_latest("strips", (settings.method, view), dict)
        self._stale = [name for name in SCALES if not self._is_current(name)]
        self._request = str(hash((workspace.draft.token, settings, view))) if self._stale else ""

    def show(self, caption: str) -> None:
        """Call it inside the container that a frame covers. The browser asks for missing frames once it is idle."""
        texts: dict[str, list[dict[str, Any]]] = {}
        for number, (name, frame) in enumerate(self._all()):
            if name not in self._stale:
                text = {"number": number, "sentence": frame.sentence, "figures": frame.figures}
                texts.setdefault(name, []).append(text)
        st.html(f'<input id="{STOP_INPUT}" type="range" min="-1" max="99" value="-1" tabindex="-1">')
        component = st.components.v2.component("selective_frames", html=_MARKUP, js=_SCRIPT, isolate_styles=False)
        data = {"lacking": self._request, "caption": caption, "frames": texts}
        component(key=_KEY, data=data, on_wanted_change=lambda: None)

    def added_to(self, drawing: Drawing) -> Drawing:
        datasets = [frame.datasets for _, frame in self._all()]
        made_for = self._view, *(strip.made_for for strip in self._strips.values())
        stacked = self._workspace.remember_latest("frames", made_for, lambda: stacked_frames(datasets))
        return with_frames(drawing, stacked)

    def make_if_asked(self, frame_at: Callable[[Settings], Frame]) -> None:
        """Call it last, so that the page stays in use meanwhile."""
        if not self._stale or (session.widget(_KEY) or {}).get("wanted") != self._request:
            return
        mark_drawn()
        for name in self._stale:
            frames = []
            for value in SCALES[name].stops:
                # Reading the session lets Streamlit break off for anything that the visitor does.
                visit()
                frames.append(frame_at(self._settings._replace(**{name: value})))
            self._strips[name] = _Strip(self._others(name), frames)
        st.rerun()

    def _all(self) -> list[tuple[str, Frame]]:
        return [(name, frame) for name, strip in self._strips.items() for frame in strip.frames]

    def _others(self, name: str) -> Hashable:
        return tuple(item for item in self._settings._asdict().items() if item[0] != name)

    def _is_current(self, name: str) -> bool:
        return name in self._strips and self._strips[name].made_for == self._others(name)
