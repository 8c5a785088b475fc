"""A rule as a Python module with the function `accepts(row)`."""

import re
from collections.abc import Iterable
from functools import singledispatch
from textwrap import indent

from selective.core.classes import group_name
from selective.core.decisions import Decision, GroupThresholds, Zones
from selective.core.provenance import Place, columns_read
from selective.rules.code import python_helpers as helpers
from selective.rules.code.recipe import (
    LARGEST,
    LEAST_PROBABILITY,
    MOST_PERCENT,
    MOST_PROBABILITY,
    SOFTMAX_ROUNDING,
    Recipe,
    numbers_named,
)

_LINE = 100
_MAY_BE_TYPED = re.compile(r"-?[\d.]+|true|false")


def python_rule(recipe: Recipe) -> str:
    return _written(recipe.rule.decision, recipe)


@singledispatch
def _written(decision: Decision, recipe: Recipe) -> str:
    (threshold,) = decision.cuts
    return _Module(recipe, refusal="False").accepting(repr(recipe.cut(threshold)))


@_written.register
def _(decision: GroupThresholds, recipe: Recipe) -> str:
    return _Module(recipe, refusal="False").with_groups(decision)


@_written.register
def _(decision: Zones, recipe: Recipe) -> str:
    return _Module(recipe, refusal='"review"').with_zones(decision)


class _Module:
    """Gathers the lines of the main function, and the imports, constants and helpers that they use."""

    def __init__(self, recipe: Recipe, refusal: str) -> None:
        self.recipe, self.rule, self.columns, self.refusal = recipe, recipe.rule, recipe.rule.columns, refusal
        self.imports, self.helpers = {"math", "unicodedata"}, [helpers.NUMBER]
        self.constants: list[str] = []
        self.lines: list[str] = []
        self._read_row()

    def with_groups(self, decision: GroupThresholds) -> str:
        cuts = self.recipe.group_cuts(decision).items()
        self._constant("THRESHOLDS", (f"{name!r}: {value!r}" for name, value in cuts), "{}")
        group = self._group(decision)
        self.lines.append(f"group = {group}")
        self._refuse("group not in THRESHOLDS")
        return self.accepting("THRESHOLDS[group]")

    def accepting(self, cut: str) -> str:
        self.lines.append(f"return {self._measure} {self.rule.comparison} {cut}")
        return self._text("accepts")

    def with_zones(self, zones: Zones) -> str:
        for word, comparison, cut in self.recipe.zone_cuts(zones):
            self.lines += [f"if {self._measure} {comparison} {cut!r}:", f'    return "{word}"']
        self.lines.append('return "review"')
        return self._text("decide") + '\n\n\ndef accepts(row):\n    return decide(row) != "review"'

    def _read_row(self) -> None:
        """Refuse a row that cannot be answered, and work out the score of any other."""
        if any(map(_MAY_BE_TYPED.fullmatch, columns_read(self.columns, self.rule.model))):
            self._use(helpers.HEADERS)
            self.lines.append("row = by_header(row)")
        for column, value in self.rule.scope.items():
            self._refuse(f"{self._name(column, [group_name(value)])} != {group_name(value)!r}")
        if column := self.recipe.required_prediction or "":
            self._use(helpers.TEXT)
            self._refuse(f"not text({self._cell(self.recipe.name_place(column))})")
            if gaps := self.columns.unlabelled:
                self._refuse(f"{self._name(column, gaps)} in {gaps!r}")
        if self.recipe.outputs == "binary":
            self._binary()
        elif self.recipe.outputs:
            self._classes()
        if self.columns.score:
            self.lines.append(f"score = {self._number(self.columns.score)}")
        low, high = self.recipe.limits
        ends = [*([f"score < {low!r}"] if low > -LARGEST else []), *([f"score > {high!r}"] if high < LARGEST else [])]
        if unusable := [*(["not math.isfinite(score)"] if self.columns.score else []), *ends]:
            self._refuse(" or ".join(unusable))

    @property
    def _measure(self) -> str:
        if self.recipe.compares_logit:
            return "logit" if self.columns.positive_only else "abs(logit)"
        return "score"

    @property
    def _positive(self) -> str:
        return f"values[{self.recipe.positive}]"

    def _binary(self) -> None:
        value = self._number(self.columns.per_class[0])
        if self.columns.logits:
            self.lines.append(f"logit = {value}")
            self._refuse("not logit < math.inf")
            if self.recipe.compares_logit:
                self.lines.append("# The certified probability, as a logit.")
            return
        self.lines.append(f"probability = {value}")
        self._refuse(f"not {LEAST_PROBABILITY!r} <= probability <= {MOST_PROBABILITY!r}")
        if not self.columns.score:
            self.lines.append(
                f"score = {'probability' if self.columns.positive_only else 'max(probability, 1 - probability)'}"
            )

    def _classes(self) -> None:
        self.lines.append(f"values = {self._class_values()}")
        if self.recipe.outputs == "list":
            self._refuse(f"len(values) != {len(self.columns.classes)}")
        if self.columns.logits:
            self.lines.append("top = max(values)")
            self._refuse("top == -math.inf or not all(value < math.inf for value in values)")
        else:
            self.lines.append(f"most = {MOST_PERCENT!r} if abs(sum(values) - 100) < 2 else {MOST_PROBABILITY!r}")
            self._refuse(f"not all({LEAST_PROBABILITY!r} <= value <= most for value in values)")
        if self.recipe.has_softmax:
            self._softmax()
        elif not self.columns.score:
            self.lines.append(f"score = {self._positive if self.columns.positive_only else 'max(values)'}")

    def _class_values(self) -> str:
        per_class = self.columns.per_class
        places = [self.recipe.place(column) for column in per_class]
        if self.recipe.outputs == "list":
            self._use(helpers.NUMBERS, "re")
            return f"numbers({self._cell(places[0], needed=True)})"
        if any(len(place.path) != 1 or place.expression for place in places):
            return _listed(map(self._number, per_class), "[]")
        self._constant("COLUMNS", (repr(place.path[0]) for place in places), "[]")
        return f"[{self._reader(per_class)}(row[column]) for column in COLUMNS]"

    def _softmax(self) -> None:
        share = f"math.exp({self._positive} - top)" if self.columns.positive_only else "1"
        if self.recipe.is_saturated:
            self.imports.add("numpy")
            self.lines.append("# So near to 1, the score depends on NumPy's order of adding.")
            self.lines.append(f"score = {share} / float(numpy.exp(numpy.array(values) - top).sum())")
        else:
            self.lines.append(f"# A softmax. The threshold gives way by {SOFTMAX_ROUNDING:g} of itself, for rounding.")
            self.lines.append(f"score = {share} / math.fsum(math.exp(value - top) for value in values)")

    def _group(self, decision: GroupThresholds) -> str:
        if column := self.recipe.group_column:
            return self._name(column, decision.thresholds)
        classes = self.columns.classes
        if self.columns.positive_only:
            return repr(classes[self.recipe.positive])
        if self.recipe.outputs == "binary":
            return (
                f"{classes[1]!r} if {'logit > 0' if self.columns.logits else 'probability > 0.5'} else {classes[0]!r}"
            )
        self._constant("CLASSES", map(repr, classes), "[]")
        return "CLASSES[values.index(max(values))]"

    def _name(self, column: str, names: Iterable[str]) -> str:
        self.recipe.require_plain_names(column, names)
        self._use(helpers.TEXT)
        self._use(helpers.NAME, "re", "unicodedata")
        cell = self._cell(self.recipe.name_place(column))
        respelled = {value: name for name, value in numbers_named(names).items() if name != repr(value)}
        if not respelled:
            return f"name({cell})"
        self.lines.append(f"cell = {cell}")
        return f"name({respelled!r}.get(cell, cell) if isinstance(cell, (int, float)) else cell)"

    def _number(self, column: str) -> str:
        return f"{self._reader([column])}({self._cell(self.recipe.place(column), needed=True)})"

    def _reader(self, columns: Iterable[str]) -> str:
        if not any(map(self.recipe.is_spelled, columns)):
            return "number"
        self._use(helpers.spelled_number(self.rule.decimal), "re", "unicodedata")
        return "spelled_number"

    def _cell(self, place: Place, needed: bool = False) -> str:
        """Without a `needed` key, every row would quietly abstain, so its absence raises KeyError."""
        if place.expression is not None:
            self._use(helpers.spelled_number(self.rule.decimal), "re", "unicodedata")
            self._use(helpers.fields(self.rule.decimal))
            return f"field({place.expression!r}, row)"
        header, *keys = place.path
        cell = f"row[{header!r}]" if needed else f"row.get({header!r})"
        if not keys:
            return cell
        self._use(helpers.NESTED)
        return f"nested({cell}, {', '.join(map(repr, keys))})"

    def _refuse(self, condition: str) -> None:
        self.lines += [f"if {condition}:", f"    return {self.refusal}"]

    def _use(self, helper: str, *imports: str) -> None:
        self.helpers.append(helper)
        self.imports.update(imports)

    def _constant(self, name: str, items: Iterable[str], brackets: str) -> None:
        self.constants.append(f"{name} = {_listed(items, brackets)}")

    def _text(self, function: str) -> str:
        head = ["\n".join(f"import {name}" for name in sorted(self.imports)), *self.constants]
        main = f"def {function}(row):\n" + indent("\n".join(self.lines), "    ")
        return "\n\n\n".join(["\n\n".join(head), *map(str.strip, dict.fromkeys(self.helpers)), main])


def _listed(items: Iterable[str], brackets: str) -> str:
    items = list(items)
    inside = ", ".join(items)
    if len(inside) > _LINE - 20:
        inside = "\n" + "".join(f"    {item},\n" for item in items)
    return brackets[0] + inside + brackets[1]
