"""What may be wrong with a request, and the changes that would settle it. Each front end words those itself."""

from collections.abc import Callable, Mapping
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
