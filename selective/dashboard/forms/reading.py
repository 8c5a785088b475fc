"""The whole form, and what submitting it changes."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from selective.core.concerns import Concern
from selective.core.errors import InputError
from selective.core.reading import Columns, parse_pairs
from selective.dashboard import url, widgets
from selective.dashboard.concerns import open_topics
from selective.dashboard.drafts import Draft
from selective.dashboard.forms.columns import as_shown, column_choices, displaced, settled
from selective.dashboard.forms.file import file_choices
from selective.dashboard.forms.parts import TypedPairs
from selective.dashboard.session import visit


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
    with st.form(f"reading_{draft.token}", border=False):
        entered = column_choices(draft, shown, available, opened) if available else {}
        entered |= file_choices(draft, opened, unreadable=not available)
        with st.container(horizontal=True):
            submitted = st.form_submit_button("Read the file this way", type="primary")
            if draft.afresh().token != draft.token:
                st.form_submit_button("Forget my choices", on_click=visit().submit, args=(draft.afresh(),))
    if not submitted:
        return
    try:
        visit().submit(_edited(draft, shown, found, entered))
    except InputError as error:
        widgets.problem("The file cannot be read that way.", str(error))
    else:
        url.write("section", None)
        st.rerun()


def _edited(draft: Draft, shown: Columns, found: Columns | None, entered: dict[str, Any]) -> Draft:
    before = vars(shown) | vars(draft.reading.options)
    values = {name: parse_pairs(*each) if isinstance(each, TypedPairs) else each for name, each in entered.items()}
    changes = {name: value for name, value in values.items() if value != before[name]}
    changes = displaced(shown, changes) | changes
    # Another sheet or header may have other columns, so what was only guessed is then guessed again.
    if found and changes and changes.keys() <= vars(shown).keys():
        changes = settled(found, changes)
    return draft.edited(changes)
