"""The whole form, its part on how bytes become a table, and what submitting it changes."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from selective.core.concerns import UNLABELLED, Concern
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.reading import ABOUT_THE_BYTES, Columns, FileOptions
from selective.dashboard import url, widgets
from selective.dashboard.concerns import labels_box, needs_the_form, open_topics
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.columns import as_shown, column_choices, displaced, settled
from selective.dashboard.forms.parts import AUTOMATIC, TypedPairs, choice, pairs, section
from selective.dashboard.session import action, visit
from selective.dashboard.workspace import attempt
from selective.jobs.new_rows import options_for, source_for
from selective.tables.delimited import SEPARATORS
from selective.tables.reading import read_batches, sheets


def reading_form(
    draft: Draft,
    available: list[str],
    found: Columns | None = None,
    concern: Concern | None = None,
    opened: Collection[str] = (),
) -> None:
    """`found` is what was made of a file that could be read, and `concern` what stops one that could not."""
    given = draft.reading.columns
    shown = as_shown(given, found) if found else given
    if concern:
        opened = open_topics(draft, concern)
    takes_labels = draft.slot not in ("apply", "pool", "week", "further")
    with st.form(f"reading_{draft.token}", border=False):
        entered = column_choices(draft, shown, available, opened) if available else {}
        if takes_labels and draft.reading.options.labels:
            about = "If each file has its own name for it, write both: `id=request_id`."
            on = st.text_input(
                "The id that joins the labels",
                draft.reading.options.on or "",
                key=f"{draft.token}on",
                placeholder=AUTOMATIC,
                help=about,
            )
            entered["on"] = on.strip() or None
        entered |= file_choices(draft, opened, unreadable=not available)
        with st.container(horizontal=True):
            submitted = st.form_submit_button("Read the file this way", type="primary")
            if draft.afresh().token != draft.token:
                st.form_submit_button("Forget my choices", on_click=action(visit().submit, draft.afresh()))
    # A question about missing labels has this box beside it.
    if takes_labels and not (concern and concern.kind == UNLABELLED):
        labels_box(draft)
    if not submitted:
        return
    try:
        visit().submit(_edited(draft, shown, found, entered))
    except InputError as error:
        widgets.problem("The file cannot be read that way.", str(error))
    else:
        url.write("section", None)
        st.rerun()


def reading_fold(draft: Draft, result: object, certificate: AnyCertificate | None = None) -> None:
    """The form for a page's own file, closed unless its job's `result` is a question that needs it."""
    concern = result if isinstance(result, Concern) else None

    def column_names() -> list[str]:
        if draft.table is not None:
            return draft.table.names
        source, options = draft.source, draft.reading.options
        if certificate:
            source = source_for(certificate, source)
            options = options_for(certificate, source, options, labelled=draft.slot not in ("apply", "week"))
        return next((batch.names for batch in read_batches(source, options)), [])

    found = visit().results.remember(("names", draft.token), lambda: attempt(column_names))
    with st.expander("Say how to read it", expanded=bool(concern and needs_the_form(draft, concern)), type="compact"):
        if certificate:
            st.caption("What you leave open is taken from the certificate.")
        if draft.table is not None:
            widgets.table_rows(draft.table.slice(0, 3))
        reading_form(draft, found if isinstance(found, list) else [], concern=concern)


def _edited(draft: Draft, shown: Columns, found: Columns | None, entered: dict[str, Any]) -> Draft:
    before = vars(shown) | vars(draft.reading.options)
    values = {name: each.parsed(name) if isinstance(each, TypedPairs) else each for name, each in entered.items()}
    changes = {name: value for name, value in values.items() if value != before[name]}
    changes = displaced(shown, changes) | changes
    # Another sheet or header may have other columns, so what was only guessed is then guessed again.
    if found and changes and changes.keys() <= vars(shown).keys():
        changes = settled(found, changes)
    return draft.edited(changes)


def file_choices(draft: Draft, opened: Collection[str], unreadable: bool) -> dict[str, Any]:
    """`opened` names the sections that a question is about."""
    options, key = draft.reading.options, draft.token
    available = attempt(lambda: sheets(draft.source))
    entered = {}
    if isinstance(available, list) and len({*available, options.sheet} - {None}) > 1:
        entered["sheet"] = choice("Sheet", available, options.sheet, f"{key}sheet")
    in_use = bool(options.rows or options.fields or options.where)
    with section("Nested values, and which rows to keep", "records", key, "records" in opened or in_use):
        entered |= _record_choices(options, key)
    in_use = any(getattr(options, name) is not None for name in ABOUT_THE_BYTES)
    likeliest = unreadable and not opened and "sheet" not in entered
    with section("Separator, decimal mark, encoding and header", "text", key, "text" in opened or in_use or likeliest):
        return entered | _text_choices(options, key)


def _record_choices(options: FileOptions, key: str) -> dict[str, Any]:
    left, right = st.columns(2, gap="large")
    with left:
        about = "One on each line, in JMESPath, as in `mean = avg(logprobs)`. Read the file, then choose the column."
        fields = pairs("New columns from nested values", options.fields, f"{key}fields", "NAME = EXPRESSION", about)
    with right:
        about = "One on each line, as in `split = test`, `split != train` or `year >= 2024`."
        where = pairs("Keep only the rows where", options.where, f"{key}where", "COLUMN = VALUE", about)
    about = "A JMESPath expression, such as `results.samples`."
    rows = st.text_input(
        "Where a JSON document lists its records",
        options.rows or "",
        key=f"{key}rows",
        placeholder=AUTOMATIC,
        help=about,
    )
    return {"rows": rows.strip() or None, "fields": fields, "where": where}


def _text_choices(options: FileOptions, key: str) -> dict[str, Any]:
    first, second, third, fourth = st.columns(4)
    names = {mark: name for name, mark in SEPARATORS.items()}
    marks = {".": "point", ",": "comma"}
    with first:
        separator = choice("Separator", list(names), options.separator, f"{key}separator", format_func=names.get)
    with second:
        decimal = choice("Decimal mark", list(marks), options.decimal, f"{key}decimal", format_func=marks.get)
    encoding = third.text_input("Encoding", options.encoding or "", key=f"{key}encoding", placeholder=AUTOMATIC)
    line = fourth.number_input(
        "Header line (0 for none)", 0, 500, options.header_line, key=f"{key}header", placeholder=AUTOMATIC
    )
    return {"separator": separator, "decimal": decimal, "encoding": encoding.strip() or None, "header_line": line}
