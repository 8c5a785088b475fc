"""What applying a certificate did."""

from selective.core.applied import Applied, Triaged
from selective.core.results import Summary, summarize
from selective.wording import numbers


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


def escaped(cells: int, remedy: str) -> str:
    return (
        f"{numbers.plural(cells, 'cell')} that a spreadsheet would run as a formula got a leading apostrophe. "
        f"To leave every cell as it was, {remedy}."
    )
