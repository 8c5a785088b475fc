"""Tables of results. Numbers stay numbers, so that a column sorts by value."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import streamlit as st

from selective.core.certificate import Certificate
from selective.core.check import Check
from selective.core.overall import OverallCertificate
from selective.wording import checks, evidence, numbers, refusals

_PERCENT = st.column_config.NumberColumn(format="%.2f%%")
_COUNT = st.column_config.NumberColumn(format="localized")
_FORMATS = {
    **dict.fromkeys(("FDR", "mean loss", "Upper bound", "Coverage", "Of its top rows"), _PERCENT),
    **dict.fromkeys(("Rows", "Answered", "Wrong", "Of"), _COUNT),
    "Observed": st.column_config.NumberColumn(format="percent"),
    **dict.fromkeys(("AURC", "AUGRC"), st.column_config.NumberColumn(format="%.4f", help="Lower is better.")),
    # Every digit, since a rounded threshold accepts other rows.
    "Threshold τ": st.column_config.NumberColumn(format="%s"),
}


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


def show(rows: Sequence[dict[str, Any]]) -> None:
    st.dataframe(pa.Table.from_pylist(rows), hide_index=True, column_config=_FORMATS, placeholder="none")


def check_rows(groups: Mapping[str, Check]) -> list[dict[str, Any]]:
    return [
        {
            "Group": name or "(blank)",
            "Standing": checks.standing(check),
            evidence.rate_name(check.evidence): _percent(check.fdr),
            "Upper bound": None if check.upper is None else math.ceil(round(check.upper * 10_000, 8)) / 100,
            "Coverage": _percent(check.coverage),
            "Answered": check.accepted,
            "Wrong": check.errors,
        }
        for name, check in checks.worst_first(groups).items()
    ]


def part_rows(parts: Mapping[str, Certificate], heading: str, coverage: str = "Coverage") -> list[dict[str, Any]]:
    any_lower = any(part.comparison == "<=" for part in parts.values())
    return [
        {
            heading: name or "(blank)",
            coverage: _percent(part.coverage),
            **({"Answer when": f"score {numbers.sign(part.comparison)} τ"} if any_lower else {}),
            "Threshold τ": part.threshold,
            "Rows": part.rows,
            evidence.rate_name(part.evidence): _percent(part.fdr),
            "Result": refusals.with_next_step(part) if part.reason else "certified",
        }
        for name, part in parts.items()
    ]


def share_rows(certificate: OverallCertificate, coverage: str) -> list[dict[str, Any]]:
    return [
        {
            "Group": name or "(blank)",
            coverage: _percent(group.coverage),
            **({"Answer when": "score ≤ τ"} if certificate.comparison == "<=" else {}),
            "Threshold τ": group.threshold,
            "Rows": group.rows,
            "FDR": _percent(group.fdr),
            "Wrong": group.errors,
        }
        for name, group in certificate.groups.items()
    ]
