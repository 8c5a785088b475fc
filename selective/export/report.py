"""One self-contained HTML page about a certificate. It loads nothing, runs nothing and holds no rows."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
import vl_convert

from selective.charts.drawing import Drawing, standalone
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.results import Summary
from selective.inputs.dataset import Dataset
from selective.inputs.description import describe
from selective.rules.code import DEFAULT_DIALECT, write_rule
from selective.rules.rule import rule_of
from selective.wording.brief import in_brief
from selective.wording.certificates import assumptions, made

_WIDTH = 810
# The engine that draws the charts reserves nearly this much, and aborts the whole process if it cannot.
_ADDRESSES_NEEDED = 80 * 2**30
_LONGEST_CODE, _MOST_CLASS_COLUMNS = 10_000, 100
_TOO_LONG = "Too long to show. `selective rule` prints it."


class Section(NamedTuple):
    title: str
    text: Sequence[str] = ()
    table: Sequence[dict[str, str]] = ()
    drawings: Sequence[Drawing] = ()


def page(
    certificate: AnyCertificate,
    dataset: Dataset,
    summary: Summary,
    sections: Sequence[Section],
    promise: str,
) -> str:
    template = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    return template.render(
        certificate=certificate,
        dataset=dataset,
        summary=summary,
        sections=sections,
        svg=svg,
        code=_code(certificate) if certificate.certified else {},
        assumptions=assumptions(certificate),
        promise=promise,
        made=made(certificate)[:1] if certificate.created else [],
        brief=in_brief(certificate),
        reading=describe(dataset),
    )


def _code(certificate: AnyCertificate) -> dict[str, str]:
    """Each language's rule, or why there is none."""
    rule, found = rule_of(certificate), {}
    if len(rule.columns.per_class) > _MOST_CLASS_COLUMNS:
        return {"Python and SQL": _TOO_LONG}
    for title, language in (("Python", "python"), (f"SQL ({DEFAULT_DIALECT})", "sql")):
        try:
            code = write_rule(rule, language)
            found[title] = code if len(code) <= _LONGEST_CODE else _TOO_LONG
        except InputError as error:
            found[title] = str(error)
    return found


def _may_reserve_addresses() -> bool:
    if sys.platform != "linux":
        return True
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return limit == resource.RLIM_INFINITY or limit >= _ADDRESSES_NEEDED


def svg(drawing: Drawing) -> str:
    if not _may_reserve_addresses():
        return "<p>Charts cannot be drawn under this process's limit on address space (ulimit -v).</p>"
    return vl_convert.vegalite_to_svg(standalone(drawing, _WIDTH), allowed_base_urls=[])
