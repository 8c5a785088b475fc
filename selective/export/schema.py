"""The saved format, key by key. It changes only on purpose, whatever happens to the package's own classes.

A key with a default came after format 1, and `input` follows `core.provenance`. docs/certificates.md explains them.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Comparison = Literal[">=", "<="]
Moment = Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]


class Step(Struct):
    low: int
    high: int
    threshold: float
    accepted: int
    errors: int
    bound: float
    passed: bool


class Tested(Struct):
    threshold: float
    level: float
    passed: bool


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
    sizes: list[int]
    pool_rows: int
    drawn_from: int
    cut: float | None
    seed: int
    continues: bool
    complete: int
    left: int
    look: int
    deleted: int
    hopeful: bool


class Sampled(Struct, kw_only=True):
    """What the rows of any kind of certificate were drawn from."""

    unlabelled: int = 0
    unlabelled_answered: int = 0
    pool_share: float = 1.0
    design: Design | None = None


class CostOption(Struct):
    epsilon: float
    coverage: float
    cost: float
    cost_at_epsilon: float


class Costs(Struct):
    wrong: float
    review: float
    answer_everything: float | None
    options: list[CostOption]
    epsilon: float | None
    cost: float
    cost_at_epsilon: float


class Part(Sampled, kw_only=True):
    """What was certified for one group or one candidate, or for all the rows."""

    certified: bool
    threshold: float | None
    comparison: Comparison
    bound: float | None
    level: float
    rows: int
    unscored: int = 0
    total_errors: int
    accepted: int
    errors: int
    fdr: float | None = None
    coverage: float
    method: str
    epsilon: float
    delta: float
    evidence: Evidence | None = None
    reason: Literal["too_few_rows", "too_many_errors", "reversed_score", "search_missed", "review_is_cheaper"] | None
    rows_needed: int | None
    rows_needed_chance: float | None = None
    cause_unclear: bool = False
    fewest_rows: int | None = None
    uniform_rows_needed: int | None = None
    suggested_epsilon: float | None
    steps: list[Step]
    tested: list[Tested] = []
    costs: Costs | None = None


class OneThreshold(Part, kw_only=True):
    chosen: str | None = None
    candidates: dict[str, Part] = {}
    warnings: list[str] = []
    input: dict[str, Any] | None
    package_version: str
    note: str | None = None
    created: Moment | None = None


class Grouped(Sampled, kw_only=True):
    certified: bool
    comparison: Comparison
    rows: int
    total_errors: int
    accepted: int
    errors: int
    fdr: float | None = None
    coverage: float
    method: str
    epsilon: float
    delta: float
    evidence: Evidence | None = None
    costs: Costs | None = None
    warnings: list[str] = []
    input: dict[str, Any] | None
    package_version: str
    note: str | None = None
    created: Moment | None = None


class PerGroup(Grouped, kw_only=True):
    groups: dict[str, Part]
    missing_as: list[str] = []


class GroupShare(Struct):
    threshold: float | None
    rows: int
    accepted: int
    errors: int


class Overall(Grouped, kw_only=True):
    groups: dict[str, GroupShare]
    learning_rows: int
    test: Part


class Claim(Struct):
    certified: bool
    target: float
    errors: int
    among: int
    bound: float | None
    level: float
    reason: str | None
    rows_needed: int | None
    suggested_target: float | None


class Triage(Sampled, kw_only=True):
    certified: bool
    lower: float | None
    upper: float | None
    rows: int
    positives: int
    called_negative: int
    called_positive: int
    review: int
    epsilon_positive: float | None
    epsilon_negative: float | None
    max_missed: float | None
    delta: float
    lower_reason: str | None
    upper_reason: str | None
    claims: dict[str, Claim]
    warnings: list[str]
    input: dict[str, Any] | None
    package_version: str
    note: str | None = None
    created: Moment | None = None
