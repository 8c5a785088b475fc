"""The saved format, key by key. It changes only on purpose, and a test holds its keys to the fixtures.

A key with a default came after format 1, and `input` follows `core.provenance`. See docs/reference/certificates.md.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from selective.core.costs import Costs
from selective.core.methods.base import Step, Tested

Comparison = Literal[">=", "<="]
Reason = Literal["too_few_rows", "too_many_errors", "reversed_score", "search_missed", "review_is_cheaper"]
ClaimName = Literal["positive", "negative", "missed"]
Moment = Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
Count = Annotated[int, Meta(ge=0, le=10**15)]
Size = Annotated[int, Meta(ge=1, le=10**15)]
Target = Annotated[float, Meta(gt=0, lt=1)]
Share = Annotated[float, Meta(ge=0, le=1.000001)]


class Envelope(Struct, kw_only=True):
    """What a file says beside the claim."""

    package_version: str
    created: Moment | None = None
    note: str | None = None
    warnings: list[str] = []
    input: dict[str, Any] | None


class Evidence(Struct):
    partial_credit: bool
    max_weight: float | None
    weights_by_score: bool
    clusters: int | None
    max_cluster_size: float | None
    limit_from_sample: bool
    labelled: int | None
    agreement: float | None
    judge_helps: bool | None


class Design(Struct):
    sizes: Annotated[list[Count], Meta(min_length=1)]
    pool_rows: Size
    drawn_from: Size
    cut: float | None
    seed: int
    continues: bool
    complete: Count
    left: Count
    look: Count
    deleted: Count
    hopeful: bool
    labelled: Count = 0
    blank: list[Size] = []


class Guarantee(Struct, kw_only=True):
    certified: bool
    rows: Count
    delta: Annotated[float, Meta(gt=0, le=0.5)]
    delta_divisors: dict[Literal["groups", "claims", "candidates", "targets", "rounds"], Size] = {}
    unlabelled: Count = 0
    unlabelled_answered: Count = 0
    pool_share: Share = 1.0
    design: Design | None = None

    def __post_init__(self) -> None:
        if self.certified and not self.rows:
            raise ValueError("Nothing can be certified on no rows")


class AboutFdr(Guarantee, kw_only=True):
    comparison: Comparison
    total_errors: Count
    accepted: Count
    errors: Count
    fdr: Share | None = None
    coverage: Share
    method: Literal["sgr", "scan", "uniform", "walk"]
    epsilon: Target
    evidence: Evidence | None = None
    costs: Costs | None = None
    reason: Reason | None = None
    uniform_coverage: Share | None = None


class Part(AboutFdr, kw_only=True):
    """What was certified for one group or one candidate, or for all the rows."""

    threshold: float | None
    bound: Share | None
    level: Share
    unscored: Count = 0
    rows_needed: int | None
    rows_needed_chance: Share | None = None
    cause_unclear: bool = False
    fewest_rows: int | None = None
    uniform_rows_needed: int | None = None
    suggested_epsilon: float | None
    steps: list[Step]
    tested: list[Tested] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.certified != (self.threshold is not None):
            raise ValueError("There must be a threshold exactly if it is certified")


class OneThreshold(Part, kw_only=True):
    chosen: str | None = None
    candidates: dict[str, Part] = {}


class PerGroup(AboutFdr, kw_only=True):
    groups: dict[str, Part]
    missing_as: list[str] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.groups.keys() >= set(self.missing_as):
            raise ValueError("`missing_as` must name groups")


class GroupShare(Struct):
    threshold: float | None
    rows: Size
    accepted: Count
    errors: Count


class Overall(AboutFdr, kw_only=True):
    groups: dict[str, GroupShare]
    learning_rows: Count
    test: Part | None


class Claim(Struct):
    certified: bool
    target: Target
    errors: Count
    among: Count
    bound: Share | None
    level: Share
    reason: str | None
    rows_needed: int | None
    suggested_target: float | None
    cause_unclear: bool = False


class Triage(Guarantee, kw_only=True):
    rows: Size
    lower: float | None
    upper: float | None
    positives: Count
    called_negative: Count
    called_positive: Count
    review: Count
    epsilon_positive: Target | None
    epsilon_negative: Target | None
    max_missed: Target | None
    lower_reason: str | None
    upper_reason: str | None
    claims: Annotated[dict[ClaimName, Claim], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if self.certified and self.lower is None and self.upper is None:
            raise ValueError("There must be a threshold if it is certified")
