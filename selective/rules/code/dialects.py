"""What differs between SQL engines, as templates in each engine's own words. `x` is the value worked on."""

from dataclasses import dataclass

_WHOLE_FLOAT = "^[-+]?[0-9]+([.,]00?|[.]0000+|([.][0-9]+)?[eE][-+][0-9]+)$"
# What Python counts as white space, as ranges of code points.
_SPACE_RANGES = [(9, 13), (28, 32), (133, 133), (160, 160), (5760, 5760), (8192, 8202), (8232, 8233), (8239, 8239)]
_SPACE_RANGES += [(8287, 8287), (12288, 12288)]
_SPACES = [code for first, last in _SPACE_RANGES for code in range(first, last + 1)]
_POSTGRES_SPACES = "".join(
    f"\\u{first:04x}" + (f"-\\u{last:04x}" if last > first else "") for first, last in _SPACE_RANGES
)
_POSTGRES_SPACE = f"[{_POSTGRES_SPACES}]"
_SNOWFLAKE_SPACES = " || ".join(f"CHR({code})" for code in _SPACES)
_SNOWFLAKE_TRIM = f"TRIM(CAST(x AS VARCHAR), {_SNOWFLAKE_SPACES})"
_SQLITE_TRIM = f"TRIM(x, CHAR({', '.join(map(str, _SPACES))}))"
_RE2_SPACE = r"[\s\pZ\v\x1c-\x1f\x85]"
_POSTGRES_TYPE = "CAST(PG_TYPEOF(COALESCE(x, NULL)) AS TEXT)"
_MYSQL_JSON = "JSON_EXTRACT(JSON_ARRAY(x), '$[0]')"


def _padded(space: str, exponent: str = "[0-9]+") -> str:
    """A pattern for a number, which is its one group, between any spaces."""
    spaces = f"{space}*" if space else ""
    return f"^{spaces}([-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?{exponent})?){spaces}$"


_SNOWFLAKE_NUMBER = _padded("").replace("?:", "")


def _as_spaces(codes: list[int]) -> str:
    template = "x"
    for code in codes:
        template = f"REPLACE({template}, CHAR({code}), ' ')"
    return template


# Each space gets a mark, and a mark that meets the next space takes it away.
_SQLITE_SQUEEZE = "REPLACE(REPLACE(REPLACE(x, ' ', CHAR(32, 1)), CHAR(1, 32), ''), CHAR(1), '')"
_SQLITE_ITEMS = _SQLITE_SQUEEZE.replace("(x,", f"({_as_spaces([9, 10, 13, ord(',')])},")


@dataclass(frozen=True, kw_only=True)
class Engine:
    tested: str = "This engine is tested against selective apply."
    # A double from a cell of any type, or NULL. It may be NaN or infinite.
    number: str
    # Text that compares letter by letter, from a cell of any type.
    text: str
    # True unless the type is a number's or a boolean's, so that an enum or bytes keep 007 apart from 7.
    is_text: str
    # The steps to text with each run of white space as one space and none at the ends.
    tidy: tuple[str, ...]
    # The same for the ends alone, where that is shorter to write.
    trim: str | None = None
    # Whether text is spelled as a float that may be whole, such as 1.0.
    is_whole_float: str
    # One step down into a record by `key`, or all the way by the JSON `path`. Empty: with a dot.
    member: str
    # Whether names inside that step could hide a column's.
    member_has_columns: bool = False
    # An array from a list or its text, and that array's length and items, counted from 0 or 1.
    array: str = "x"
    length: str
    item: str
    greatest: str = "GREATEST"
    false: str = "FALSE"
    # A double from the digits of one, where an exponent is not enough to make it that.
    double: str | None = None
    # Whether names in quotes keep their letter case.
    matches_case: bool = False
    has_booleans: bool = True
    has_nan: bool = True
    # What keeps a subquery from being merged into the next, which would undo naming its values. None: no subqueries.
    fence: str | None = ""


_ONLY_PARSED = "This engine is not tested: the code has only been parsed, so compare it with selective apply."
ENGINES = {
    "sqlite": Engine(
        # Comparing with a number converts text only if all of it is a number.
        number=f"""(SELECT CAST(cell AS REAL) FROM (SELECT CASE TYPEOF(x) WHEN 'text' THEN {_SQLITE_TRIM} ELSE x END
            AS cell) WHERE CAST(cell AS REAL) = cell)""",
        text="CAST(x AS TEXT)",
        is_text="TYPEOF(x) IN ('text', 'blob')",
        # Its parser cannot nest them all.
        tidy=(*(_as_spaces(_SPACES[start : start + 10]) for start in (0, 10, 20)), f"TRIM({_SQLITE_SQUEEZE})"),
        trim=_SQLITE_TRIM,
        is_whole_float=" OR ".join(f"x GLOB '*[0-9]{end}'" for end in ("[.,]0", "[.,]00", ".0000*", "[eE][-+]*")),
        # A path would miss a key that is stored with escapes.
        member="""(SELECT CASE WHEN j.type IN ('true', 'false') THEN j.type ELSE j.value END
            FROM JSON_EACH(CASE WHEN JSON_VALID(x) THEN x END) AS j WHERE j.key = wanted ORDER BY j.id DESC)""",
        member_has_columns=True,
        array=f"""REPLACE(JSON_ARRAY(TRIM({_SQLITE_ITEMS}, '[] ')), ' ', '","')""",
        length="JSON_ARRAY_LENGTH(x)",
        item="JSON_EXTRACT(x, '$[{from_0}]')",
        greatest="MAX",
        # FALSE would be read as a column, if the table had one of that name.
        false="0",
        has_booleans=False,
        has_nan=False,
        fence="LIMIT 1 OFFSET 0",
    ),
    "duckdb": Engine(
        number=f"""CASE WHEN TYPEOF(x) IN ('FLOAT', 'DOUBLE') THEN TRY_CAST(x AS DOUBLE)
            ELSE TRY_CAST(REGEXP_EXTRACT(CAST(x AS TEXT), '{_padded(_RE2_SPACE)}', 1) AS DOUBLE) END""",
        text="""CASE TYPEOF(x) WHEN 'JSON' THEN JSON_EXTRACT_STRING(TRY_CAST(CAST(x AS TEXT) AS JSON), '$')
            WHEN 'BLOB' THEN DECODE(CAST(CAST(x AS TEXT) AS BLOB)) ELSE CAST(x AS TEXT) END COLLATE C""",
        is_text="NOT REGEXP_MATCHES(TYPEOF(x), '^([A-Z]*INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*|BOOLEAN)$')",
        tidy=(f"TRIM(REGEXP_REPLACE(x, '{_RE2_SPACE}+', ' ', 'g'))",),
        is_whole_float=f"REGEXP_MATCHES(x, '{_WHOLE_FLOAT}')",
        member="x[wanted]",
        array=r"""CASE WHEN TYPEOF(x) LIKE 'VARCHAR%'
            THEN TRY_CAST(REGEXP_EXTRACT_ALL(CAST(x AS TEXT), '[^\[\],\s]+') AS DOUBLE[])
            ELSE TRY_CAST(x AS DOUBLE[]) END""",
        length="ARRAY_LENGTH(x)",
        item="x[{from_1}]",
    ),
    "postgres": Engine(
        # It stops with an error at an exponent that a double cannot hold.
        number=f"""CASE WHEN {_POSTGRES_TYPE} IN ('real', 'double precision') THEN CAST(x AS DOUBLE PRECISION)
            ELSE CAST(SUBSTRING(CAST(x AS TEXT), '{_padded(_POSTGRES_SPACE, "0*(?:[12]?[0-9]?[0-9]|30[0-7])")}')
            AS DOUBLE PRECISION) END""",
        text=f"""CASE {_POSTGRES_TYPE} WHEN 'bytea' THEN CONVERT_FROM(CAST(CAST(x AS TEXT) AS BYTEA), 'UTF8')
            ELSE JSONB_EXTRACT_PATH_TEXT(JSONB_BUILD_ARRAY(x), '0') END COLLATE "C" """,
        is_text=f"""{_POSTGRES_TYPE} NOT IN
            ('smallint', 'integer', 'bigint', 'real', 'double precision', 'numeric', 'boolean')""",
        tidy=(f"TRIM(REGEXP_REPLACE(x, '{_POSTGRES_SPACE}+', ' ', 'g'))",),
        is_whole_float=f"x ~ '{_WHOLE_FLOAT}'",
        member="JSONB_EXTRACT_PATH_TEXT(CAST(x AS JSONB), wanted)",
        # The text of a real has fewer digits than its value.
        array="""REGEXP_SPLIT_TO_ARRAY(TRIM(TRANSLATE(CASE WHEN CAST(PG_TYPEOF(x) AS TEXT) IN ('real[]', 'float[]')
            THEN CAST(CAST(CAST(CAST(x AS TEXT) AS REAL[]) AS DOUBLE PRECISION[]) AS TEXT)
            ELSE CAST(x AS TEXT) END, '[]{}', '')), '[,[:space:]]+')""",
        length="CARDINALITY(x)",
        item="(x)[{from_1}]",
        matches_case=True,
        fence="LIMIT 1",
    ),
    "mysql": Engine(
        tested="This engine is not in the tests: it was compared with selective apply once.",
        number=f"""CASE WHEN REGEXP_INSTR(x, '{_padded(" ")}') > 0 THEN CAST(x AS DOUBLE)
            WHEN REGEXP_INSTR(x, '{_padded("[[:space:]]")}') > 0
            THEN CAST(REGEXP_SUBSTR(x, '[^[:space:]]+') AS DOUBLE) END""",
        text=f"""CAST(CASE JSON_TYPE({_MYSQL_JSON}) WHEN 'STRING' THEN JSON_UNQUOTE({_MYSQL_JSON}) WHEN 'NULL' THEN NULL
            ELSE CAST(x AS CHAR CHARACTER SET utf8mb4) END AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_bin""",
        is_text=f"JSON_TYPE({_MYSQL_JSON}) NOT IN ('INTEGER', 'UNSIGNED INTEGER', 'DOUBLE', 'DECIMAL')",
        tidy=("TRIM(REGEXP_REPLACE(x, '[[:space:]]+', ' '))",),
        is_whole_float=f"REGEXP_INSTR(x, '{_WHOLE_FLOAT}') > 0",
        member="NULLIF(JSON_UNQUOTE(JSON_EXTRACT(CASE WHEN JSON_VALID(x) THEN x END, path)), 'null')",
        array="""REPLACE(CONCAT('[', JSON_QUOTE(TRIM(REGEXP_REPLACE(REPLACE(REPLACE(CAST(x AS CHAR), '[', ''), ']', ''),
            '[,[:space:]]+', ' '))), ']'), ' ', '","')""",
        length="JSON_LENGTH(x)",
        item="JSON_UNQUOTE(JSON_EXTRACT(x, '$[{from_0}]'))",
        has_booleans=False,
        has_nan=False,
        fence="LIMIT 1",
    ),
    "bigquery": Engine(
        tested=_ONLY_PARSED,
        number=f"""CASE WHEN TYPEOF(x) = 'FLOAT64' THEN SAFE_CAST(x AS FLOAT64)
            ELSE SAFE_CAST(REGEXP_EXTRACT(CAST(x AS STRING), r'{_padded(_RE2_SPACE)}') AS FLOAT64) END""",
        text="CAST(x AS STRING)",
        is_text="TYPEOF(x) NOT IN ('INT64', 'FLOAT64', 'NUMERIC', 'BIGNUMERIC', 'BOOL')",
        tidy=(f"TRIM(REGEXP_REPLACE(x, r'{_RE2_SPACE}+', ' '))",),
        is_whole_float=f"REGEXP_CONTAINS(x, '{_WHOLE_FLOAT}')",
        member="",
        length="ARRAY_LENGTH(x)",
        item="x[SAFE_OFFSET({from_0})]",
    ),
    "snowflake": Engine(
        tested=_ONLY_PARSED,
        # Its TRY_CAST takes only text, and the text of a float has too few digits.
        number=f"""CASE WHEN REGEXP_LIKE(CAST(x AS VARCHAR), '{_SNOWFLAKE_NUMBER}') THEN CAST(x AS DOUBLE)
            WHEN REGEXP_LIKE({_SNOWFLAKE_TRIM}, '{_SNOWFLAKE_NUMBER}') THEN CAST({_SNOWFLAKE_TRIM} AS DOUBLE) END""",
        text="CAST(x AS VARCHAR) COLLATE ''",
        is_text="TYPEOF(TO_VARIANT(x)) NOT IN ('INTEGER', 'DECIMAL', 'DOUBLE', 'BOOLEAN')",
        tidy=(f"TRIM(REGEXP_REPLACE(x, '[' || {_SNOWFLAKE_SPACES} || ']+', ' '))",),
        is_whole_float=f"REGEXP_LIKE(x, '{_WHOLE_FLOAT}')",
        member="GET(x, wanted)",
        length="ARRAY_SIZE(x)",
        item="GET(x, {from_0})",
        double="CAST(x AS DOUBLE)",
        matches_case=True,
        fence=None,
    ),
}
