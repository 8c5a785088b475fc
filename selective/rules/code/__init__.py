"""A rule as Python or SQL that accepts the rows that applying it does."""

from selective.core.errors import InputError
from selective.rules.code.dialects import ENGINES
from selective.rules.code.python import python_rule
from selective.rules.code.recipe import Recipe
from selective.rules.rule import Rule

LANGUAGES = ("python", "sql")
DIALECTS = tuple(ENGINES)
# Other engines refuse its syntax or read it alike, so a forgotten dialect cannot quietly accept other rows.
DEFAULT_DIALECT = "postgres"


def write_rule(rule: Rule, language: str, dialect: str | None = None) -> str:
    """Raises InputError where no faithful rule can be written."""
    if language not in LANGUAGES:
        raise InputError(f"The language must be {' or '.join(LANGUAGES)}, not {language!r}.")
    if language == "python":
        if dialect is not None:
            raise InputError("Only SQL has dialects. Choose SQL, or leave the dialect out.")
        return _comments(rule, "#") + python_rule(Recipe(rule))
    if dialect not in (None, *DIALECTS):
        raise InputError(f"The dialect must be one of {', '.join(DIALECTS)}, not {dialect!r}.")
    # sqlglot is slow to import.
    from selective.rules.code.sql import sql_rule

    return _comments(rule, "/*", " */") + sql_rule(Recipe(rule), dialect or DEFAULT_DIALECT)


def _comments(rule: Rule, start: str, end: str = "") -> str:
    """These sentences are our own, so none can end its comment."""
    return "".join(f"{start} Assumed: {sentence}{end}\n" for sentence in rule.assumed)
