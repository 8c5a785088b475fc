"""The library's side of a request: the keywords that it takes, and concerns worded in them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from selective.core.arrays import warn_caller
from selective.core.concerns import UNLABELLED, Concern, Question, with_remedies
from selective.core.reading import OPTIONS
from selective.jobs.request import Request
from selective.wording import sheets

Asked = TypeVar("Asked", bound=Request)

if TYPE_CHECKING:
    ReadingOptions = dict[str, Any]
else:
    ReadingOptions = TypedDict("ReadingOptions", {name: each.type for name, each in OPTIONS.items()}, total=False)
    ReadingOptions.__doc__ = "\n".join(
        [
            "The keywords that every function on a file or a DataFrame takes.\n\nAttributes\n----------",
            *(f"{name}\n    {each.about[0].upper()}{each.about[1:]}." for name, each in OPTIONS.items()),
        ]
    )


@contextmanager
def asking(kind: type[Asked], keywords: Mapping[str, Any]) -> Iterator[Asked]:
    """Gives the request. A question about it leaves with the keywords that would answer it."""
    with in_keywords():
        request = kind.of(keywords)
    with in_keywords(request):
        yield request


@contextmanager
def in_keywords(request: Request | None = None) -> Iterator[None]:
    try:
        yield
    except Question as question:
        question.args = (_worded(question.concern, request),)
        raise


def warn_of(concerns: Iterable[Concern | str], request: Request | None = None) -> None:
    for concern in concerns:
        warn_caller(concern if isinstance(concern, str) else _worded(concern, request))


def _worded(concern: Concern, request: Request | None) -> str:
    text = with_remedies(request.usable(concern) if request else concern, _as_keywords)
    if concern.kind == UNLABELLED:
        text += f'\n  {sheets.IF_UNLABELLED}: selective.sample_file(pool, "sheet.csv", budget=500)'
    return text


def _as_keywords(changes: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={'...' if value is ... else repr(value)}" for name, value in changes.items())
