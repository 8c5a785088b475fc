"""A chart that also holds a frame for each stop of a slider, so that the browser can follow it without the server."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from selective.charts.drawing import Drawing

# The id of an input on the page, whose value is the number of the frame to show, or −1 for the chart's own data.
STOP_INPUT = "preview_stop"
_VARYING = ("curve", "target", "marks", "certified", "dots")


def varying(drawing: Drawing) -> dict[str, pa.Table]:
    """The datasets that change from frame to frame."""
    return {name: table for name, table in drawing.datasets.items() if name in _VARYING}


def stacked_frames(frames: Sequence[dict[str, pa.Table]]) -> dict[str, pa.Table]:
    """Those of several frames, each row with its frame's number."""

    def numbered(table: pa.Table, stop: int) -> pa.Table:
        return table.append_column("stop", pa.array(np.full(len(table), stop, dtype=np.int8)))

    return {
        name: pa.concat_tables([numbered(each[name], stop) for stop, each in enumerate(frames)]).combine_chunks()
        for name in (frames[0] if frames else ())
    }


def with_frames(drawing: Drawing, frames: dict[str, pa.Table]) -> Drawing:
    """The specification is the same with or without frames, so the chart is not rebuilt when they arrive."""
    spec = drawing.spec
    for panel in spec["vconcat"]:
        panel["layer"] = [each for layer in panel["layer"] for each in _own_and_framed(layer)]
    spec["params"].append({"name": STOP_INPUT, "value": -1, "bind": {"element": f"#{STOP_INPUT}"}})
    frames = frames or {name: table.slice(0, 0) for name, table in stacked_frames([varying(drawing)]).items()}
    return Drawing(spec, drawing.datasets | {f"{name}_frames": table for name, table in frames.items()})


def _own_and_framed(layer: dict[str, Any]) -> list[dict[str, Any]]:
    name = layer.get("data", {}).get("name")
    if name not in _VARYING:
        return [layer]
    framed = copy.deepcopy(layer) | {"data": {"name": f"{name}_frames"}}
    layer["transform"] = [{"filter": f"{STOP_INPUT} < 0"}, *layer.get("transform", [])]
    framed["transform"] = [{"filter": f"datum.stop == {STOP_INPUT}"}, *framed.get("transform", [])]
    return [layer, framed]
