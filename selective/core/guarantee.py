"""What every kind of certificate is and does. A new kind subclasses this, and is listed in `kinds`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, ClassVar, Self

from selective.core.check import CheckResult
from selective.core.concerns import ASSUMPTIONS
from selective.core.costs import Costs
from selective.core.decisions import Decision
from selective.core.delta import Delta, Divisor
from selective.core.errors import InputError
from selective.core.monitor.log import Calendar, Claims, Log
from selective.core.provenance import Provenance, as_json
from selective.core.reading import Columns
from selective.core.results import Result
from selective.core.samples.evidence import Evidence
from selective.core.samples.labelled import LabelledRows
from selective.core.sheet import SheetDesign
from selective.version import __version__

LONGEST_NOTE = 2000


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True, kw_only=True)
class Guarantee(Result, ABC):
    # Its name in the saved format.
    kind: ClassVar[str]
    # The columns that its rule reads if it was made from arrays.
    plain_columns: ClassVar[Columns]
    # Whether each claim is about one group, so that the mix of groups plays no part.
    claims_within_groups: ClassVar[bool] = False
    # Whether one claim spans groups that each have a threshold, so that it lapses if their mix changes.
    needs_same_mix: ClassVar[bool] = False
    # Whether it calls rows at both ends of the score, so that its labels are true classes and not grades.
    is_two_sided: ClassVar[bool] = False

    certified: bool
    rows: int
    delta: float
    delta_divisors: dict[Divisor, int] = field(default_factory=dict, repr=False, hash=False)
    # None for plain rows.
    evidence: Evidence | None = None
    # None unless ε was chosen for its cost.
    costs: Costs | None = field(default=None, repr=False)
    # Further rows without a label, and those of them that the rule answers. The coverage counts them.
    unlabelled: int = field(default=0, repr=False)
    unlabelled_answered: int = field(default=0, repr=False)
    # After a comparison, the winner's name.
    chosen: str | None = None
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
        if note is not None and not (isinstance(note, str) and len(note) <= LONGEST_NOTE):
            raise InputError(f"A note is text of at most {LONGEST_NOTE:,} characters.")
        # An argument in another encoding holds characters that no output could carry.
        return replace(self, note=(note or "").strip().encode(errors="replace").decode() or None)

    @property
    def assumed(self) -> tuple[str, ...]:
        """What the user assumed in answer to doubts about the file."""
        return tuple(ASSUMPTIONS[kind] for kind in self.provenance.columns.assume) if self.provenance else ()

    @property
    def shared_delta(self) -> Delta:
        return Delta(self.delta, self.delta_divisors)

    @property
    def pool_share(self) -> float:
        """The share of a pool that the rows were drawn from."""
        return self.design.share if self.design else 1.0

    @property
    def needs_audit(self) -> bool:
        """Whether it claims something about rows that nobody labels unless an audit draws them."""
        return False

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The targets, δ and the method that it was made with, by their keywords."""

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
    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: Delta) -> CheckResult:
        """The check of its claims on fresh labelled rows, at its own targets unless `epsilon` is given."""

    @abstractmethod
    def claims_on(self, log: Log, periods: Calendar) -> Claims:
        """The counts by which monitoring tests its claims."""

    @property
    def scores_recorded(self) -> list[float]:
        """The few of its own rows' scores that it holds, as thresholds and as the ends of their range."""
        ends = self.provenance.score_range if self.provenance and not self.design else None
        return [*self.decision().cuts, *(ends or ())]

    def has_the_counts_of(self, fresh: LabelledRows) -> bool:
        """Whether its counts show that these are the rows that it was made from."""
        return False


def require_certificate(value: object) -> None:
    if not isinstance(value, Guarantee):
        raise InputError(f"This needs a certificate, not {type(value).__name__}. load_certificate opens a saved one.")


def require_rule(certificate: Guarantee) -> None:
    require_certificate(certificate)
    if not certificate.certified:
        raise InputError("This result certified no threshold, so there is no rule to use.")
