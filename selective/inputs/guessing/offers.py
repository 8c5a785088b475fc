"""What a question offers where no name decides: the columns whose values could play the part."""

import itertools
from dataclasses import replace

import numpy as np

from selective.core.agreement import agreement, rise, share_a_class
from selective.core.arrays import Bools
from selective.core.classes import same_class
from selective.core.concerns import Question, Remedy, supply
from selective.core.reading import OUTCOME_ROLES, Columns
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview, best_named
from selective.tables import names
from selective.tables.expressions import unpacked
from selective.tables.headers import squashed
from selective.tables.names import Hint
from selective.tables.suggestions import measurements_inside, numbering
from selective.tables.table import value_text

_MOST_OFFERED, _MOST_PAIRED = 3, 30
_WORDS = "holds words, and a score is a number that rises with confidence."
_LEAST_TO_MOST_SURE = "verylow low lowmedium medium moderate mediumhigh high veryhigh certain"


def possible_scores(preview: Preview, free: list[str]) -> list[str]:
    """Those whose names say so."""
    named = list(filter(preview.is_named_score, free))
    if len(free) > 1:
        # A few rows may all have one score, but a name such as top_p is a setting.
        named = [name for name in named if not preview.is_constant(name, ENOUGH_TO_TELL if name.isalpha() else 2)]
    # A column called prediction may be a probability.
    return best_named(named, names.score) or [
        name for name in free if names.prediction(name) == Hint.CLEAR and preview.is_fractional(name)
    ]


def which_score(preview: Preview, columns: Columns, question: str, scores: list[str], *others: Remedy) -> Question:
    if scores:
        return preview.ask_for("score", question, scores, *others)
    free = preview.spare(columns)
    numeric = [name for name in free if preview.is_numeric(name) and _could_rank(preview, name)]
    field = next(name for name in ("score", "confidence", "top_score") if name not in columns.used)
    inside = [each for name in free for each in measurements_inside(preview.table, name)]
    inside.sort(key=names.score, reverse=True)
    made = [Remedy(f"It is {each}", {"fields": {field: each}}) for each in inside[:_MOST_OFFERED]]
    for name in filter(names.score, free):
        if preview.is_constant(name, fewest=2):
            question += f" {name!r} is the same in every row, so it cannot rank the answers."
        elif _holds_words(preview, name):
            question += f" {name!r} {_WORDS}"
            made.append(_as_numbers(preview, name, field))
    return preview.ask_for("score", question, numeric, *others, first=made)


def require_no_words(preview: Preview, score: str | None) -> None:
    if score and preview.distinct(score) > 1 and _holds_words(preview, score):
        numbered = _as_numbers(preview, score, f"{squashed(score)}_rank")
        changes = {**numbered.changes, "score": f"{squashed(score)}_rank"}
        raise Question(f"{score!r} {_WORDS}", replace(numbered, changes=changes))


def _holds_words(preview: Preview, name: str) -> bool:
    return preview.distinct(name) <= 10 and not (preview.is_numeric(name) or preview.is_list(name))


def _could_rank(preview: Preview, name: str) -> bool:
    """An id, a label, a grade or a constant could not."""
    if preview.is_fractional(name):
        return not (names.is_truth(name) or preview.is_constant(name, fewest=2))
    is_id = names.identifier(name) or names.is_time(name) or preview.distinct(name) == len(preview.table)
    is_class = preview.distinct(name) <= 2 or names.label(name) or names.prediction(name) or names.grade(name)
    return not (is_id or is_class)


def _as_numbers(preview: Preview, name: str, field: str) -> Remedy:
    """The order must not be taken from the outcomes, which would be a choice made after looking."""
    words, known = sorted(set(preview.table.text(name).to_pylist()) - {""}), _LEAST_TO_MOST_SURE.split()
    if not set(map(squashed, words)) <= set(known):
        example = numbering(preview.expression(name), dict.fromkeys(words, "N"))
        return supply("fields", f"Number them from the least sure to the most, in place of each N in {field}={example}")
    words.sort(key=lambda word: known.index(squashed(word)))
    expression = numbering(preview.expression(name), {word: rank for rank, word in enumerate(words, 1)})
    return Remedy(f"Number them: {', '.join(words)}", {"fields": {field: expression}})


def possible_outcomes(preview: Preview, columns: Columns) -> list[Remedy]:
    """Unused columns whose values could be the true class or a grade, and which go with the score as those would."""
    free = preview.spare(columns)
    score = columns.score or next(iter(possible_scores(preview, free)), "")
    is_chance = score and preview.is_probability(score) and not names.is_confidence(score)
    found = []
    for name in (name for name in free if not (names.score(name) or names.prediction(name) or preview.is_list(name))):
        classes, grades = preview.classes(name), preview.grades(name, False, columns)
        if preview.is_fractional(name):
            if preview.is_probability(name) and _goes_with(preview, score, preview.numbers(name) > 0.5):
                found.append(Remedy(f"{name!r} holds grades from 0 (wrong) to 1 (right)", {"credit": name}))
        elif len(classes.present()) == 2 and _goes_with(preview, score, classes.where_named(classes.present()[0])):
            if np.isfinite(grades[~classes.blank]).all() and not (is_chance and names.is_probability(score)):
                role, marks = ("correct", "right answers") if np.nanmean(grades) > 0.5 else ("wrong", "errors")
                found.append(Remedy(f"{name!r} marks the {marks}", {role: name}))
            if is_chance:
                found.append(Remedy(f"{name!r} holds the true class", {"label": name}))
    withdrawn = dict.fromkeys(columns.named(*OUTCOME_ROLES))
    found = [*found[:_MOST_OFFERED], *answers_and_truths(preview, columns)]
    return [Remedy(remedy.title, withdrawn | dict(remedy.changes)) for remedy in found]


def _goes_with(preview: Preview, score: str, marked: Bools) -> bool:
    """Whether the marks follow the score, or the rows are too few to tell. Any that it decides are the model's."""
    if not score or len(marked) < 5 * ENOUGH_TO_TELL:
        return True
    fit = rise(preview.numbers(score), marked)
    return abs(fit.z) > 2 and abs(fit.strength) < 1


def answers_and_truths(preview: Preview, columns: Columns) -> list[Remedy]:
    """Two unused columns that mostly agree, as answers do with their key, and each way to compare them."""
    free = [name for name in preview.spare(columns) if not (preview.is_fractional(name) or names.grade(name))]
    score = columns.score or next(iter(possible_scores(preview, preview.spare(columns))), "")
    for pair in itertools.combinations([name for name in free if preview.distinct(name) > 1][:_MOST_PAIRED], 2):
        first, second = map(preview.classes, pair)
        if not (share_a_class(first, second) and (fit := agreement(first, second)).real and fit.strength < 1 - 1e-9):
            continue
        # Any two flags may go together, but the score says nothing about when they do.
        if first.names[2:] or _goes_with(preview, score, same_class(first, second)):
            orders = sorted((pair, pair[::-1]), key=lambda each: -names.prediction(each[0]) - names.label(each[1]))
            return [
                Remedy(f"{answer!r} is right when it equals {truth!r}", {"label": truth, "prediction": answer})
                for answer, truth in orders
            ]
    return []


def is_in_list(preview: Preview, answer: str, accepted: str) -> Bools:
    lists = map(unpacked, preview.table.text(accepted).to_pylist())
    pairs = zip(preview.table.text(answer).to_pylist(), lists, strict=True)
    return np.array([isinstance(items, list) and cell in map(value_text, items) for cell, items in pairs])


def in_list(preview: Preview, answer: str, accepted: str) -> Remedy:
    field = f"contains({preview.expression(accepted)}, {preview.expression(answer)})"
    return Remedy(f"An answer is right if it is in {accepted!r}", {"correct": "in_list", "fields": {"in_list": field}})


def first_as_answer(preview: Preview, answers: str) -> Remedy:
    changes = {"prediction": "first_answer", "fields": {"first_answer": f"{preview.expression(answers)}[0]"}}
    return Remedy(f"The answer is the first in {answers!r}", changes)
