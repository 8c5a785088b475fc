"""What calamine does not tell about a sheet: how far it reaches, and which cells hold no real value."""

import itertools
import re
import string
import zipfile
from dataclasses import dataclass, field
from io import BytesIO
from xml.etree import ElementTree

from selective.core.errors import InputError
from selective.tables.limits import require_bytes

# A row and a column, counted from 0.
Position = tuple[int, int]

NO_SUCH_DATE = "has a date or a time that no calendar holds. Some programs write that for a missing one. Clear it."
_DIGITS = string.digits.encode()
_BYTES_PER_CELL = 32
_RECENT_ARRAYS = 50
_SMALL_RECTANGLE = 4_000_000
_MOST_CELLS_PER_FILLED = 50


@dataclass(frozen=True)
class Gaps:
    # What each cell shows: an error such as #N/A, or a formula that was never calculated.
    errors: dict[Position, str] = field(default_factory=dict)
    formulas: dict[Position, str] = field(default_factory=dict)


def sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    """Returns the sheet's XML, which a binary workbook lacks."""
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return b""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links}
    members = {member.lower().replace("\\", "/"): member for member in archive.namelist()}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if sheet.get("name") == name and (member := members.get(f"xl/{targets.get(link)}".lower())):
            return archive.read(member)
    return b""


def require_compact(xml: bytes, name: str) -> None:
    """A sheet is read as a full rectangle, so one stray far-off cell could take minutes and all the memory."""
    # Cells that are only formatted close at once, and take no room.
    filled = re.findall(rb' r="([A-Z]{1,7}\d{1,15})"[^>/]*><[^/]', xml)
    letters = max({place.rstrip(_DIGITS) for place in filled}, key=_column, default=b"A")
    rows = int(filled[-1].lstrip(string.ascii_uppercase.encode())) if filled else 0
    cells = (_column(letters) + 1) * rows
    if cells > max(_SMALL_RECTANGLE, _MOST_CELLS_PER_FILLED * len(filled)):
        raise InputError(
            f"The sheet {name!r} has only {len(filled):,} cells, but its last used cells are in row {rows:,} and "
            f"column {letters.decode()}. Delete what is outside the table, or save the table as CSV."
        )
    require_bytes(cells * _BYTES_PER_CELL, "A sheet, up to its last used cell,")


def require_no_missing_date(xml: bytes, name: str) -> None:
    """Some programs write −2⁶³ for a missing date. Calamine would print pages of its own panic on meeting one."""
    found = re.search(rb'<c r="(\w+)" s="[1-9][^>]*><v>-(9\.2233720368\d*[eE]\+?0?18|92233720368\d{8})<', xml)
    if found:
        raise InputError(f"The cell {found[1].decode()} of the sheet {name!r} {NO_SUCH_DATE}")


def find_gaps(archive: zipfile.ZipFile, xml: bytes) -> Gaps:
    """A program that writes formulas stores no result, or stores 0 and asks for a calculation on opening."""
    gaps = Gaps()
    has_formulas = bool(re.search(rb"<(\w+:)?f[ >]", xml))
    if not has_formulas and b't="e"' not in xml:
        return gaps
    asks = re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml") + xml[-4096:])
    zeros, calculated_columns, row = {}, set(), -1
    arrays: list[tuple[str, range, range]] = []
    for _, element in ElementTree.iterparse(BytesIO(xml)):
        namespace, _, tag = element.tag.rpartition("}")
        if tag != "row":
            continue
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            place = cell.get("r")
            column = _column(place.encode().rstrip(_DIGITS)) if place else column + 1
            formula, value = cell.findtext(namespace + "}f"), cell.findtext(namespace + "}v")
            if formula is not None and (array := cell.find(namespace + "}f[@t='array']")) is not None:
                arrays.append((formula, *_corners(array.get("ref", "A1"))))
            elif formula is None and arrays:
                # An array formula is written only in the first of its cells.
                formula = next(
                    (text for text, rows, columns in arrays[-_RECENT_ARRAYS:] if row in rows and column in columns),
                    None,
                )
            if cell.get("t") == "e":
                gaps.errors[row, column] = value or "#VALUE!"
            elif formula is None:
                continue
            elif not value and cell.get("t") not in ("str", "inlineStr"):
                gaps.formulas[row, column] = f"={formula}"
            elif asks and value == "0":
                zeros[row, column] = f"={formula}"
            else:
                calculated_columns.add(column)
        element.clear()
    gaps.formulas.update({place: text for place, text in zeros.items() if place[1] not in calculated_columns})
    for text, rows, columns in arrays:
        if (rows[0], columns[0]) in gaps.formulas:
            unwritten = itertools.product(range(rows[0], min(rows[-1], row) + 1), columns[:_RECENT_ARRAYS])
            gaps.formulas.update(dict.fromkeys(unwritten, f"={text}"))
    return gaps


def _corners(reference: str) -> tuple[range, range]:
    """The rows and the columns of a range such as C2:C500."""
    places = re.findall(r"([A-Z]+)\$?(\d+)", reference) or [("A", "1")]
    rows = sorted(int(number) - 1 for _, number in places)
    columns = sorted(_column(letters.encode()) for letters, _ in places)
    return range(rows[0], rows[-1] + 1), range(columns[0], columns[-1] + 1)


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1
