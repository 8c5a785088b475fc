"""A rule as Python or SQL that accepts the rows that applying it does."""

import re
import textwrap

from selective.core.conditions import in_words
from selective.core.errors import InputError
from selective.rules.code.dialects import ENGINES
from selective.rules.code.python import python_rule
from selective.rules.code.recipe import Recipe
from selective.rules.code.sql import sql_rule
from selective.rules.rule import Rule

LANGUAGES = ("python", "sql")
DIALECTS = tuple(ENGINES)
DEFAULT_DIALECT = "postgres"
_CONTRACT = (
    "Scores must be stored as numbers, and groups and classes spelled as the certificate lists them. "
    "It then accepts the rows that selective apply does. On other rows it may abstain or fail."
)
_NOT_TESTED = "This engine is not tested, so compare the result with selective apply."
_COMMENT_WIDTH = 100


def write_rule(rule: Rule, language: str, dialect: str | None = None) -> str:
    """Raises InputError where no faithful rule can be written."""
    if language not in LANGUAGES:
        raise InputError(f"The language must be {' or '.join(LANGUAGES)}, not {language!r}.")
    if language == "python":
        if dialect is not None:
            raise InputError("Only SQL has dialects. Choose SQL, or leave the dialect out.")
        lines = _comment(rule, "A rule from Selective. Give `accepts` one row at a time.")
        return "".join(f"# {line}\n" for line in lines) + python_rule(Recipe(rule))
    if dialect not in (None, *DIALECTS):
        raise InputError(f"The dialect must be one of {', '.join(DIALECTS)}, not {dialect!r}.")
    dialect = dialect or DEFAULT_DIALECT
    warning = "" if ENGINES[dialect].is_tested else _NOT_TESTED
    lines = _comment(rule, f"A rule from Selective, for {dialect} only. {warning}", _CONTRACT)
    return "/* " + "\n   ".join(lines) + " */\n" + sql_rule(Recipe(rule), dialect)


def _comment(rule: Rule, title: str, contract: str = "") -> list[str]:
    filters = [f"It does not test that {in_words(rule.where)}. Run it only on such rows."] if rule.where else []
    paragraphs = [title, rule.claim, contract, *filters, *(f"Assumed: {sentence}" for sentence in rule.assumed)]
    return [line for text in paragraphs for line in textwrap.wrap(_harmless(text), _COMMENT_WIDTH)]


def _harmless(text: str) -> str:
    """Users' text must not end or nest a comment, and a driver would take % for a parameter."""
    return re.sub(r"(?<=/)(?=\*)|(?<=\*)(?=/)", " ", text).replace("%", " percent")
