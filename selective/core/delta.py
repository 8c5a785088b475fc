"""δ, the chance that some claim of a result is false, and how the claims share it."""

import math
from dataclasses import dataclass, field
from typing import Literal, get_args

# What there can be several of. "targets" are the values of ε that costs choose among, and "claims" are triage's.
Divisor = Literal["groups", "claims", "candidates", "targets", "rounds"]
DIVISORS: tuple[Divisor, ...] = get_args(Divisor)


@dataclass(frozen=True)
class Delta:
    """Whoever multiplies the claims adds a divisor, and only a test reads the `share`. So all claims hold together."""

    total: float
    divisors: dict[Divisor, int] = field(default_factory=dict, hash=False)

    @property
    def claims(self) -> int:
        return math.prod(self.divisors.values())

    @property
    def share(self) -> float:
        return self.total / self.claims

    def among(self, name: Divisor, count: int) -> "Delta":
        assert name not in self.divisors, f"δ is shared among the {name} already"
        return self if count == 1 else Delta(self.total, self.divisors | {name: count})

    def for_one_of(self, name: Divisor) -> "Delta":
        """The same share, as the δ of a single group or candidate that is reported on its own."""
        others = dict(self.divisors)
        count = others.pop(name, 1)
        return Delta(self.total / count, others)
