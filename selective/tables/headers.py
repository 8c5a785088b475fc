"""Column names: their words, and finding one however it is spelled."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from selective.core.concerns import Question, Remedy, supply
from selective.wording.numbers import listed


@lru_cache(maxsize=2**15)
def words(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", name))
    return tuple(re.findall(r"top1|[^\W\d_]+|\d+", spaced.casefold()))


def squashed(name: str) -> str:
    return "".join(words(name))


def find_column(wanted: str, available: Sequence[str]) -> str | None:
    """The column of that name, or the only one that differs from it only in case and in how words are joined."""
    if wanted in available:
        return wanted
    similar = [
        name for name in available if squashed(name) == squashed(wanted) != "" and _signs(name) == _signs(wanted)
    ]
    return similar[0] if len(similar) == 1 else None


def _signs(name: str) -> list[str]:
    """The punctuation that changes a meaning, as in -logp, p+ or confidence%."""
    return re.findall(r"[!<>=≠≤≥+*%~^¬]|^[-−]|[-−]$|(?<=^1)[-−]", name.replace(" ", ""))


def named_column(wanted: str, available: Sequence[str], keyword: str) -> str:
    """The column that the user named under `keyword`."""
    if (found := find_column(wanted, available)) is None:
        raise no_such_column(wanted, available, keyword)
    return found


def no_such_column(wanted: str, available: Sequence[str], keyword: str) -> Question:
    text = f"There is no column {wanted!r}. The columns are {listed(available)}."
    return Question(text, supply(keyword, "Name one"), *other_separator(available))


def other_separator(available: Sequence[str]) -> list[Remedy]:
    """A name that still holds a separator suggests that the lines were cut in the wrong places."""
    is_doubtful = any(re.search(r"[;|]|,\S", name) for name in available)
    return [supply("separator", "If the columns came out wrong, name the separator")] if is_doubtful else []
