"""What may be wrong with a request, and the changes that would settle it. Each front end words those itself."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from selective.core.errors import InputError

# How a front end writes the changes of a remedy.
Spell = Callable[[Mapping[str, Any]], str]


@dataclass(frozen=True)
class Remedy:
    """Changes to a request, by keyword. None withdraws a choice, `...` is for the user to fill in, and pairs add up.

    The title can hold users' text.
    """

    title: str
    changes: Mapping[str, Any]
    # Whether it only confirms the reading that was questioned.
    confirms: bool = False

    @property
    def left_open(self) -> list[str]:
        return [name for name, value in self.changes.items() if value is ...]


def supply(keyword: str, title: str = "Name it") -> Remedy:
    """The remedy of giving a value that only the user knows."""
    return Remedy(title, {keyword: ...})


@dataclass(frozen=True)
class Concern:
    """One that could make the claim false is raised as a `Question`. Any other goes with the result as a warning."""

    text: str
    remedies: tuple[Remedy, ...] = ()
    kind: str = "reading"


class Question(InputError):
    """A concern that stops the job until the request answers it."""

    def __init__(self, text: str, *remedies: Remedy, kind: str = "reading") -> None:
        super().__init__(text)
        self.concern = Concern(text, remedies, kind)

    @classmethod
    def of(cls, concern: Concern) -> "Question":
        return cls(concern.text, *concern.remedies, kind=concern.kind)


def concern_of(error: InputError) -> Concern:
    """An error's content without the exception, whose traceback would keep a whole file alive."""
    return error.concern if isinstance(error, Question) else Concern(str(error))


def with_remedies(concern: Concern, spell: Spell) -> str:
    """Each remedy has a line of its own, so that it can be copied."""
    return "\n  ".join([concern.text, *(f"{remedy.title}: {spell(remedy.changes)}" for remedy in concern.remedies)])


# The kind of the question about a file that has no outcome. Each front end adds its way to a sheet.
UNLABELLED = "unlabelled"


def no_labels(text: str, *remedies: Remedy) -> Question:
    return Question(text, *remedies, supply("labels", "If the labels are in another file, join them"), kind=UNLABELLED)


# What a user can assume in answer to a doubt. The keys are public, and are saved.
ASSUMPTIONS = {
    "independent": "The rows are independent, although some repeat.",
    "unweighted": "Every row was equally likely to be sampled, although a column suggests otherwise.",
    "weights": "The weights are 1 divided by the chance of being sampled, although they look like chances.",
    "one-model": "The rows come from one model, or from a mix that will stay the same.",
    "unseen": "The model was not trained on any of the rows, although some are marked so.",
    "same-answers": "The score belongs to the answers that were graded, although the names suggest other answers.",
    "judge": "The judge's grades are the truth.",
    "true-labels": "The labels are true, owe nothing to the model, and no row was removed for being wrong.",
    "all-wrong": "The columns were read rightly, although no prediction matches a label.",
    "confidence": "The score is known when the model answers, and owes nothing to the label.",
    "left-out": "The rows left out for their outcome are like those that remain.",
    "random-labels": "The labelled rows are a random sample, although they differ from the unlabelled ones.",
    "classes": "Labels that read like a missing value are classes.",
    "both-classes": "The threshold is on the larger of the two classes' probabilities.",
    "same-population": "The new rows are like the certificate's, although they are not marked so.",
    "real-answers": "The rows that share a perfect score are real answers, and not failed calls.",
    "failed-calls": "The scores far off the scale are failed calls, and the others are on the certificate's scale.",
    "dates": "The dates are right as they were read.",
    "deleted-wrong": "Each row that was deleted from the sheet was wrong, and had the best score.",
    "like-rounds": "The sheet's rounds were labelled alike, although their errors differ.",
    "same-rows": "The labels are for these rows and these answers, although a column that both sides have differs.",
    "fresh-rows": "These rows are new evidence, although they look like those that the certificate was made from.",
    "shared-ids": "Rows that share an id share its label.",
    "other-ids": "The labels whose id matches no row are for other rows.",
    "own-grades": "The logs' own grades are not the truth, so only the labels count.",
    "cluster-size": "Larger clusters than the certificate allows for do no harm.",
}


def doubt(kind: str, text: str, *remedies: Remedy) -> Concern:
    """A concern that could make the claim false. After its real remedies, the last way on is to assume it away."""
    assumption = Remedy(f"Assume: {ASSUMPTIONS[kind].removesuffix('.')}", {"assume": (kind,)})
    return Concern(text, (*remedies, assumption), kind)


def settled_by(assumed: Collection[str], doubts: Iterable[Concern | None]) -> tuple[str, ...]:
    """The assumptions that were needed. Raises the first doubt that none of them answers."""
    needed = {}
    for each in filter(None, doubts):
        if each.kind not in assumed:
            raise Question.of(each)
        needed[each.kind] = True
    return tuple(needed)


def assumptions_made(kinds: Iterable[str]) -> list[Concern]:
    """Words the assumptions as warnings, for a result that does not record them."""
    return [Concern(f"Assumed: {ASSUMPTIONS[kind]}") for kind in kinds]
