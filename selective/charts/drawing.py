"""A chart as a fixed specification plus its data. A browser redraws new data far faster than a new specification."""

import json
import threading
from collections.abc import Callable
from functools import lru_cache
from os.path import commonprefix
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pyarrow as pa

from selective.core.arrays import Floats

AltairChart = alt.VConcatChart
_LONGEST_LABEL = 28


class Drawing(NamedTuple):
    spec: dict[str, Any]
    datasets: dict[str, pa.Table]


def data(**columns: Any) -> pa.Table:
    """A dataset from equally long columns. NaN becomes a gap."""
    return pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})


def template(build: Callable[..., Any]) -> Callable[..., dict[str, Any]]:
    """Build a specification once per set of arguments, which must hold no user's data, and hand out copies."""

    @lru_cache(maxsize=64)
    def as_json(*arguments: Any) -> str:
        spec = build(*arguments).to_dict()
        spec["autosize"] = {"type": "fit-x", "contains": "padding"}
        spec["config"] = {"view": {"stroke": None}, "axis": {"labelFontSize": 13, "titleFontSize": 13}}
        # A description for each of hundreds of points slows every redraw, and a canvas cannot use them.
        spec["config"]["aria"] = False
        spec["usermeta"] = {"embedOptions": {"renderer": "canvas"}}
        return json.dumps(spec)

    # Visitors who arrive together would otherwise each build it.
    building = threading.Lock()

    def copy(*arguments: Any) -> dict[str, Any]:
        with building:
            return json.loads(as_json(*arguments))

    return copy


def for_lesson(spec: dict[str, Any], **datasets: pa.Table) -> Drawing:
    """Returns a drawing with lettering for a projector, which is as tall as the page makes it."""
    config = {**spec["config"], "axis": {"labelFontSize": 15, "titleFontSize": 15}}
    return Drawing({**spec, "config": config, "autosize": {"type": "fit", "contains": "padding"}}, datasets)


def standalone(drawing: Drawing, width: int) -> dict[str, Any]:
    """A specification that carries its data, for use outside the dashboard. `width` leaves out the axis."""
    datasets = {name: table.to_pylist() for name, table in drawing.datasets.items()}
    spec = {**drawing.spec, "datasets": {**drawing.spec.get("datasets", {}), **datasets}, "autosize": "pad"}
    return {**spec, "config": {**spec["config"], "view": {"stroke": None, "continuousWidth": width}}}


def as_altair(drawing: Drawing, width: int) -> AltairChart:
    return AltairChart.from_dict(standalone(drawing, width))


def named(dataset: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(dataset))


def percent_y(field: str, title: str, domain: tuple[float, float] | None = None) -> alt.Y:
    scale = alt.Scale(domain=list(domain)) if domain else alt.Scale(zero=True, nice=False)
    return alt.Y(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(format="~%", tickCount=5, minExtent=40))


def percent_x(field: str, title: str, domain: tuple[float, float] | None = (0, 1)) -> alt.X:
    scale = alt.Scale(domain=list(domain)) if domain else alt.Scale(zero=True)
    axis = alt.Axis(format="~%", tickCount=alt.ExprRef("clamp(width / 60, 2, 8)"), labelOverlap=True, labelSeparation=8)
    return alt.X(f"{field}:Q", title=title, scale=scale, axis=axis)


def log_percent_x(field: str, title: str) -> alt.X:
    values = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
    axis = alt.Axis(format="~%", values=values, labelOverlap="greedy", labelFlush=20, labelSeparation=6)
    return alt.X(f"{field}:Q", title=title, scale=alt.Scale(type="log", nice=False, padding=10), axis=axis)


def cut_off(values: Floats, top: float) -> Floats:
    """Lines leave through the top of the panel instead of running along it."""
    inside = np.pad(values <= top, 1)
    return np.where(inside[:-2] | inside[1:-1] | inside[2:], np.minimum(values, top), np.nan)


def told_apart(names: list[str]) -> list[str]:
    """A long name keeps its start, and the part in which it first differs from the name most like it."""
    labels = []
    for name in names:
        shared = max((len(commonprefix([name, other])) for other in names if other != name), default=0)
        if len(name) > _LONGEST_LABEL and shared > _LONGEST_LABEL - 6:
            name = f"{name[:10]}…{name[min(shared - 4, len(name) - 15) :]}"
        labels.append(name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…")
    return [label or "(blank)" for label in labels]


def tooltips(**fields: str) -> list[alt.Tooltip]:
    """Fields that already hold text, by title."""
    return [alt.Tooltip(f"{field}:N", title=title) for field, title in fields.items()]
