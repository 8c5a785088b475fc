"""A rule as one SQL expression that is never NULL: what makes a row usable, and then one comparison."""

from collections.abc import Collection, Iterable, Sequence
from functools import singledispatch

from selective.core.classes import group_name
from selective.core.decisions import Decision, GroupThresholds, Zones
from selective.core.errors import InputError
from selective.core.samples.counts import Comparison
from selective.rules.code.dialects import ENGINES, Cell
from selective.rules.code.recipe import LEAST_PROBABILITY, MOST_PERCENT, MOST_PROBABILITY, Recipe, is_whole

# A limit on both sides shuts out infinities, and NaN, which some engines rank above them.
_HUGE = 1e308
# Without a subquery, each term of a softmax repeats every logit.
_MOST_REPEATED_LOGITS = 60
_LINE = 100
_STORE_THE_SCORE = "Use the Python rule, or store the score in a column and certify that."


def sql_rule(recipe: Recipe, dialect: str) -> str:
    code = _decided(recipe.rule.decision, _Expression(recipe, dialect))
    if "\0" in code:
        raise InputError(
            "A column or group has a NUL character in its name, which SQL cannot hold. Use the Python rule."
        )
    return code


class _Expression:
    def __init__(self, recipe: Recipe, dialect: str) -> None:
        self.recipe, self.rule, self.columns = recipe, recipe.rule, recipe.rule.columns
        self.dialect, self.sql = dialect, ENGINES[dialect]
        # The conditions without which a row abstains.
        self.usable: list[str] = []
        # Each class's probability or logit, in the order of the classes.
        self.values: list[str] = []
        self.limits = recipe.limits
        for column, value in self.rule.scope.items():
            name = group_name(value)
            self.usable.append(f"{self._name(column, [name])} = {self.sql.literal(name)}")
        if recipe.required_prediction:
            self._require_prediction(recipe.required_prediction)
        if recipe.outputs == "binary":
            self.score = self._binary()
        elif recipe.outputs:
            self.score = self._classes()
        if self.columns.score or not recipe.outputs:
            self.score = self._number(self._cell(self.columns.score or "score"))

    def accepting(self, cut: str) -> str:
        conditions = [*self.usable, self._reaches(self.rule.comparison, cut)]
        if len(line := f"COALESCE({' AND '.join(conditions)}, {self.sql.false})") <= _LINE and "\n" not in line:
            return line
        return "COALESCE(\n  " + "\n  AND ".join(conditions) + f",\n  {self.sql.false}\n)"

    def with_zones(self, zones: Zones) -> str:
        lines = ["CASE"]
        if self.usable:
            usable = "\n    AND ".join(self.usable)
            lines.append(f"  WHEN NOT COALESCE({usable}, {self.sql.false}) THEN 'review'")
        for word, comparison, cut in self.recipe.zone_cuts(zones):
            lines.append(f"  WHEN {self._reaches(comparison, self.constant(cut))} THEN '{word}'")
        return "\n".join([*lines, "  ELSE 'review'", "END"])

    def group_cut(self, groups: GroupThresholds) -> str:
        """NULL for a group that has no threshold."""
        cuts = {name: self.constant(cut) for name, cut in self.recipe.group_cuts(groups).items()}
        if column := self.recipe.group_column:
            spelled = {way: cut for name, cut in cuts.items() for way in (name, *groups.spellings.get(name, ()))}
            return _case(self._name(column, cuts), [(self.sql.literal(way), cut) for way, cut in spelled.items()])
        by_class = [cuts.get(name, "NULL") for name in self.columns.classes]
        if self.columns.positive_only:
            return by_class[self.recipe.positive]
        return _case(self._top, zip(self.values, by_class, strict=True))

    def constant(self, value: float) -> str:
        return self.sql.constant(min(max(float(value), -_HUGE), _HUGE))

    def _reaches(self, comparison: Comparison, cut: str) -> str:
        if self.recipe.compares_logit:
            # A logit of −∞ is a sure answer.
            return f"{self.score} {comparison} {cut}"
        least, most = map(self.constant, self.limits)
        low, high = (cut, most) if comparison == ">=" else (least, cut)
        return f"{self.score} BETWEEN {low} AND {high}"

    def _require_prediction(self, column: str) -> None:
        place = self.recipe.name_place(column)
        value = self.sql.value(self._cell(column))
        self.usable.append(self.sql.is_filled.format(value))
        # In a column of numbers, a blank may be NaN, and −1 may print as −1.0.
        gaps = [*self.columns.unlabelled, *(f"{gap}.0" for gap in self.columns.unlabelled if is_whole(gap))]
        gaps += [] if place.content == "text" else ["NaN", "nan"]
        if gaps:
            listed = ", ".join(map(self.sql.literal, gaps))
            self.usable.append(f"TRIM({self.sql.text.format(value)}) NOT IN ({listed})")

    def _binary(self) -> str:
        value = self._number(self._cell(self.columns.per_class[0]))
        if self.columns.logits:
            self.usable.append(f"{value} < {self.constant(_HUGE)}")
            self.values = [f"-{value}", value]
        else:
            self._require_probability(value, MOST_PROBABILITY)
            self.values = [f"1 - {self.sql.double.format(value)}", value]
        return value if self.columns.positive_only else self._top

    def _classes(self) -> str:
        width = len(self.columns.classes)
        if width > self.sql.most_classes:
            raise InputError(f"{self.dialect} cannot take {width:,} classes in one expression. {_STORE_THE_SCORE}")
        cells = [self._cell(column) for column in self.columns.per_class]
        if self.recipe.outputs == "list":
            self.usable.append(f"{self.sql.length(cells[0])} = {width}")
            cells = [cells[0].item(index) for index in range(width)]
        self.values = list(map(self._number, cells))
        # Each value is tested, because GREATEST skips NULL in some engines.
        if self.columns.logits:
            self.usable += [f"{value} < {self.constant(_HUGE)}" for value in self.values]
            self.usable.append(f"{self._top} > {self.constant(-_HUGE)}")
            return self._softmax() if self.recipe.has_softmax else ""
        may_be_percentages = self.columns.score or self.limits[1] > 2
        for value in self.values:
            self._require_probability(value, MOST_PERCENT if may_be_percentages else MOST_PROBABILITY)
        if may_be_percentages:
            self.usable.append(f"({self._top} <= {MOST_PROBABILITY} OR ABS({_sum(self.values, ' ')} - 100) < 2)")
        return self.values[self.recipe.positive] if self.columns.positive_only else self._top

    def _require_probability(self, value: str, most: float) -> None:
        self.usable.append(f"{value} BETWEEN {LEAST_PROBABILITY} AND {most}")

    def _softmax(self) -> str:
        if not self.sql.has_subqueries and len(self.values) > _MOST_REPEATED_LOGITS:
            raise InputError(f"This rule is too long to write for {self.dialect}. {_STORE_THE_SCORE}")
        largest = self.sql.double.format(self._top)
        top = "top_logit" if self.sql.has_subqueries else largest
        while top in (self._cell(column).header.lower() for column in self.columns.per_class):
            top += "_"
        # PostgreSQL stops with an error where EXP would give 0.
        terms = [f"EXP({self.sql.greatest}({value} - {top}, -700))" for value in self.values]
        share = terms[self.recipe.positive] if self.columns.positive_only else "1"
        score = f"{share} / (\n    " + _sum(terms, "\n    ") + "\n  )"
        self.limits = 0, 1
        return f"(SELECT {score} FROM (SELECT {largest} AS {top}) AS logits)" if self.sql.has_subqueries else score

    @property
    def _top(self) -> str:
        """The likeliest class is the first that has this value."""
        values = ", ".join(self.values)
        if len(values) > _LINE / 2:
            values = "\n    " + ",\n    ".join(self.values) + "\n  "
        return f"{self.sql.greatest}({values})"

    def _number(self, cell: Cell) -> str:
        self.usable += self.sql.is_number(cell)
        return self.sql.number(cell)

    def _name(self, column: str, names: Collection[str]) -> str:
        self.recipe.name_place(column)
        self.recipe.require_plain_names(column, names)
        text = self.sql.text.format(self.sql.value(self._cell(column)))
        return f"COALESCE({text}, '')" if "" in names else text

    def _cell(self, column: str) -> Cell:
        place = self.recipe.place(column)
        if place.expression is not None:
            raise InputError(
                f"The column {column!r} is made by an expression, which SQL cannot repeat. "
                "Use the Python rule, or store that value in a column and certify again."
            )
        if place.has_twin and not self.sql.matches_case:
            raise InputError(
                f"Another header differs from {column!r} only in letter case or spaces, and {self.dialect} could read "
                "that column instead. Rename one and certify again, or use the Python rule."
            )
        return Cell(place.path[0], place.path[1:])


@singledispatch
def _decided(decision: Decision, expression: _Expression) -> str:
    (threshold,) = decision.cuts
    return expression.accepting(expression.constant(expression.recipe.cut(threshold)))


@_decided.register
def _(decision: GroupThresholds, expression: _Expression) -> str:
    return expression.accepting(expression.group_cut(decision))


@_decided.register
def _(decision: Zones, expression: _Expression) -> str:
    return expression.with_zones(decision)


def _case(key: str, table: Iterable[tuple[str, str]]) -> str:
    return f"CASE {key}\n" + "".join(f"    WHEN {when} THEN {then}\n" for when, then in table) + "  END"


def _sum(terms: Sequence[str], gap: str) -> str:
    """Adds in NumPy's order, which decides a score that is nearly 1: by halves, and within those in eight lanes."""

    def added(*parts: str) -> str:
        return f"({f'{gap}+ '.join(parts)})" if len(parts) > 1 else parts[0]

    if len(terms) < 8:
        return f"{gap}+ ".join(terms)
    if len(terms) > 128:
        half = len(terms) // 16 * 8
        return added(f"({_sum(terms[:half], gap)})", f"({_sum(terms[half:], gap)})")
    whole = len(terms) // 8 * 8
    lanes = [added(*terms[lane:whole:8]) for lane in range(8)]
    while len(lanes) > 1:
        lanes = [added(*pair) for pair in zip(lanes[::2], lanes[1::2], strict=True)]
    return f"{gap}+ ".join([*lanes, *terms[whole:]])
