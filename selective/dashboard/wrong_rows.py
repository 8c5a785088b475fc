"""Explore's rises, and the wrong answers above one of them or above a clicked τ."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from selective.dashboard import url, widgets
from selective.dashboard.workspace import Workspace
from selective.jobs import explain as job
from selective.tables.cells import parse_numbers
from selective.tables.table import is_blank
from selective.wording import numbers
from selective.wording import patterns as wording
from selective.wording.certificates import region_rows

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL, _MOST_BYTES = 1000, 60, 300, 1_000_000
_NUMBER_OR_BLANK = r"^(-?(0|[1-9]\d{0,14})([.,]\d+)?([eE][-+]?\d+)?)?$"
# In a larger file the search would hold up the first screen, so it waits for a choice.
_ROWS_SEARCHED_UNASKED = 500_000


def rises(workspace: Workspace, picked: float | None) -> None:
    dataset, regions = workspace.dataset, workspace.profile.regions
    evidence = dataset.sample.evidence
    cautions = [wording.RISE, *([wording.untested(evidence)] if evidence else []), wording.RELABELLING]
    about = " ".join(cautions) if regions else wording.NO_RISE
    st.markdown(f"#### Rises\n:small[{about} Click a τ in the chart to list its wrong answers.]")
    if regions:
        tested = workspace.profile.rises_tested
        widgets.rows_table(workspace.remember("regions", lambda: region_rows(regions, dataset.counts, tested)))
    if (threshold := _chosen(workspace, picked)) is not None:
        with st.container(key="wrong_rows"):
            _in_common(workspace, threshold, asked=True)
            _listed(workspace, threshold)
        if picked is not None and any(
            min(each.start, each.end) <= picked <= max(each.start, each.end) for each in regions
        ):
            widgets.scroll_to("wrong_rows", repr(picked))
    elif (region := job.main_region(regions)) and len(dataset.table) <= _ROWS_SEARCHED_UNASKED:
        _in_common(workspace, region.start, asked=False)


def _chosen(workspace: Workspace, picked: float | None) -> float | None:
    counts, regions = workspace.dataset.counts, workspace.profile.regions

    def region_choices() -> dict[str, float]:
        return {
            f"The rise from τ = {numbers.short_threshold(region.start, counts)}": region.start for region in regions
        }

    choices = workspace.remember("region choices", region_choices)
    if picked is not None:
        choices = {f"The τ you picked, {numbers.short_threshold(picked, counts)}": picked, **choices}
    if not regions:
        return picked
    choice = st.selectbox(
        "List the wrong answers from",
        list(choices),
        index=None if picked is None else 0,
        placeholder="Choose a rise",
        # A new click starts a new choice.
        key=f"wrong_rows_{workspace.draft.token}_{picked}",
        width=400,
    )
    return choices[choice] if choice else None


def _in_common(workspace: Workspace, threshold: float, asked: bool) -> None:
    dataset = workspace.dataset

    def worded() -> tuple[list[str], str | None]:
        with st.spinner("Looking for what the errors have in common…"):
            common = job.in_common(dataset, threshold)
        lines = [wording.described(pattern, common.errors, common.answered) for pattern in common.patterns]
        groupable = [pattern.column for pattern in common.patterns if pattern.column and not pattern.is_range]
        group = next((column for column in groupable if column in dataset.group_columns), None)
        return [wording.counted(common.errors, common.answered, threshold, dataset.sample), *lines], group

    (counted, *lines), group = workspace.remember(("in common", threshold), worded)
    if lines:
        st.text(
            "\n".join([f"{counted} What they have in common:", *(f"•  {line}" for line in lines), wording.DESCRIPTIVE])
        )
    elif asked:
        st.text(counted)
    if group is not None:
        url.link("groups", "Compare the groups, or certify each", group=group)


def _listed(workspace: Workspace, threshold: float) -> None:
    dataset = workspace.dataset
    shown, total = wrong_rows_table(workspace, threshold, _MOST_ROWS)
    if not total:
        return
    warning = "" if workspace.profile.regions else f" {wording.RELABELLING}"
    st.caption(wording.shown_rows(shown, total, dataset.sample.evidence) + warning)
    widgets.download("These rows", lambda: job.wrong_rows_csv(dataset, threshold), "wrong_answers.csv", "text/csv")


def wrong_rows_table(workspace: Workspace, threshold: float, most: int) -> tuple[int, int]:
    """Returns how many rows are shown, and of how many."""
    key = (threshold, most)
    shown, total = workspace.remember_latest("wrong rows", key, lambda: _for_display(workspace, threshold, most))
    if total:
        every_digit = st.column_config.NumberColumn(format="%s")
        formats = {field.name: every_digit for field in shown.schema if pa.types.is_floating(field.type)}
        st.dataframe(shown, hide_index=True, column_config=formats, placeholder="")
    return len(shown), total


def _for_display(workspace: Workspace, threshold: float, most: int) -> tuple[pa.Table, int]:
    rows, total = job.wrong_rows(workspace.dataset, threshold, most)
    decimal = workspace.dataset.table.decimal
    shown = pa.table({name: _sortable(rows[name], decimal) for name in rows.column_names[:_MOST_COLUMNS]})
    return shown.slice(0, max(50, len(shown) * _MOST_BYTES // max(shown.nbytes, 1))), total


def _sortable(column: pa.ChunkedArray, decimal: str | None) -> Any:
    """Numbers sort by value. Codes such as 007, and ids too long for a browser's numbers, stay text."""
    if not pa.types.is_string(column.type):
        return column
    if pc.all(pc.match_substring_regex(column, _NUMBER_OR_BLANK)).as_py():
        values = pa.array(parse_numbers(column, decimal), from_pandas=True)
        if values.null_count == is_blank(column).sum() < len(column):
            return values
    return pc.utf8_slice_codeunits(column, 0, _LONGEST_CELL)
