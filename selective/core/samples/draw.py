"""What labelled rows were drawn from, and how. Coverage, the rounds' shares of δ and what can be tested all follow."""

from dataclasses import dataclass

from selective.core.arrays import Floats
from selective.core.sheet import SheetDesign


@dataclass(frozen=True, eq=False, kw_only=True)
class Draw:
    """By default the rows are a plain sample of all that the model meets."""

    # None unless the rows are a sheet's.
    design: SheetDesign | None = None
    # Rows that were drawn and then deleted. Nothing is known of them, so every part counts them as its worst.
    deleted: int = 0
    # How many further rows have no score, and their weight. They abstain, and count in the coverage.
    unscored: int = 0
    unscored_weight: float = 0
    # The scores of further rows that have no label, which also count in the coverage alone.
    unlabelled: Floats | None = None
    # For triage: the share of the rows called negative that was labelled, if all the others were.
    audit_rate: float | None = None

    @property
    def rounds(self) -> int:
        return len(self.design.sizes) if self.design else 1

    @property
    def pool_share(self) -> float:
        return self.design.share if self.design else 1.0

    @property
    def cut(self) -> float | None:
        """If only the most confident rows were drawn from, their least confident score."""
        return self.design.cut if self.design else None

    def for_part(self, unlabelled: Floats | None = None) -> "Draw":
        """Returns the draw of some of the rows, such as a group, whose size in the pool is not known."""
        return Draw(deleted=self.deleted, unlabelled=unlabelled)
