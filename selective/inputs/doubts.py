"""Signs in a labelled file that a claim made from it could be false. Each stops the job until it is answered."""

import math
from collections.abc import Iterator

import numpy as np

from selective.core.arrays import Bools
from selective.core.concerns import Concern, Remedy, doubt
from selective.core.reading import GRADE_ROLES, Columns
from selective.core.samples.suspicion import decided_by_score, how_labelled_rows_differ, none_wrong, score_of_true_class
from selective.core.samples.units import Sample
from selective.inputs.blocks import doubtful_parts
from selective.inputs.guessing.offers import possible_outcomes
from selective.inputs.guessing.pairs import side_by_side
from selective.inputs.guessing.preview import Preview
from selective.inputs.labelling import Labelled
from selective.inputs.repeats import repeated_rows
from selective.inputs.unevenness import unlike_scores
from selective.tables import names
from selective.tables.headers import words
from selective.wording.numbers import plural


def doubts_about(
    preview: Preview, columns: Columns, rows: Labelled, sample: Sample, answered: Bools | None, is_drawn: bool
) -> Iterator[Concern | None]:
    """`answered` marks the rows that a certificate answers, where this file is to test one.

    `is_drawn` says that they are a sheet's. The claim is then about the pool, whatever repeats in it.
    """
    yield _left_out(columns, rows, answered)
    yield _labelled_at_random(rows) if columns.judge else _ungraded_by_score(columns, rows, answered)
    yield from doubtful_parts(preview, columns, rows)
    yield _other_answers(preview, columns)
    yield _unused_weights(preview, columns) or _chances_as_weights(columns, rows)
    yield _judge_as_truth(columns)
    # New rows are held against the certificate's own rate instead.
    too_good = decided_by_score(sample) or (none_wrong(sample) if answered is None else None)
    yield too_good and doubt(too_good.kind, too_good.text, *possible_outcomes(preview, columns))
    if columns.score and not columns.positive_only:
        yield score_of_true_class(sample)
    yield None if is_drawn else repeated_rows(preview, columns, rows)


def _left_out(columns: Columns, rows: Labelled, answered: Bools | None) -> Concern | None:
    count = len(rows.ungraded) if answered is None else int(answered[rows.ungraded].sum())
    if not count:
        return None
    return doubt(
        "left-out",
        f"{plural(count, 'row')} would be left out for what {columns.outcome!r} holds. Hard rows are often the ones "
        "with no clear outcome, so leaving them out can hide errors.",
        *rows.ways_to_keep,
    )


def _ungraded_by_score(columns: Columns, rows: Labelled, answered: Bools | None) -> Concern | None:
    without, labelled = rows.ungraded_scores, rows.scores
    if answered is not None:
        without, labelled = without[answered[rows.ungraded]], labelled[answered[rows.kept]]
    return None if columns.count or columns.weight else unlike_scores(without, labelled)


def _labelled_at_random(rows: Labelled) -> Concern | None:
    assert rows.collection.judge is not None
    difference = how_labelled_rows_differ(rows.scores, rows.collection.judge, ~np.isnan(rows.correct))
    return doubt("random-labels", difference) if difference else None


def _other_answers(preview: Preview, columns: Columns) -> Concern | None:
    """With models side by side, conf_b goes with pred_b and not with pred_a."""
    role = next(iter(columns.named(*GRADE_ROLES)), "prediction")
    graded = getattr(columns, role)
    if not (columns.score and graded):
        return None
    score, own = set(words(columns.score)), set(words(graded))
    for name in preview.spare(columns):
        other = set(words(name))
        is_sibling = bool(other & own) and len(other - own) == len(own - other) > 0
        if is_sibling and other - own <= score and not (own - other) & score and not names.score(name):
            return doubt(
                "same-answers",
                f"{columns.score!r} seems to belong with {name!r}, but it would be graded by {graded!r}.",
                Remedy(f"Use {name!r}", {role: name}),
                *side_by_side(preview),
            )
    return None


def _unused_weights(preview: Preview, columns: Columns) -> Concern | None:
    def varies(name: str) -> bool:
        values = preview.numbers(name)
        values = values[np.isfinite(values)]
        return len(values) > 0 and 0 <= values.min() < values.max()

    if columns.count and names.is_sampling_weight(columns.count):
        text = f"{columns.count!r} is named like a sampling weight. As a count it claims more labels than there are."
        if columns.errors or columns.correct_count:
            return doubt("unweighted", f"{text} If it is one, the file needs one row for each label.")
        return doubt("unweighted", text, Remedy("It is a sampling weight", {"weight": columns.count, "count": None}))
    harm = "If some rows were likelier to be sampled than others, the guarantee does not hold."
    for name in [] if columns.weight else preview.spare(columns):
        if names.is_sampling_weight(name) and varies(name):
            remedy = Remedy("It is a sampling weight", {"weight": name})
            return doubt("unweighted", f"{name!r} is named like a sampling weight, but is not used. {harm}", remedy)
        if names.is_sampling_chance(name) and varies(name):
            remedy = Remedy("It is that chance", {"sampling_chance": name})
            return doubt("unweighted", f"{name!r} is named like the chance of being sampled. {harm}", remedy)
    return None


def _chances_as_weights(columns: Columns, rows: Labelled) -> Concern | None:
    weights = rows.collection.weights
    if weights is None or not columns.weight or columns.sampling_chance or not names.may_be_chance(columns.weight):
        return None
    # Weights are often scaled to add up to 1.
    if not weights.min() < weights.max() <= 1 or math.isclose(weights.sum(), 1, rel_tol=0.01):
        return None
    return doubt(
        "weights",
        f"The weights in {columns.weight!r} are all at most 1, like chances of being sampled. A weight is 1 divided by "
        "that chance, so these would favour the wrong rows.",
        Remedy("They are chances", {"sampling_chance": columns.weight, "weight": None}),
    )


def _judge_as_truth(columns: Columns) -> Concern | None:
    role = next(iter(columns.named(*GRADE_ROLES)), "label")
    grade = getattr(columns, role)
    if not grade or columns.judge or not names.is_judge(grade):
        return None
    return doubt(
        "judge",
        f"{grade!r} is named like a judge's grade. Taken as the truth, it leaves out the errors that the judge missed. "
        "True grades on a random few rows correct that.",
        Remedy("Name them, and take this as the judge", {role: ..., "judge": grade}),
    )
