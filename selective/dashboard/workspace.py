"""One reading of a visitor's file, and the results worked out from it. None of it is in a shared cache."""

import uuid
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from selective.charts.axis import Spacing, readable_spacing
from selective.charts.thresholds import ThresholdChart
from selective.core.certificate import Certificate
from selective.core.errors import InputError
from selective.dashboard.memory import release_freed_memory, visitor_files
from selective.dashboard.messages import ErrorMessage
from selective.dashboard.settings import Settings
from selective.diagnostics.profile import Profile, profile_sample
from selective.inputs.columns import Columns
from selective.inputs.dataset import Dataset
from selective.jobs.certify import Certified, certify_dataset
from selective.jobs.opening import OpenFile, open_file
from selective.tables.reading import no_progress
from selective.tables.source import FileOptions, Progress, Source
from selective.tables.table import Table

T = TypeVar("T")

_RESULTS_KEPT = 64


def new_token() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True, eq=False)
class Draft:
    """A file and the user's choices about it."""

    source: Source
    example: str | None = None
    # An upload is gone after a reload, unlike an example or the file that the dashboard was started with.
    uploaded: bool = False
    options: FileOptions = field(default_factory=FileOptions)
    given: Columns = field(default_factory=Columns)
    table: Table | None = None
    sha256: str = ""
    message: ErrorMessage | None = None
    # Keys the widgets that belong to this reading of the file.
    token: str = field(default_factory=new_token)

    def revised(self, options: FileOptions, given: Columns) -> "Draft":
        table = self.table if options == self.options else None
        return replace(self, options=options, given=given, table=table, message=None, token=new_token())

    def opened(self, progress: Progress = no_progress) -> OpenFile:
        if self.table is None:
            return open_file(self.source, self.options, progress)
        return OpenFile(self.source.name, self.sha256, self.options, self.table)


class Choice(NamedTuple):
    """A certificate other than one threshold for all rows. It follows the settings."""

    # For the end of "The current certificate has …", and for file names. Both can hold users' text.
    title: str
    tag: str
    certify: Callable[[Settings], Certified]


@dataclass(eq=False)
class Workspace:
    draft: Draft
    dataset: Dataset
    # The visitor's upload is gone, and this example stands in for it on the lessons alone.
    missing: bool = False
    # Set where this dataset won a comparison, whose certificate then takes the place of its own.
    won: Choice | None = None
    choice: Choice | None = None
    # Thresholds found on these rows, by how many they accept. The same rows cannot then check them.
    chosen_here: set[int] = field(default_factory=set)
    _results: OrderedDict[Hashable, Any] = field(default_factory=OrderedDict)
    _slots: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @cached_property
    def profile(self) -> Profile:
        return profile_sample(self.dataset.sample)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For small results; the most recently used are kept."""
        self._results[key] = result = self._results.pop(key) if key in self._results else compute()
        if len(self._results) > _RESULTS_KEPT:
            self._results.popitem(last=False)
        return result

    def remember_latest(self, slot: str, key: Hashable, compute: Callable[[], T]) -> T:
        """For results as large as the file; only one is kept per slot."""
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots.pop(slot, None)
            self._slots[slot] = key, compute()
        return self._slots[slot][1]

    def overall(self, settings: Settings) -> Certified:
        """One threshold for all rows."""
        if self.won:
            return self.won.certify(settings)
        return self.remember(settings, lambda: certify_dataset(self.dataset, *settings))

    def certificate(self, settings: Settings) -> Certificate:
        certificate = self.overall(settings).certificate
        assert isinstance(certificate, Certificate)
        if certificate.certified:
            self.chosen_here.add(certificate.accepted)
        return certificate

    def current(self, settings: Settings) -> Certified:
        """The one certificate that Save and Apply use."""
        return self.choice.certify(settings) if self.choice else self.overall(settings)

    def chart(self, spacing: Spacing | None = None) -> ThresholdChart:
        chosen = spacing or self.spacing
        return self.remember(("chart", chosen), lambda: ThresholdChart(self.profile, chosen))

    @cached_property
    def spacing(self) -> Spacing:
        return readable_spacing(self.profile)


def current() -> Workspace | None:
    return visitor_files().get("workspace")


def pending() -> Draft | None:
    return visitor_files().get("draft")


def submit(draft: Draft | None) -> None:
    visitor_files()["draft"] = draft


def read_pending(draft: Draft, progress: Progress) -> None:
    """On success the draft becomes the workspace. Otherwise it waits with its error message, and the old data stays."""
    try:
        opened = draft.opened(progress)
        draft = replace(draft, table=opened.table, sha256=opened.sha256)
        dataset = opened.labelled(draft.given)
    except InputError as error:
        submit(replace(draft, message=ErrorMessage.of(error)))
    else:
        visitor_files().update(workspace=Workspace(draft, dataset), draft=None, comparison=None)
    release_freed_memory()
