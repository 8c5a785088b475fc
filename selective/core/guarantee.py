"""What every kind of certificate is and does. A new kind subclasses this in a file of its own."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from selective.core.arrays import MOST_EXAMPLES
from selective.core.classes import Classes
from selective.core.concerns import ASSUMPTIONS
from selective.core.decisions import Decision
from selective.core.errors import InputError
from selective.core.monitor.log import Calendar, Claims, Log
from selective.core.provenance import Provenance, as_json
from selective.core.reading import Columns
from selective.core.results import Result
from selective.core.samples.rows import Rows
from selective.core.samples.units import Sample
from selective.core.sheet import SheetDesign
from selective.version import __version__

_LONGEST_NOTE = 2000


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class LabelledRows(Protocol):
    """What a check needs of a dataset."""

    @property
    def rows(self) -> Rows: ...

    @property
    def sample(self) -> Sample: ...

    @property
    def groups(self) -> dict[str, Sample]: ...
    @property
    def row_groups(self) -> Classes | None: ...


@dataclass(frozen=True, kw_only=True)
class AnyCertificate(Result, ABC):
    # Its name in the saved format.
    kind: ClassVar[str]
    # The columns that its rule reads if it was made from arrays.
    plain_columns: ClassVar[Columns]

    certified: bool
    rows: int
    delta: float
    # What the coverage counts beside those rows: rows without a label, and the share of a pool that was drawn from.
    unlabelled: int = field(default=0, repr=False)
    unlabelled_answered: int = field(default=0, repr=False)
    pool_share: float = field(default=1.0, repr=False)
    # None unless the rows are a sheet's.
    design: SheetDesign | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()
    # The file and columns behind the rows. None for arrays.
    provenance: Provenance | None = field(default=None, repr=False, hash=False)
    package_version: str = field(default=__version__, repr=False)
    # Neither is part of the claim, so two certificates that differ only in these are equal.
    note: str | None = field(default=None, repr=False, compare=False)
    created: str | None = field(default_factory=_now, repr=False, compare=False)

    if TYPE_CHECKING:

        @property
        def coverage(self) -> float: ...

    @property
    def input(self) -> dict[str, Any] | None:
        """The provenance, as it is saved."""
        return as_json(self.provenance)

    def with_note(self, note: str | None) -> Self:
        if note is not None and not (isinstance(note, str) and len(note) <= _LONGEST_NOTE):
            raise InputError(f"A note is text of at most {_LONGEST_NOTE:,} characters.")
        # An argument in another encoding holds characters that no output could carry.
        return replace(self, note=(note or "").strip().encode(errors="replace").decode() or None)

    @property
    def assumed(self) -> tuple[str, ...]:
        """What the user assumed in answer to doubts about the file."""
        return tuple(ASSUMPTIONS[kind] for kind in self.provenance.columns.assume) if self.provenance else ()

    @property
    def own_delta(self) -> float:
        """The share of δ that these rows had, as the best of several candidates or of several looks at a sheet."""
        return self.delta / (self.provenance.rivals if self.provenance else 1) / self.looks

    @property
    def looks(self) -> int:
        return len(self.design.sizes) if self.design else 1

    def share_answered(self, answered: int, unscored: int = 0) -> float:
        """The coverage, if it answers so many of its own rows and they have no weights."""
        return self.pool_share * (answered + self.unlabelled_answered) / (self.rows + unscored + self.unlabelled)

    def _others_add_up(self) -> bool:
        return (
            0 <= self.unlabelled_answered <= self.unlabelled <= MOST_EXAMPLES
            and 0 < self.pool_share <= 1
            and (self.design is None or (self.design.adds_up and math.isclose(self.design.share, self.pool_share)))
        )

    @property
    def has_plain_rows(self) -> bool:
        return True

    @property
    @abstractmethod
    def lacks_rows(self) -> bool:
        """Whether something was refused that a user might try again with more labels."""

    @property
    @abstractmethod
    def error_rates(self) -> list[tuple[int, int]]:
        """The wrong rows and all rows among those that it answered, and then among the others if that is known."""

    @abstractmethod
    def decision(self) -> Decision:
        """Which rows it answers."""

    @abstractmethod
    def supports_claim(self) -> bool:
        """Whether its numbers add up, which catches an edited target, δ or count, but not an edited threshold."""

    @abstractmethod
    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: float) -> Any:
        """The check of its claims on fresh labelled rows, at its own targets unless `epsilon` is given."""

    @abstractmethod
    def claims_on(self, log: Log, periods: Calendar) -> Claims:
        """The counts by which monitoring tests its claims."""

    def repeats(self, check: Any, fresh: LabelledRows) -> bool:
        """Whether a check's counts show that its rows are the certified ones."""
        return False


def require_certificate(value: object) -> None:
    if not isinstance(value, AnyCertificate):
        raise InputError(f"This needs a certificate, not {type(value).__name__}. load_certificate opens a saved one.")


def require_rule(certificate: AnyCertificate) -> None:
    require_certificate(certificate)
    if not certificate.certified:
        raise InputError("This result certified no threshold, so there is no rule to use.")
