"""How a result shows itself in a notebook or a terminal. `selective.wording` registers the words for each type."""

from collections.abc import Sequence
from functools import singledispatch
from html import escape
from typing import NamedTuple

_MOST_ROWS_SHOWN = 30


class Summary(NamedTuple):
    """Plain text that every front end lays out in its own way."""

    sentence: str
    figures: Sequence[tuple[str, str]] = ()
    table: Sequence[dict[str, str]] = ()
    # Causes, next steps and cautions.
    notes: Sequence[str] = ()


@singledispatch
def summarize(result: object, *rows: object) -> Summary:
    """A certificate may come with the counts that it was made from, which let it shorten a threshold."""
    return Summary(repr(result))


class Result:
    def __str__(self) -> str:
        return summarize(self).sentence

    def _repr_html_(self) -> str:
        sentence, figures, table, notes = summarize(self)
        notes = [*notes, *(f"Warning: {warning}" for warning in getattr(self, "warnings", ()))]
        if len(table) > _MOST_ROWS_SHOWN:
            notes.insert(0, f"The first {_MOST_ROWS_SHOWN} of {len(table):,} rows are shown.")
        rows = [list(table[0]), *(list(row.values()) for row in table[:_MOST_ROWS_SHOWN])] if table else []
        parts = [f"<p><strong>{escape(sentence)}</strong></p>", _html_table(figures), _html_table(rows)]
        parts += [f"<p>{escape(note)}</p>" for note in notes]
        # The classes stop a notebook from reading $…$ in a user's text as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _html_table(rows: Sequence[Sequence[str]]) -> str:
    cells = ("".join(f'<td style="text-align: left">{escape(cell)}</td>' for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>" if rows else ""
