"""What a front end asks for. Building a request refuses whatever does not combine."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from selective.core.concerns import Concern, Remedy
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON, InputError, checked_targets
from selective.core.methods import method_named
from selective.core.reading import OPTIONS, SINGLE_ROLES, Reading
from selective.inputs.columns import require_consistent


@dataclass(frozen=True, kw_only=True)
class Request:
    """A request to read a file. Each job adds its keywords as fields, and its refusals in `__post_init__`."""

    reading: Reading = field(default_factory=Reading)

    def __post_init__(self) -> None:
        require_consistent(self.reading.columns)

    @classmethod
    def own_keywords(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.name != "reading"]

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """None leaves a keyword at its default."""
        own = cls.own_keywords()
        reading = Reading.of({name: value for name, value in keywords.items() if name not in own})
        return cls(reading=reading, **{name: keywords[name] for name in own if keywords.get(name) is not None})

    def revised(self, changes: Mapping[str, Any]) -> Self:
        """Returns the request with the changes of a `Remedy`."""
        own = {name: changes.get(name, getattr(self, name)) for name in self.own_keywords()}
        reading = self.reading.revised({name: value for name, value in changes.items() if name not in own})
        return self.of(reading.keywords | own)

    def usable(self, concern: Concern) -> Concern:
        """The concern with only those remedies that this request can take."""
        return replace(concern, remedies=tuple(map(self._trimmed, filter(self._allows, concern.remedies))))

    def _trimmed(self, remedy: Remedy) -> Remedy:
        """A pairing withdraws whatever single columns were named, and need not mention the others."""
        if "candidates" not in remedy.changes:
            return remedy
        said = self.reading.keywords
        changes = {name: value for name, value in remedy.changes.items() if value is not None or name in said}
        return replace(remedy, changes=changes)

    def _allows(self, remedy: Remedy) -> bool:
        if not remedy.changes.keys() <= {*OPTIONS, *self.own_keywords()}:
            return False
        # Any name can stand in for a column that the user has yet to choose.
        columns = {name: f"their {name}" for name in remedy.left_open if name in SINGLE_ROLES}
        try:
            self.revised({name: value for name, value in remedy.changes.items() if value is not ...} | columns)
        except InputError:
            return False
        return True


@dataclass(frozen=True, kw_only=True)
class TargetRequest(Request):
    """What the jobs that search for a threshold have in common."""

    epsilon: float | None = None
    delta: float = DEFAULT_DELTA
    method: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        checked_targets(self.settings.epsilon, self.delta)
        if self.method is not None:
            method_named(self.method)

    @property
    def settings(self) -> "Settings":
        return Settings(DEFAULT_EPSILON if self.epsilon is None else self.epsilon, self.delta, self.method)


class Settings(NamedTuple):
    epsilon: float
    delta: float
    # None is the sample's default.
    method: str | None
