"""Find a rule's columns in a new table, so that it reads the same score, answer and group there."""

from dataclasses import replace

from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import InputError
from selective.core.reading import PER_CLASS_ROLES, Columns
from selective.inputs.classes import classes_of_columns, spelled_as_labels
from selective.inputs.columns import resolved
from selective.rules.rule import Rule
from selective.tables import names
from selective.tables.headers import find_column, squashed
from selective.tables.table import Table
from selective.wording.numbers import listed


def bind(rule: Rule, table: Table, given: Columns) -> Rule:
    """The same rule in this table's column names. `given` names the columns that were renamed."""
    columns = _columns(rule.columns, table, resolved(given, table.names))
    table.require_usable(columns.used | {columns.group or ""})
    # A table without the column of models is taken to hold the certified one alone.
    models = find_column(rule.model[0], table.names) if rule.model else None
    return replace(rule, columns=columns, model=(models, rule.model[1]) if rule.model and models else None)


def _columns(saved: Columns, table: Table, given: Columns) -> Columns:
    def needed(name: str, role: str) -> str:
        if (found := find_column(name, table.names)) is None:
            question = f"The certificate reads the column {name!r}, but this file has {listed(table.names)}."
            raise Question(question, supply(role, "Name the one to use"))
        return found

    def optional(name: str | None) -> str | None:
        return find_column(name, table.names) if name else None

    _require_same_kind(saved, given)
    role = "logits" if saved.logits else "probabilities"
    columns = Columns(
        score=given.score or (needed(saved.score, "score") if saved.score else None),
        lower_is_better=saved.lower_is_better,
        prediction=None if saved.positive_only else given.prediction or optional(saved.prediction),
        group=given.group or (needed(saved.group, "group") if saved.group else None),
        group_by_prediction=saved.group_by_prediction and not given.group,
        count=given.count or optional(saved.count),
        classes=saved.classes if saved.positive_only else (),
        positive_class=saved.positive_class if saved.positive_only else None,
        positive_only=saved.positive_only,
        unlabelled=saved.unlabelled,
    )
    if given.per_class:
        columns = replace(columns, probabilities=given.probabilities, logits=given.logits)
    elif not columns.score or all(map(optional, saved.per_class)):
        columns = replace(columns, **{role: tuple(needed(name, role) for name in saved.per_class)})  # type: ignore[arg-type]
    if columns.per_class:
        classes = given.classes or _classes_in_order(saved, columns.per_class, table)
        columns = replace(columns, classes=classes, positive_class=saved.positive_class)
    # Where a prediction overruled the likeliest class, that class is not the answer that was certified.
    overruled = saved.prediction and columns.per_class
    if not columns.prediction and (overruled or (columns.group_by_prediction and not columns.per_class)):
        needed(saved.prediction or "prediction", "prediction")
    return columns


def _require_same_kind(saved: Columns, given: Columns) -> None:
    if given.lower_is_better not in (None, saved.lower_is_better):
        raise InputError("The certificate already fixes whether lower or higher scores are better.")
    if given.per_class and not saved.per_class:
        raise InputError(f"The certificate is for the score in {saved.score!r}, not for class probabilities.")
    if given.score and not saved.score and saved.positive_class is not None:
        raise Question(
            f"The certificate works its score out from the probability of the class {saved.positive_class!r}.",
            *(Remedy(f"It holds {role}", {role: (given.score,), "score": None}) for role in PER_CLASS_ROLES),
        )


def _classes_in_order(saved: Columns, per_class: tuple[str, ...], table: Table) -> tuple[str, ...]:
    """The certificate's classes in the order of the new columns, which may differ from the old."""
    if saved.positive_class is not None and len(saved.per_class) == 1:
        renamed = squashed(per_class[0]) != squashed(saved.per_class[0])
        if len(per_class) > 1 or (renamed and names.ends_with(per_class[0], saved.classes[0])):
            raise InputError(f"The certificate needs one column, for the class {saved.positive_class!r}.")
        return saved.classes
    if len(per_class) == 1:
        suggested = spelled_as_labels(table.class_names, saved.classes)
    elif list(map(squashed, per_class)) == list(map(squashed, saved.per_class)):
        return saved.classes
    else:
        # Columns that were matched to their classes by position keep those classes under their old names.
        old = dict(zip(classes_of_columns(saved.per_class, saved.classes), saved.classes, strict=False))
        suggested = [old.get(name, name) for name in classes_of_columns(per_class, old.keys() | set(saved.classes))]
    if sorted(suggested) == sorted(saved.classes):
        return tuple(suggested)
    if set(suggested).isdisjoint(saved.classes):
        return saved.classes
    raise Question(
        f"The certificate's classes are {listed(saved.classes)}, but this file's seem to be {listed(suggested)}.",
        supply("classes", "List the classes in column order"),
    )
