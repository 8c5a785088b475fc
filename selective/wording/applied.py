"""What applying a certificate did, and what to say when it was made from only some of a file's rows."""

from collections.abc import Mapping, Sequence

from selective.core.applied import Applied, Triaged
from selective.core.concerns import Concern, Remedy, doubt, supply
from selective.core.conditions import condition_key, in_words
from selective.core.reading import Columns
from selective.core.results import Summary, summarize
from selective.wording import numbers

_MOST_NAMED = 8


@summarize.register
def _(applied: Applied) -> Summary:
    share = f"{numbers.plural(applied.rows, 'row')} ({numbers.percent(applied.coverage)})"
    return Summary(f"Answered {applied.accepted:,} of {share}.{_causes(applied, 'abstained')}")


@summarize.register
def _(applied: Triaged) -> Summary:
    return Summary(
        f"Of {numbers.plural(applied.rows, 'row')}, {applied.called_negative:,} called negative, "
        f"{applied.called_positive:,} called positive and {applied.review:,} left to review."
        f"{_causes(applied, 'went to review')}"
    )


def _causes(applied: Applied, outcome: str) -> str:
    causes = {
        "a missing score or prediction": applied.missing_score,
        "an unseen group": applied.unseen_group,
        "a group without a threshold": applied.refused_group,
        "a score far beyond the certificate's range": applied.off_scale,
        "belonging to another model or part of the file": applied.out_of_scope,
    }
    return "".join(f" {count:,} {outcome} for {cause}." for cause, count in causes.items() if count)


def listed_groups(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(repr(name[:60]) if name else "(blank)" for name in names[:_MOST_NAMED]) + more


def unseen_warning(unseen: Sequence[str], known: Sequence[str]) -> str:
    return (
        f"The certificate never saw {listed_groups(unseen)}, so those rows get no answer. "
        f"Its groups are {listed_groups(known)}."
    )


def no_scores(fields: Mapping[str, str]) -> Concern:
    made = "; ".join(f"{name} = {expression}" for name, expression in fields.items())
    if not fields:
        return Concern("No row has a usable score and prediction.")
    text = f"No row has a usable score and prediction. The certificate makes columns ({made})."
    return Concern(text, (supply("fields", "If this file differs, make them anew"),))


def shift_warning(coverage: float, calibrated_coverage: float) -> str:
    return (
        f"Coverage is {numbers.percent(coverage)} here but was {numbers.percent(calibrated_coverage)} "
        "in calibration. The data may have shifted, and the guarantee does not hold under shift. "
        "Label some of these rows and check the certificate on them."
    )


ANY_SCALE = Remedy("They are the same score, on the same scale", {"any_scale": True})


def off_scale(rows: int, first: str, calibrated: tuple[float, float], others: bool) -> Concern:
    """With `others`, some scores are on the scale."""
    text = (
        f"The certificate is for scores from {calibrated[0]:.4g} to {calibrated[1]:.4g}, and "
        f"{numbers.plural(rows, 'row')} "
        f"here had one far beyond that. The first is {first}. Such scores may be percentages or failed calls, and are "
        "never answered. Convert them, or leave them blank."
    )
    leave_out = [Remedy("Leave those rows out", {"assume": ("failed-calls",)})] if others else []
    return Concern(text, (*leave_out, ANY_SCALE), "scale")


def collapsed(calibrated: tuple[float, float]) -> Concern:
    text = (
        f"Nearly all the scores here lie in a sliver of the certificate's range, from {calibrated[0]:.4g} to "
        f"{calibrated[1]:.4g}, and would get the same call. They look like another scale. Convert them."
    )
    return Concern(text, (ANY_SCALE,), "scale")


def failed_calls(rows: int, score: float, column: str, answers: Sequence[str]) -> Concern:
    said = f"the answer {numbers.listed(answers, 2)}" if any(answers) else "no answer"
    found = f"{numbers.plural(rows, 'row')} have {said}, and every one has a score of exactly {score}."
    return _may_have_failed(found, None if answers[1:] else column, answers[0])


def never_reached(rows: int, score: float, column: str | None) -> Concern:
    found = f"{numbers.plural(rows, 'row')} have a score of exactly {score}, which no row of the certificate had."
    return _may_have_failed(found, column, str(score))


def _may_have_failed(found: str, column: str | None, value: str) -> Concern:
    """`column` is None if no one value of it marks those rows."""
    text = f"{found} They look like failed calls, and would be answered. If they failed, leave their scores blank."
    remedies = [Remedy("Leave those rows out", {"where": {condition_key(column, "!="): value}})] if column else []
    return doubt("real-answers", text, *remedies)


def larger_cluster(column: str, name: str, size: int, limit: float) -> Concern:
    return doubt(
        "cluster-size",
        f"The certificate holds provided that no cluster has more than {limit:,.10g} rows, but {name[:60]!r} in "
        f"{column!r} has {size:,}. Certify again, with the largest size that can occur.",
    )


def no_wrong_row(rows: int, columns: Columns) -> Concern:
    blank = [] if columns.positive_only else [Remedy("A blank means wrong", {"grades": {"": False}})]
    text = (
        f"Not one of {numbers.plural(rows, 'labelled row')} is wrong, which the certificate's own error rate makes "
        "all but "
        "impossible. The wrong rows may be left blank or kept elsewhere, or the labels may be the model's own answers."
    )
    return doubt("true-labels", text, *blank)


def other_precision(rows: int) -> str:
    return (
        f"{numbers.plural(rows, 'row')} would be answered but for rounding: one file holds its scores as 32-bit "
        "floats, "
        "and the other does not. Store both alike."
    )


def refused_note(groups: Sequence[str]) -> str:
    return f"The certificate has no threshold for {listed_groups(groups)}, so those rows get no answer."


def scale_warning(found: tuple[float, float], calibrated: tuple[float, float]) -> str:
    return (
        f"The scores here run from {found[0]:.4g} to {found[1]:.4g}, but the certificate is for scores from "
        f"{calibrated[0]:.4g} to {calibrated[1]:.4g}. They look like another scale or another score, for which the "
        "threshold means nothing. Convert them, or name the right column."
    )


def escaped(cells: int, remedy: str) -> str:
    return (
        f"{numbers.plural(cells, 'cell')} that a spreadsheet would run as a formula got a leading apostrophe. "
        f"To leave every cell as it was, {remedy}."
    )


OTHER_ROWS = "Only the certificate's own part of the file was used. To use another, say which rows to keep."


def _made_from(column: str, value: str) -> str:
    return f"The certificate was made from rows where {in_words({column: value})}."


def none_here(column: str, value: str) -> str:
    return (
        f"{_made_from(column, value)} This file has no such column, so every row was used. Make sure that they are "
        "all like those."
    )


def which_model(column: str, value: str) -> Concern:
    text = (
        f"{_made_from(column, value)} This file has no such column, so its rows may be another model's. Add the "
        "column, if it holds several."
    )
    return doubt("same-population", text)


def other_rows_only(column: str, value: str) -> Concern:
    text = (
        f"{_made_from(column, value)} This file has none of those. If that column names a model, the threshold says "
        "nothing about these rows."
    )
    return doubt("same-population", text)


def chosen_otherwise(column: str, value: str) -> str:
    return f"{_made_from(column, value)} Other rows were chosen here."


def overruled(column: str, value: str) -> Concern:
    return doubt(
        "same-population", f"{chosen_otherwise(column, value)} The threshold says nothing about another model."
    )


def not_in_code(column: str, value: str) -> str:
    return f"{_made_from(column, value)} The code does not test that, so run it only on rows like those."


def needed_by_code(column: str, value: str) -> str:
    return f"The code answers only rows where {column!r} is {value!r}, so it needs that column."
