"""The functions that a Python rule may need. Each does for one cell what selective.inputs does for a column."""

import inspect

from selective.tables import expressions

NUMBER = r"""
def number(cell):
    if isinstance(cell, str):
        cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-").strip()
        if "_" in cell or not cell.isascii():
            return math.nan
    try:
        return math.nan if str(cell) in ("True", "False") else float(cell)
    except (TypeError, ValueError, OverflowError):
        return math.nan
"""

HEADERS = '''
def by_header(row):
    """The keys of a DataFrame's record may be numbers or booleans."""
    return {
        key if isinstance(key, str) else str(key).lower().removesuffix(".0"): row[key] for key in row.keys()
    }
'''

_SPELLED = r'''
def spelled_number(cell):
    """Reads text such as EXAMPLES."""
    if isinstance(cell, str):
        cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-").strip()UNSURE
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}(THOUSANDS\d{3})+(DECIMAL\d+)?", cell):
            cell = re.sub("THOUSANDS", "", cell)
        cell = re.sub(r"\s*%", "e-2", cell.replace(",", "."))
    return number(cell)
'''
_UNSURE = r"""
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell):
            return math.nan  # a thousand or a fraction"""

NUMBERS = r'''
def numbers(cell):
    """Reads a list, or its text."""
    if isinstance(cell, str):
        cell = re.split(r"""["']?(?:\s*,\s*|\s+)["']?""", cell.strip("[] \r\n\"'"), flags=re.ASCII)
    return [number(item) for item in cell] if hasattr(cell, "__iter__") else []
'''

TEXT = """
def text(cell):
    if isinstance(cell, (bytes, memoryview)):
        cell = bytes(cell).decode(errors="replace")
    if not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT"):
        return ""
    return " ".join(str(cell).split())
"""

NAME = r'''
def name(cell):
    """One spelling for each name: 1.0 is 1, and TRUE is true."""
    cell = unicodedata.normalize("NFC", text(cell))
    if re.fullmatch(r"[-+]?\d+([.,]0{1,2}|\.0{4,}|(\.\d+)?[eE][-+]\d+)", cell):
        value = float(cell.replace(",", "."))
        return str(int(value)) if value.is_integer() else cell
    return cell.lower() if cell.lower() in ("true", "false") else cell
'''

NESTED = """
def nested(value, *keys):
    for key in keys:
        value = value.get(key) if hasattr(value, "get") else None
    return value
"""

_FIELD = r'''
def field(expression, row):
    """The value of a JMESPath expression, or None where it fails."""
    record = {}
    for key, cell in row.items():
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
        if isinstance(cell, str) and re.search(r"SPELLED", cell) and math.isfinite(spelled_number(cell)):
            cell = repr(spelled_number(cell)).removesuffix(".0")
        record[key] = None if repr(cell) in ("nan", "<NA>", "NaT") else unpacked(cell)
        record.setdefault(" ".join(str(key).split()), record[key])
    try:
        return evaluator(expression)(record)
    except FAILURES:
        return None
'''


def fields(decimal: str | None) -> str:
    """The product's own JMESPath, so that its extra functions and its reading of text come along."""
    _, _, code = inspect.getsource(expressions).split('"""', 2)
    spelled = r"[,.%\u2212]" if decimal == "," else r"\d ?%|\u2212"
    return code + "\n" + _FIELD.replace("SPELLED", spelled)


def spelled_number(decimal: str | None) -> str:
    examples, thousands, mark = ("0,9 and 91%", "[ .]", ",") if decimal == "," else ("1,234.5 and 91%", "[ ,]", r"\.")
    text = _SPELLED.replace("EXAMPLES", examples).replace("THOUSANDS", thousands).replace("DECIMAL", mark)
    return text.replace("UNSURE", "" if decimal else _UNSURE)
