"""A rule as one SQL expression that is never NULL."""

from typing import NamedTuple

from sqlglot import exp

from selective.core.classes import group_name
from selective.core.decisions import GroupThresholds, Zones
from selective.core.errors import InputError
from selective.rules.code.recipe import LARGEST, LEAST_PROBABILITY, MOST_PERCENT, MOST_PROBABILITY, Recipe
from selective.rules.code.sql_builder import Builder, Node
from selective.rules.code.sql_names import NameCell

# PostgreSQL selects at most 1,664 values.
_MOST_CLASSES = 1500
# Stands for a logit of −∞, which not every engine has.
_RULED_OUT = "-1e300"
# Tells 1.234 from 0.234, and from 1.23% or 1.2e3.
_MAY_BE_THOUSANDS = """x = REPLACE(REPLACE(UPPER(x), 'E', ''), '%', '')
    AND x NOT LIKE '0%' AND SUBSTR(x, 1, 2) NOT IN ('-0', '−0', '+0')"""


class _Outputs(NamedTuple):
    """What a row's class probabilities or logits give."""

    usable: list[Node]
    score: Node
    # The likeliest class is the first whose value is the top one.
    top: Node
    values: list[Node]


def sql_rule(recipe: Recipe, dialect: str) -> str:
    rule, columns = recipe.rule, recipe.rule.columns
    headers = [*columns.used, columns.group or "", *(place.path[0] for place in rule.places.values() if place.path)]
    sql = Builder(dialect, headers)
    usable = []
    for column, value in rule.scope.items():
        found = NameCell(sql, recipe, column).lookup({group_name(value): exp.Literal.number(1)}, {}, [])
        usable.append(sql.fill("x = 1", x=found))
    if column := recipe.required_prediction or "":
        usable.append(sql.fill("NOT x", x=NameCell(sql, recipe, column).is_blank()))
        if gaps := {gap: exp.Literal.number(1) for gap in columns.unlabelled}:
            usable.append(sql.fill("x IS NULL", x=NameCell(sql, recipe, column).lookup(gaps, {}, [])))
    outputs = None
    if recipe.outputs:
        outputs = _binary(sql, recipe) if recipe.outputs == "binary" else _classes(sql, recipe)
        usable += outputs.usable
    score = (
        outputs.score if outputs and not columns.score else sql.named(_number(sql, recipe, columns.score or "score"))
    )

    def reaches(comparison: str, cut: Node) -> Node:
        least, most = recipe.limits
        if not columns.score and (least, most) == (-LARGEST, LARGEST):
            return sql.fill(f"score {comparison} cut", score=score, cut=cut)
        # This also shuts out infinities, and NaN, which some engines rank above them.
        low, high = (cut, most) if comparison == ">=" else (least, cut)
        return sql.fill("score BETWEEN low AND high", score=score, low=low, high=high)

    if isinstance(rule.decision, Zones):
        zones = exp.case()
        if usable:
            zones = zones.when(sql.fill("NOT x", x=sql.or_false(sql.all_of(usable))), sql.node("review"))
        for word, comparison, cut in recipe.zone_cuts(rule.decision):
            zones = zones.when(reaches(comparison, sql.cut(cut, comparison)), sql.node(word))
        return sql.written(zones.else_(sql.node("review")))
    if isinstance(rule.decision, GroupThresholds):
        accepted = reaches(rule.comparison, _group_cut(sql, recipe, rule.decision, outputs))
    else:
        accepted = reaches(rule.comparison, sql.cut(recipe.cut(rule.decision.threshold), rule.comparison))
    return sql.written(sql.or_false(sql.all_of([*usable, accepted])))


def _group_cut(sql: Builder, recipe: Recipe, groups: GroupThresholds, outputs: _Outputs | None) -> Node:
    cuts = {name: sql.cut(cut, recipe.rule.comparison) for name, cut in recipe.group_cuts(groups).items()}
    if column := recipe.group_column:
        refused = [name for name in groups.thresholds if name not in cuts]
        return NameCell(sql, recipe, column).lookup(cuts, groups.spellings, refused)
    by_class = [cuts.get(name, exp.null()) for name in recipe.rule.columns.classes]
    if recipe.rule.columns.positive_only:
        return by_class[recipe.positive]
    assert outputs is not None
    return sql.lookup(outputs.top, zip(outputs.values, by_class, strict=True))


def _binary(sql: Builder, recipe: Recipe) -> _Outputs:
    columns = recipe.rule.columns
    value = _class_value(sql, recipe, columns.per_class[0])
    if columns.logits:
        usable = sql.fill("x <= high", x=value, high=LARGEST)
        other, top = sql.fill("-x", x=value), sql.fill("ABS(x)", x=value)
    else:
        usable = sql.fill("x BETWEEN low AND high", x=value, low=LEAST_PROBABILITY, high=MOST_PROBABILITY)
        other = sql.fill("1 - x", x=value)
        top = sql.greatest([other, value])
    return _Outputs([usable], value if columns.positive_only else top, top, [other, value])


def _classes(sql: Builder, recipe: Recipe) -> _Outputs:
    columns, usable = recipe.rule.columns, []
    if (width := len(columns.classes)) > _MOST_CLASSES:
        raise InputError(
            f"SQL engines cannot take {width:,} classes in one expression. "
            "Use the Python rule, or store the score in a column and certify that."
        )
    if recipe.outputs == "list":
        (column,) = columns.per_class
        array = sql.named(sql.fill(sql.engine.array, x=sql.cell(column, recipe.place(column))))
        usable.append(sql.fill(f"x = {width}", x=sql.fill(sql.engine.length, x=array)))
        items = [sql.fill(sql.engine.item.format(from_0=index, from_1=index + 1), x=array) for index in range(width)]
        values = [_output(sql, recipe, item, sql.number(item)) for item in items]
    else:
        values = [_class_value(sql, recipe, column) for column in columns.per_class]
    top = sql.named(sql.greatest(values))
    # Each value is tested, because GREATEST skips NULL in some engines.
    if not columns.logits:
        usable += [sql.fill("x >= low", x=value, low=LEAST_PROBABILITY) for value in values]
        in_range = "top <= one OR (top <= hundred AND ABS(total - 100) < 2)"
        usable.append(sql.fill(in_range, top=top, one=MOST_PROBABILITY, hundred=MOST_PERCENT, total=sql.total(values)))
        return _Outputs(usable, values[recipe.positive] if columns.positive_only else top, top, values)
    usable += [sql.fill("x <= high", x=value, high=LARGEST) for value in values]
    usable.append(sql.fill(f"top > {_RULED_OUT}", top=top))
    # PostgreSQL stops with an error where EXP would give 0.
    terms = [sql.fill(f"EXP({sql.engine.greatest}(x - top, -700))", x=value, top=top) for value in values]
    share = terms[recipe.positive] if columns.positive_only else exp.Literal.number(1)
    return _Outputs(usable, sql.fill("share / total", share=share, total=sql.total(terms)), top, values)


def _class_value(sql: Builder, recipe: Recipe, column: str) -> Node:
    return _output(sql, recipe, sql.cell(column, recipe.place(column)), _number(sql, recipe, column))


def _output(sql: Builder, recipe: Recipe, cell: Node, number: Node) -> Node:
    if recipe.rule.columns.logits:
        template = f"CASE WHEN LOWER(x) IN ('-inf', '-infinity') THEN {_RULED_OUT} ELSE number END"
        number = sql.fill(template, x=sql.fill(sql.engine.text, x=cell), number=number)
    return sql.named(number)


def _number(sql: Builder, recipe: Recipe, column: str) -> Node:
    cell = sql.cell(column, recipe.place(column))
    if not recipe.is_spelled(column):
        return sql.number(cell)
    if _may_take_thousands(recipe, column):
        raise InputError(
            f"The column {column!r} holds numbers written like 0,9 or 91%, which may reach a thousand, and SQL cannot "
            "read every way of grouping those. Use the Python rule, or store plain numbers and certify again."
        )
    # 1.234 or 1,234 may be a thousand, which the rule would not answer.
    grouped = f"x LIKE '%_{'.' if recipe.rule.decimal == ',' else ','}___' AND {_MAY_BE_THOUSANDS}"
    plain = "REPLACE(REPLACE(REPLACE(REPLACE(x, '−', '-'), ',', '.'), ' %', '%'), '%', 'e-2')"
    text = sql.named(sql.text(cell, inner_spaces=True))
    respelled = sql.number(sql.named(sql.fill(f"CASE WHEN NOT ({grouped}) THEN {plain} END", x=text)))
    is_text = sql.fill(sql.engine.is_text, x=cell)
    return sql.fill("CASE WHEN a THEN b ELSE c END", a=is_text, b=respelled, c=sql.number(cell))


def _may_take_thousands(recipe: Recipe, column: str) -> bool:
    rule = recipe.rule
    if column != rule.columns.score:
        return False
    answered_ends = recipe.limits if isinstance(rule.decision, Zones) else [recipe.limits[rule.comparison == ">="]]
    return max(map(abs, [*answered_ends, *rule.decision.cuts])) >= 1000
