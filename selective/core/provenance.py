"""Where a certificate's rows came from, and all that its rule needs to read other files."""

from dataclasses import dataclass
from typing import Literal

# "spelled number" is text that only Selective's own reading makes a number of, such as 0,9 or 91%.
Content = Literal["number", "spelled number", "boolean", "text", "list"]


@dataclass(frozen=True, kw_only=True)
class Place:
    """Where a column stood in the untouched calibration file, and what it held."""

    # The header as written, or the keys down to a nested value. Empty if no name singles the column out.
    path: tuple[str, ...]
    content: Content
    # The JMESPath expression of a column that was made with --field.
    expression: str | None = None
    # Whether another header differs from this one only in letter case or spaces, which some databases ignore.
    has_twin: bool = False
