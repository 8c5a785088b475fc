"""The part of the reading form that says how bytes become a table."""

from collections.abc import Collection
from dataclasses import replace

import streamlit as st

from selective.core.errors import InputError
from selective.dashboard.form_parts import AUTOMATIC, choice, pairs, section
from selective.tables.delimited import SEPARATORS
from selective.tables.reading import sheets
from selective.tables.source import FileOptions, Source


def file_choices(
    source: Source, options: FileOptions, key: str, expanded: bool, opened: Collection[str] = ()
) -> FileOptions:
    """`opened` names the sections that a question is about. Without any, `expanded` opens the likeliest."""
    try:
        available = sheets(source)
    except InputError:
        available = []
    sheet = choice("Sheet", available, options.sheet, f"{key}sheet") if len(available) > 1 else options.sheet
    in_use = bool(options.rows or options.fields or options.where)
    with section("Nested values, and which rows to keep", "records", key, "records" in opened or in_use):
        options = _record_choices(options, key)
    in_use = any(
        value is not None for value in (options.separator, options.decimal, options.encoding, options.header_line)
    )
    likeliest = expanded and not (available or opened)
    with section("Separator, decimal mark, encoding and header", "text", key, "text" in opened or in_use or likeliest):
        options = _text_choices(options, key)
    return replace(options, sheet=sheet)


def _record_choices(options: FileOptions, key: str) -> FileOptions:
    left, right = st.columns(2, gap="large")
    with left:
        about = "One NAME = EXPRESSION on each line, in JMESPath. Read the file, and then choose the new column above."
        example = "mean = avg(logprobs)\ntop = max_by(output, &score).score"
        fields = pairs("New columns from nested values", options.fields, f"{key}fields", example, about)
    with right:
        about = "One COLUMN = VALUE on each line, for a file that holds several models or splits."
        where = pairs("Keep only the rows where", options.where, f"{key}where", "split = test", about)
    about = "A JMESPath expression, such as `results.samples`."
    rows = st.text_input(
        "Where a JSON document lists its records",
        options.rows or "",
        key=f"{key}rows",
        placeholder=AUTOMATIC,
        help=about,
    )
    # An expression on its own names its column.
    fields = {name: expression or name for name, expression in fields.items()}
    return replace(options, rows=rows.strip() or None, fields=fields, where=where)


def _text_choices(options: FileOptions, key: str) -> FileOptions:
    first, second, third, fourth = st.columns(4)
    names, marks = {mark: name for name, mark in SEPARATORS.items()}, {".": "point", ",": "comma"}
    with first:
        separator = choice("Separator", list(names), options.separator, f"{key}separator", format_func=names.get)
    with second:
        decimal = choice("Decimal mark", list(marks), options.decimal, f"{key}decimal", format_func=marks.get)
    encoding = third.text_input("Encoding", options.encoding or "", key=f"{key}encoding", placeholder=AUTOMATIC)
    line = fourth.number_input(
        "Header line (0 for none)", 0, 500, options.header_line, key=f"{key}header", placeholder=AUTOMATIC
    )
    return replace(options, separator=separator, decimal=decimal, encoding=encoding.strip() or None, header_line=line)
