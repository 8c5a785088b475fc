"""What may be wrong with a reading, and the changes that would settle it."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from selective.inputs.columns import Columns
from selective.tables.source import FileOptions, Question


@dataclass(frozen=True)
class Remedy:
    """Changes to the user's choices. `title` can hold users' text."""

    title: str
    # Fields of Columns. An empty value withdraws a choice.
    changes: dict[str, Any]
    fields: dict[str, str] = field(default_factory=dict)
    # Whether it only confirms the reading that was questioned.
    confirms: bool = False

    def columns(self, given: Columns) -> Columns:
        return replace(given, **self.changes)

    def options(self, given: FileOptions) -> FileOptions:
        return replace(given, fields=given.fields | self.fields)

    @property
    def flags(self) -> str:
        """The same changes on the command line."""
        withdrawn = [_flag(name) for name, value in self.changes.items() if value in (None, ())]
        chosen = [word for name, value in self.changes.items() for word in _words(name, value)]
        words = shlex.join([*_words("field", self.fields), *chosen])
        return f"{words} (without {' or '.join(withdrawn)})" if withdrawn else words


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _words(name: str, value: Any) -> Iterator[str]:
    if value is False:
        yield {"lower_is_better": "--higher-is-better", "ignore_case": "--match-case"}[name]
    elif value is True:
        yield _flag(name)
    elif isinstance(value, dict):
        yield from (word for pair in value.items() for word in _words(name, "=".join(pair)))
    elif isinstance(value, tuple) and any(item.startswith("-") for item in value):
        yield f"{_flag(name)}={','.join(value)}"
    elif isinstance(value, tuple) and value:
        yield from (_flag(name), *value)
    elif value:
        # On its own, a value with a dash in front would be taken for a flag.
        yield from [f"{_flag(name)}={value}"] if value.startswith("-") else [_flag(name), value]


@dataclass(frozen=True)
class Concern:
    text: str
    remedies: tuple[Remedy, ...] = ()
    # What to do on the command line where no remedy says it.
    advice: str = ""
    # Whether the text and the advice already list the remedies.
    in_words: bool = False

    @property
    def flags(self) -> str:
        """Each remedy has a line of its own, so that its flags can be copied."""
        lines = [f"\n  {remedy.title}: {remedy.flags}" for remedy in self.remedies if not self.in_words]
        return "".join([self.advice, *lines])

    def as_warning(self) -> "Concern":
        return replace(self, remedies=tuple(remedy for remedy in self.remedies if not remedy.confirms))

    def __str__(self) -> str:
        return f"{self.text}{' ' * bool(self.advice)}{self.flags}"


class Doubt(Question):
    """A concern that must be settled before the file is used."""

    def __init__(self, concern: Concern) -> None:
        super().__init__(concern.text, concern.flags)
        self.args, self.concern = (str(concern),), concern


def either(question: str, advice: str, *remedies: Remedy) -> Doubt:
    """A question whose `advice` gives the flags of these remedies in a sentence."""
    return Doubt(Concern(question, remedies, advice, in_words=True))


def mend_reversed(columns: Columns) -> Remedy | None:
    """What to change in a complete reading whose confident rows are the wrong ones, if anything can be."""
    if columns.score:
        lower = not columns.lower_is_better
        return Remedy(f"{'Lower' if lower else 'Higher'} scores are better", {"lower_is_better": lower})
    if len(columns.classes) != 2 or columns.prediction or not columns.compares_labels:
        return None
    first, second = columns.classes
    if len(columns.per_class) == 1 and columns.positive_class is not None:
        return Remedy(f"{columns.per_class[0]!r} is for the class {first!r}", {"positive_class": first})
    return Remedy("The two classes are the other way round", {"classes": (second, first)})
