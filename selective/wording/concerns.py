"""A concern as text, for the front ends that have no buttons."""

from collections.abc import Callable, Mapping
from typing import Any

from selective.core.concerns import Concern

# How a front end writes the changes of a remedy.
Spell = Callable[[Mapping[str, Any]], str]


def with_remedies(concern: Concern, spell: Spell) -> str:
    """Each remedy has a line of its own, so that it can be copied."""
    return "\n  ".join([concern.text, *(f"{remedy.title}: {spell(remedy.changes)}" for remedy in concern.remedies)])
