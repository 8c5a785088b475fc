"""From a file or a frame to its certificate."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from selective.core.errors import InputError
from selective.jobs.candidates import certify_best, model_candidates, score_candidates
from selective.jobs.certify import Certified, certify_dataset
from selective.jobs.opening import Reading, open_file
from selective.tables.reading import no_progress
from selective.tables.source import Progress


class Contest(NamedTuple):
    """What to compare, if anything: score columns with their directions, or the models that a column names."""

    scores: Sequence[str] | None = None
    directions: Mapping[str, str] | None = None
    model: str | None = None


def certify_source(
    data: Any,
    reading: Reading,
    contest: Contest,
    epsilon: float,
    delta: float,
    method: str | None,
    progress: Progress = no_progress,
) -> Certified:
    if contest.scores is not None and contest.model:
        raise InputError("Compare scores or models, not both.")
    if contest.directions and contest.scores is None:
        raise InputError("--direction goes with --candidates. For one score, use --lower-is-better.")
    opened = open_file(data, reading.options, progress)
    if contest.scores is not None:
        candidates = score_candidates(opened, reading.columns, contest.scores, contest.directions or {})
    elif contest.model:
        candidates = model_candidates(opened, reading.columns, contest.model)
    else:
        return certify_dataset(opened.labelled(reading.columns), epsilon, delta, method)
    return certify_best(candidates, epsilon, delta, method)
