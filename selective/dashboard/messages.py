"""An error as the dashboard shows it: without flags, but with the parts of the form that they stand for."""

import re
from dataclasses import dataclass, field

from selective.core.errors import InputError
from selective.inputs.bad_rows import BadRows
from selective.inputs.concerns import Concern, Doubt
from selective.tables.source import Question

# The closed sections of the reading form, with the flags that each stands for.
SECTIONS = {
    "classes": "classes positive-class positive-only same-class ignore-case",
    "collection": "weight max-weight cluster max-cluster-size judge loss credit",
    "records": "rows field where",
    "text": "separator decimal encoding header-line",
}


def sections_for(text: str) -> tuple[str, ...]:
    flags = set(re.findall(r"--([a-z-]+)", text))
    return tuple(section for section, own in SECTIONS.items() if flags.intersection(own.split()))


def without_flags(concern: Concern) -> str:
    sentences = re.split(r"(?<=\.) ", concern.advice)
    return " ".join([concern.text, *(sentence for sentence in sentences if "--" not in sentence)]).rstrip()


@dataclass(frozen=True)
class ErrorMessage:
    """An error's content without the exception, whose traceback would keep a whole file alive."""

    lines: list[str]
    bad_rows: int = 0
    unknown_grades: list[str] = field(default_factory=list)
    concern: Concern | None = None
    sections: tuple[str, ...] = ()

    @classmethod
    def of(cls, error: InputError) -> "ErrorMessage":
        sections = sections_for(str(error))
        if isinstance(error, BadRows):
            offer = [without_flags(error.concern)] if error.concern else []
            return cls([*error.details, *offer], error.count, error.unknown_grades, error.concern, sections)
        if isinstance(error, Doubt):
            return cls([without_flags(error.concern)], concern=error.concern, sections=sections)
        return cls([error.question if isinstance(error, Question) else str(error)], sections=sections)
