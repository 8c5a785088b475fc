"""The sidebar's rows, and the results worked out from them. None of it is in a cache that visitors share."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from selective.charts.axis import Spacing, readable_spacing
from selective.charts.thresholds import ThresholdChart
from selective.core.certificate import Certificate
from selective.core.concerns import Concern, concern_of
from selective.core.costs import Prices
from selective.core.errors import DEFAULT_EPSILON, InputError
from selective.core.methods import method_for, methods_for
from selective.core.sheet import SheetDesign, Unfinished
from selective.dashboard.drafts import Draft
from selective.diagnostics.profile import Profile, profile_sample
from selective.inputs.dataset import Dataset, dataset_of
from selective.jobs.candidates import Entrants, entrants_in, for_further_file, require_few
from selective.jobs.certify import Certified, certify_dataset, certify_entrants
from selective.jobs.request import Settings
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.tables.table import unique_names

T = TypeVar("T")
_RESULTS_KEPT = 128


def attempt(job: Callable[[], T]) -> T | Concern:
    """The result, or what stopped the job, which can be remembered just as well."""
    try:
        return job()
    except InputError as error:
        return concern_of(error)


class Memo:
    def __init__(self) -> None:
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._slots: dict[str, tuple[Hashable, Any]] = {}

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps the most recently used results, which must be small."""
        self._results[key] = result = self._results.pop(key) if key in self._results else compute()
        if len(self._results) > _RESULTS_KEPT:
            self._results.popitem(last=False)
        return result

    def remember_latest(self, slot: str, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps one result for each slot, so it may be as large as the file."""
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots.pop(slot, None)
            self._slots[slot] = key, compute()
        return self._slots[slot][1]


class Workspace(Memo):
    """One dataset, with the draft that its warnings act on."""

    def __init__(
        self,
        draft: Draft,
        dataset: Dataset,
        candidate: str | None = None,
        best: Callable[..., Certified[Certificate]] | None = None,
    ) -> None:
        """A candidate has a name, and the certificate of the comparison takes the place of its own."""
        super().__init__()
        self.draft = draft
        self.dataset = dataset
        self.candidate = candidate
        self._best = best
        # The visitor's upload is gone, and this example stands in for it on the lessons alone.
        self.missing = False

    @cached_property
    def profile(self) -> Profile:
        return profile_sample(self.dataset.sample)

    @cached_property
    def spacing(self) -> Spacing:
        return readable_spacing(self.profile)

    def chart(self, spacing: Spacing | None = None) -> ThresholdChart:
        chosen = spacing or self.spacing
        return self.remember(("chart", chosen), lambda: ThresholdChart(self.profile, chosen))

    def certified(self, settings: Settings) -> Certified[Certificate]:
        """What Explore shows."""
        return self._best(settings) if self._best else self.certified_alone(settings)

    def cheapest(self, settings: Settings, prices: Prices) -> Certified[Certificate]:
        """Among all the candidates, if there are any. ε plays no part."""
        settings = settings._replace(epsilon=DEFAULT_EPSILON)
        certify = self._best or partial(certify_dataset, Certificate, self.dataset)
        return self.remember((settings, prices), lambda: certify(settings, prices))

    def of_look(self, look: Dataset) -> "Workspace":
        """The rows to draw a certificate on, since an earlier look at a sheet may have won."""
        if look.design is None or look.design == self.dataset.design:
            return self
        return self.remember(("look", look.design.look), lambda: Workspace(self.draft, look, self.candidate))

    @property
    def keeps_its_rows(self) -> bool:
        """Whether every ε is certified on the same rows, so that one chart serves for all."""
        return not (self.candidate or self.dataset.earlier_looks)

    def by_each_method(self, settings: Settings) -> list[Certificate]:
        """Certifies these rows alone, at their share of δ, since another method may have another winner."""
        methods = methods_for(self.dataset.sample)
        return [self.certified_alone(settings._replace(method=method.name)).certificate for method in methods]

    def grouped(self, column: str | None) -> Dataset | Concern:
        """Groups the rows by one of the dataset's `group_columns`, or with None by the predicted class."""

        def split() -> Dataset:
            dataset = self.dataset.grouped_by(column)
            assert dataset.groups
            return dataset

        return self.remember_latest("groups", column, lambda: attempt(split))

    def certified_alone(self, settings: Settings) -> Certified[Certificate]:
        """Certifies these rows, whether or not they would win."""
        return self.remember(settings, lambda: certify_dataset(Certificate, self.dataset, settings))


class Contest:
    """All that a draft asks to be read: its own file, and any candidates."""

    def __init__(self, draft: Draft, own: Dataset, entries: dict[str, tuple[Draft, Dataset]]) -> None:
        self.draft = draft
        # The file as it was read, or its first model.
        self.own = Workspace(draft, own)
        if entries:
            require_few(len(entries))
        rivals = {name: dataset.among(len(entries)) for name, (_, dataset) in entries.items()}
        self.best = lru_cache(maxsize=32)(partial(certify_entrants, _at_hand(rivals)))
        self.candidates = {name: Workspace(entries[name][0], each, name, self.best) for name, each in rivals.items()}

    def shown(self, settings: Settings) -> Workspace:
        """Whichever candidate wins at these settings."""
        settings = settings._replace(method=self.only_method or settings.method)
        return self.candidates[self.best(settings).certificate.chosen or ""] if self.candidates else self.own

    @property
    def only_method(self) -> str | None:
        samples = [each.dataset.sample for each in (self.own, *self.candidates.values())]
        return next((method_for(sample, None).name for sample in samples if sample.evidence), None)


def _at_hand(datasets: dict[str, Dataset]) -> Entrants:
    """A slider asks again and again, so here every candidate stays read."""
    return {name: partial(datasets.__getitem__, name) for name in datasets}


class Stopped(NamedTuple):
    """The file that raised a question, which need not be the first."""

    draft: Draft
    concern: Concern
    # Of a sheet that only waits for its first round.
    design: SheetDesign | None = None


def read_draft(draft: Draft, progress: Progress = no_progress) -> Contest | Stopped:
    asked, given = draft, draft.reading.columns
    try:
        file = draft.opened(progress)
        lineup = draft.lineup
        if lineup.compares:
            datasets = {name: read() for name, read in entrants_in(file, given, lineup).items()}
            has_own = not (lineup.model or lineup.predictions or lineup.outcomes)
            alone = attempt(lambda: dataset_of(file, given)) if has_own else None
            own = alone if isinstance(alone, Dataset) else next(iter(datasets.values()))
        else:
            datasets = {file.name: (own := dataset_of(file, given))}
        further = []
        for asked in draft.further:
            asked = asked.inheriting(for_further_file(draft.reading, asked.source))
            further.append((asked, dataset_of(asked.opened(), asked.reading.columns)))
        scores = _as_read(draft.scores, datasets.values())
        asked = draft = replace(draft, scores=scores, further=tuple(each for each, _ in further))
        entries = [*((draft, dataset) for dataset in datasets.values()), *further]
        # The sliders can reach settings that certify.
        for entry in entries:
            asked, dataset = entry
            dataset.fit_to_certify()
        names = unique_names([*datasets, *(dataset.name for _, dataset in further)])
        return Contest(draft, own, dict(zip(names, entries, strict=True)) if draft.compares else {})
    except InputError as error:
        return Stopped(asked, concern_of(error), error.design if isinstance(error, Unfinished) else None)


def _as_read(scores: Mapping[str, str] | None, datasets: Iterable[Dataset]) -> Mapping[str, str] | None:
    """Each candidate keeps the direction that it was first read with, whatever the Data page says later."""
    if scores is None:
        return None
    read = {each.columns.score: "lower" if each.columns.lower_is_better else "higher" for each in datasets}
    return {name: word or read.get(name, "") for name, word in scores.items()}
