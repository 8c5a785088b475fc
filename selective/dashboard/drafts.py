"""A file, and what the visitor has said about it so far."""

import hashlib
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from selective.core.reading import Reading
from selective.inputs.examples import EXAMPLES, example_source
from selective.inputs.open_file import OpenFile
from selective.inputs.sides import open_file, sources_of
from selective.jobs.candidates import Lineup
from selective.jobs.certify import CertifyRequest
from selective.jobs.request import Request
from selective.tables.reading import no_progress
from selective.tables.source import Progress, Source
from selective.tables.table import Table

_PAIRED = ("predictions", "outcomes")
Slot = Literal["data", "further", "triage", "apply", "check", "monitor", "pool", "week"]


class HistoryFile(NamedTuple):
    source: Source
    kind: Literal["log", "sheet", "labels"]


@dataclass(eq=False)
class Draft:
    """It knows its own slot, so an answer cannot reach another file. A change makes a new draft."""

    slot: Slot
    source: Source
    request: Request
    # What was known before the visitor said anything about this file.
    inherited: Reading = field(default_factory=Reading)
    file_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    example: str | None = None
    # An upload is gone after a reload, unlike an example or the file that the dashboard was started with.
    uploaded: bool = False
    # The score columns to compare, each with its direction, and other models' files.
    scores: Mapping[str, str] | None = None
    # For models side by side: under "predictions" or "outcomes", each score's own column.
    pairs: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    further: tuple["Draft", ...] = ()
    # The files of a log that came before this one.
    history: tuple[Source, ...] = ()
    _file: OpenFile | None = None

    @property
    def reading(self) -> Reading:
        return self.request.reading

    @property
    def sources(self) -> list[Source]:
        return [*self.history, self.source]

    @property
    def model(self) -> str | None:
        return getattr(self.request, "model", None)

    @property
    def compares(self) -> bool:
        return bool(self.scores or self.model or self.further)

    @property
    def lineup(self) -> Lineup:
        scores = self.scores or {}
        paired = {
            keyword: [own[name] for name in scores]
            for keyword, own in self.pairs.items()
            if scores and scores.keys() <= own.keys()
        }
        return Lineup(
            candidates=list(scores) or None,
            directions={name: word for name, word in scores.items() if word},
            model=self.model,
            **paired,
        )

    @cached_property
    def token(self) -> str:
        """Keys the widgets and the results that belong to these choices."""
        choices = (
            self.slot,
            self.file_id,
            self.request,
            self.scores,
            self.pairs,
            [each.token for each in self.further],
        )
        return hashlib.sha256(repr((choices, self.reading_token)).encode()).hexdigest()[:24]

    @cached_property
    def reading_token(self) -> str:
        labels = self.reading.options.labels
        return repr((self.reading, [each.sha256() for each in sources_of(labels)] if labels else None))

    def opened(self, progress: Progress = no_progress) -> OpenFile:
        if self._file is None or self._file.options != self.reading.options:
            self._file = None
            self._file = open_file(self.source, self.reading.options, progress)
        return self._file

    @property
    def table(self) -> Table | None:
        """The file's table, or None until it has been opened with these options."""
        return self._file.whole if self._file and self._file.options == self.reading.options else None

    def revised(self, changes: Mapping[str, Any]) -> "Draft":
        """Makes the changes of a remedy. What was said about one sheet says nothing of another."""
        other_sheet = changes.get("sheet", self.reading.options.sheet) != self.reading.options.sheet
        draft = self.afresh() if other_sheet else self
        if scores := changes.get("candidates"):
            # Unlike a request, a draft keeps its own score beside the candidates, for when the comparison ends.
            pairs = {key: dict(zip(scores, changes[key], strict=True)) for key in _PAIRED if key in changes}
            draft = replace(draft, scores={name: (draft.scores or {}).get(name, "") for name in scores}, pairs=pairs)
            changes = {name: value for name, value in changes.items() if name not in ("candidates", *_PAIRED)}
        return replace(draft, request=draft.request.revised(changes))

    def edited(self, changes: Mapping[str, Any]) -> "Draft":
        """Makes the changes of a form, whose pairs take the place of the earlier ones."""
        pairs = [name for name, value in changes.items() if isinstance(value, dict)]
        return self.revised(dict.fromkeys(pairs)).revised(changes)

    def afresh(self) -> "Draft":
        return replace(self, request=type(self.request)(reading=self.inherited), scores=None, pairs={})

    def inheriting(self, reading: Reading) -> "Draft":
        """The same answers, on top of another reading."""
        before, now = self.inherited.keywords, self.reading.keywords
        own = {name: now.get(name) for name in before | now if before.get(name) != now.get(name)}
        request = replace(self.request, reading=Reading.of(reading.keywords | own))
        return replace(self, inherited=reading, request=request)

    def with_file(self, other: "Draft") -> "Draft":
        files = {each.file_id: each for each in (*self.further, other)}
        return replace(self, further=tuple(files.values()))

    def without_file(self, other: "Draft") -> "Draft":
        return replace(self, further=tuple(each for each in self.further if each.file_id != other.file_id))

    def without_candidates(self) -> "Draft":
        return replace(self.revised({"model": None}), scores=None, pairs={}, further=())


def example_draft(name: str) -> Draft:
    reading = Reading(columns=EXAMPLES[name].columns)
    return Draft("data", example_source(name), CertifyRequest(reading=reading), reading, example=name)


def uploaded_draft(source: Source) -> Draft:
    return Draft("data", source, CertifyRequest(), uploaded=True)
