"""SQL that tells which group or model a cell names, however it is spelled and whatever the column's type."""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import partial

from sqlglot import exp

from selective.rules.code.recipe import Recipe, is_whole, numbers_named
from selective.rules.code.sql_builder import Builder, Node, Value

# Words that an engine may turn into a boolean when it loads a file.
_BOOLEANS = {"true": ("true", "yes", "t", "y"), "false": ("false", "no", "f", "n")}


class NameCell:
    def __init__(self, sql: Builder, recipe: Recipe, column: str) -> None:
        self.sql, self.engine = sql, sql.engine
        place = recipe.name_place(column)
        self._require_plain = partial(recipe.require_plain_names, column)
        self.cell = sql.cell(column, place)
        self.may_be_nan = self.engine.has_nan and place.content != "text"

    def is_blank(self) -> Node:
        blank = self.sql.fill("COALESCE(x, '') = ''", x=self.sql.text(self.cell))
        if not self.may_be_nan:
            return blank
        text = self.sql.fill(self.engine.text, x=self.cell)
        return self.sql.fill("blank OR (LOWER(x) = 'nan' AND typed)", blank=blank, x=text, typed=self._is_typed())

    def lookup(self, table: Mapping[str, Value], spellings: Mapping[str, tuple[str, ...]], others: list[str]) -> Node:
        """The table's value for this cell's name, or NULL. `others` are names that exist but have no value."""
        self._require_plain(table)
        text = self.sql.named(self.sql.text(self.cell, inner_spaces=any(" " in name for name in table)))
        ways = list(self._ways(text, table, spellings, [*table, *others]))
        return exp.Coalesce(this=ways[0], expressions=ways[1:]) if ways[1:] else ways[0]

    def _ways(
        self, text: Node, table: Mapping[str, Value], spellings: Mapping[str, tuple[str, ...]], names: list[str]
    ) -> Iterator[Node]:
        sql, engine = self.sql, self.engine
        words = {name: value for name, value in table.items() if name and name not in _BOOLEANS}
        if words:
            written = {way: value for name, value in words.items() for way in _written(name, spellings.get(name, ()))}
            yield sql.lookup(text, written.items())
        if truths := [(name, table[name]) for name in _BOOLEANS if name in table]:
            yield sql.lookup(sql.fill("LOWER(x)", x=text), truths)
        if whole := [(exp.Literal.number(name), value) for name, value in table.items() if is_whole(name)]:
            number = sql.number(sql.fill("REPLACE(x, ',', '.')", x=text))
            spelled = sql.fill(engine.is_whole_float, x=text)
            yield self._only_if(sql.fill("a OR b", a=self._is_typed(), b=spelled), sql.lookup(number, whole))
        if numbers := [(number, table[name]) for name, number in numbers_named(names).items() if name in table]:
            yield self._only_if(self._is_typed(), sql.lookup(sql.number(text), numbers))
        if booleans := [(stored, table[name]) for stored, name in self._booleans(names) if name in table]:
            yield self._only_if(self._is_typed(), sql.lookup(text, booleans))
        if "" in table:
            yield self._only_if(self.is_blank(), table[""])

    def _booleans(self, names: list[str]) -> Iterator[tuple[str, str]]:
        """The text of a stored boolean and the one name that it can have come from, where the two differ."""
        for (truth, words), digit in zip(_BOOLEANS.items(), "10", strict=True):
            stored = truth if self.engine.has_booleans else digit
            sources = [
                name for name in names if name.lower() in (words if self.engine.has_booleans else (truth, digit))
            ]
            if len(sources) == 1 and sources != [stored]:
                yield stored, sources[0]

    def _is_typed(self) -> Node:
        return self.sql.fill("NOT x", x=self.sql.fill(self.engine.is_text, x=self.cell))

    def _only_if(self, condition: Node, value: Value) -> Node:
        return self.sql.fill("CASE WHEN a THEN b END", a=condition, b=value)


def _written(name: str, spellings: tuple[str, ...]) -> list[str]:
    """Not every engine can compose accents, so those spellings are listed."""
    tidied = (" ".join(spelling.split()) for spelling in spellings)
    return [name, unicodedata.normalize("NFD", name), *(spelling for spelling in tidied if not spelling.isascii())]
