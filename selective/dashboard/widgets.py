"""Small pieces that several pages show. Users' text goes only where Streamlit does not read Markdown."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import streamlit as st

from selective.charts.drawing import Drawing
from selective.core.arrays import Ints
from selective.core.check import Verdict
from selective.core.errors import InputError
from selective.dashboard import links
from selective.dashboard.messages import ErrorMessage
from selective.inputs.dataset import Dataset
from selective.inputs.description import first_rows
from selective.tables.table import Table, unique_names

_MOST_COLUMNS_SHOWN = 60


def chart(drawing: Drawing, **options: Any) -> None:
    datasets = {**drawing.spec.get("datasets", {}), **drawing.datasets}
    st.vega_lite_chart(spec={**drawing.spec, "datasets": datasets}, width="stretch", **options)


def figures(*items: tuple[str, str, str | None, str | None]) -> None:
    """A row of (name, value, detail, help) that wraps on a narrow window."""
    with st.container(horizontal=True, gap="small"):
        for name, value, detail, about in items:
            st.metric(name, value, help=about, delta_description=detail)


def rows_table(rows: Sequence[dict[str, str]]) -> None:
    st.dataframe(pa.Table.from_pylist(rows), hide_index=True)


def table_rows(table: Table, order: Ints | None = None, extra: dict[str, list[str]] | None = None) -> None:
    """Rows of a user's table as they were written, after their place in the file and any `extra` columns."""
    names = table.names[:_MOST_COLUMNS_SHOWN]
    columns = [list(map(str, table.lines)), *(extra or {}).values(), *(table.text(name).to_pylist() for name in names)]
    frame = pa.table(columns, unique_names([table.unit, *(extra or {}), *names]))
    st.dataframe(frame if order is None else frame.take(order), hide_index=True)


def reading_preview(dataset: Dataset, rows: int) -> None:
    header, *cells = first_rows(dataset, rows)
    made = {f"→ {name}": [row[index] for row in cells] for index, name in enumerate(header) if index}
    table_rows(dataset.table.take(np.searchsorted(dataset.table.lines, [int(row[0]) for row in cells])), extra=made)


def problem(title: str, message: ErrorMessage | InputError) -> None:
    st.error(title)
    st.text("\n".join((ErrorMessage.of(message) if isinstance(message, InputError) else message).lines))


def warnings_box(title: str, warnings: Sequence[str]) -> None:
    if warnings:
        with st.container(border=True, gap=None):
            st.markdown(f":orange[**{title}**]")
            st.text("\n".join(warnings))


def notes(lines: Sequence[str]) -> None:
    if lines:
        st.text("\n".join(lines))


def verdict_box(verdict: Verdict, sentence: str) -> None:
    {"supported": st.success, "inconclusive": st.warning, "violated": st.error}[verdict](f"**{sentence}**")


def view_control(name: str, views: Mapping[str, str], default: str) -> str:
    """A switch between a page's views, kept in the URL as `name`, so that a link can ask for one."""
    state, key = st.session_state, f"{name}_of_{'_'.join(views)}"
    if not (moved := state.pop(f"{key}_moved", False)):
        asked = links.from_url(name, str, default)
        state[key] = asked if asked in views else default
    view = st.segmented_control(
        "Show",
        list(views),
        format_func=views.__getitem__,
        required=True,
        key=key,
        label_visibility="collapsed",
        on_change=lambda: state.update({f"{key}_moved": True}),
    )
    # The default may change with the next upload, which must not move a view that the visitor or a link chose.
    if moved or name in st.query_params:
        links.to_url(name, view, None)
    return view or default
