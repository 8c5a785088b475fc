"""Small pieces that several pages show. Users' text goes only where Streamlit does not read Markdown."""

import math
import re
import string
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

import pyarrow as pa
import streamlit as st

from selective.charts.drawing import Drawing
from selective.core.check import Verdict
from selective.core.sheet import SheetDesign
from selective.dashboard import session, url
from selective.dashboard.session import visit
from selective.dashboard.slider import typed_number
from selective.tables.source import Source
from selective.tables.table import Table, unique_names
from selective.wording import sheets
from selective.wording.numbers import Figure

_MOST_COLUMNS_SHOWN = 60
# The element may be drawn a moment after the script runs, and what is above it may still be growing.
_SCROLL = """<script data-occasion="{occasion}">
for (const wait of [50, 350]) setTimeout(() => {{
    const target = document.querySelector("{selector}");
    if (target) {{ target.style.scrollMarginTop = "4.5rem"; target.scrollIntoView(); }}
}}, wait);
</script>"""


def chart(drawing: Drawing, **options: Any) -> None:
    datasets = {**drawing.spec.get("datasets", {}), **drawing.datasets}
    st.vega_lite_chart(spec={**drawing.spec, "datasets": datasets}, width="stretch", **options)


def figures(*items: tuple[str, str, str | None, str | None]) -> None:
    """A row of (name, value, detail, help) that wraps on a narrow window."""
    with st.container(horizontal=True, gap="small"):
        for name, value, detail, about in items:
            st.metric(name, value, help=about, delta_description=detail)


def rows_table(rows: Sequence[dict[str, str]]) -> None:
    """A column of figures holds their values, so that it sorts by those."""
    columns: dict[str, list[Any]] = {name: [row[name] for row in rows] for name in rows[0]}
    formats = {}
    for name, cells in columns.items():
        if all(isinstance(cell, Figure) for cell in cells):
            is_share = any(cell.endswith("%") for cell in cells)
            formats[name] = st.column_config.NumberColumn(format="%s%%" if is_share else "localized")
            columns[name] = [cell.value for cell in cells]
    st.dataframe(pa.table(columns), hide_index=True, column_config=formats, placeholder="none")


def table_rows(table: Table, extra: dict[str, list[str]] | None = None) -> None:
    """Rows of a user's table as they were written, after their place in the file and any `extra` columns."""
    names = table.names[:_MOST_COLUMNS_SHOWN]
    columns = [list(map(str, table.lines)), *(extra or {}).values(), *(table.text(name).to_pylist() for name in names)]
    st.dataframe(pa.table(columns, unique_names([table.unit, *(extra or {}), *names])), hide_index=True)


def button_label(text: str) -> str:
    """Users' text as Markdown that shows it unchanged. Only for a button, where Streamlit makes no links."""
    # A word joiner keeps :smile: from becoming a picture, and -> an arrow.
    apart = re.sub(r"(?<=:)(?=\S)|(?<=[-<>~])(?=[-=>])", "\u2060", " ".join(text.split()))
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", apart)


def problem(title: str, *lines: str) -> None:
    st.error(title)
    st.text("\n".join(lines))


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
    key = f"{name}_of_{'_'.join(views)}"
    asked = url.read(name, str, default)
    view = asked if asked in views else default
    session.set_widget(key, view)
    st.segmented_control(
        "Show",
        list(views),
        format_func=views.__getitem__,
        required=True,
        key=key,
        label_visibility="collapsed",
        on_change=lambda: url.write(name, session.widget(key)),
    )
    return view


def threshold_box(label: str, placeholder: str, width: int) -> float | None:
    """The page's own τ, in the URL as `threshold`. It is text, because a number box would round it for display."""
    key, text = f"threshold_on_{visit().page}", url.remembered("threshold", str, "")
    session.set_widget(key, text)
    st.text_input(
        label,
        key=key,
        placeholder=placeholder,
        width=width,
        on_change=lambda: url.remember("threshold", session.widget(key).strip(), ""),
    )
    if math.isfinite(threshold := typed_number(text)):
        return threshold
    if text:
        st.markdown(":red[Type a plain number, such as 0.9.]")
    return None


def uploader(
    label: str, name: str, receive: Callable[[Source], object], about: str | None = None, several: bool = False
) -> None:
    """It hands over its file and is then replaced, since a held file slows every rerun."""
    key = visit().key(f"{name}_upload")

    def hand_over() -> None:
        # Another rerun may break this off at any reading of the session, and bring the same files or their stubs again.
        visitor, held = visit(), session.widget(key)
        for file in filter(None, held if isinstance(held, list) else [held]):
            if hasattr(file, "name") and file.file_id not in visitor.handed_over:
                receive(Source(file.name, file.getvalue()))
                visitor.handed_over.add(file.file_id)
                _forget(file.file_id)
        if key == visitor.key(f"{name}_upload"):
            visitor.renew(f"{name}_upload")

    # A file is still here if another rerun broke off the one that should have handed it over.
    if st.file_uploader(label, key=key, help=about, on_change=session.action(hand_over), accept_multiple_files=several):
        hand_over()
        st.rerun()


def _forget(upload: str) -> None:
    """The one use of Streamlit's private interface. Without it, every replaced file stays until its visitor leaves."""
    with suppress(AttributeError, TypeError):
        context = cast(Any, st).runtime.scriptrunner.get_script_run_ctx()
        context.uploaded_file_mgr.remove_file(context.session_id, upload)


def download(label: str, make: Callable[[], str | bytes], name: str, mime: str | None = None, **options: Any) -> None:
    """With a key the button outlasts a change of its file, so a click can wait for that."""
    st.download_button(label, make, name, mime, label, on_click="ignore", icon=":material/download:", **options)


def scroll_to(key: str | None, occasion: str) -> None:
    """Scroll to the container with that key, or else the top, once for each occasion. Neither may hold users' text."""
    selector = f".st-key-{key}" if key else "[data-testid=stMainBlockContainer]"
    st.html(_SCROLL.format(selector=selector, occasion=occasion), unsafe_allow_javascript=True)


def sheet_progress(design: SheetDesign, certified: bool = False) -> None:
    text = sheets.progress(design)
    st.progress(
        design.labelled / sum(design.sizes),
        f"{text} {sheets.next_step(design, True)}" if certified else text,
    )
