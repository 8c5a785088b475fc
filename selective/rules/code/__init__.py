"""A rule as Python or SQL that accepts the rows that applying it does."""

import re

from selective.core.conditions import in_words
from selective.core.errors import InputError
from selective.rules.code.dialects import ENGINES
from selective.rules.code.python import python_rule
from selective.rules.code.recipe import Recipe
from selective.rules.rule import Rule

LANGUAGES = ("python", "sql")
DIALECTS = tuple(ENGINES)
# Other engines refuse its functions, so a forgotten dialect cannot quietly accept other rows.
DEFAULT_DIALECT = "postgres"


def write_rule(rule: Rule, language: str, dialect: str | None = None) -> str:
    """Raises InputError where no faithful rule can be written."""
    if language not in LANGUAGES:
        raise InputError(f"The language must be {' or '.join(LANGUAGES)}, not {language!r}.")
    if language == "python":
        if dialect is not None:
            raise InputError("Only SQL has dialects. Choose SQL, or leave the dialect out.")
        return _comments(rule, ["A rule from Selective.", "Give `accepts` one row at a time."], "#") + python_rule(
            Recipe(rule)
        )
    if dialect not in (None, *DIALECTS):
        raise InputError(f"The dialect must be one of {', '.join(DIALECTS)}, not {dialect!r}.")
    # sqlglot is slow to import.
    from selective.rules.code.sql import sql_rule

    dialect = dialect or DEFAULT_DIALECT
    about = f"A rule from Selective, for {dialect} only. {ENGINES[dialect].tested}"
    return _comments(rule, [about], "/*", " */") + sql_rule(Recipe(rule), dialect)


def _comments(rule: Rule, about: list[str], start: str, end: str = "") -> str:
    filters = [f"It does not test that {in_words(rule.where)}. Run it only on such rows."] if rule.where else []
    lines = [*about, rule.claim, *filters, *(f"Assumed: {sentence}" for sentence in rule.assumed)]
    return "".join(f"{start} {_harmless(line)}{end}\n" for line in lines if line)


def _harmless(text: str) -> str:
    """Users' text must not end or nest a comment, and a driver would take % for a parameter."""
    return re.sub(r"(?<=/)(?=\*)|(?<=\*)(?=/)", " ", text).replace("%", " percent")
