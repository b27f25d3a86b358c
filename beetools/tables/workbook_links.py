"""Reads from a workbook's XML what openpyxl gives only with a full load: links, and where the values end."""

import posixpath
import zipfile
from dataclasses import dataclass, field

from lxml import etree
from openpyxl.utils import range_boundaries
from openpyxl.utils.cell import coordinate_to_tuple

from beetools.tables.formulas import plain_cell
from beetools.tables.sheet import LinkCell, link_cell

_MOST_RANGES = 100
_PARSER = etree.XMLParser(resolve_entities=False)


@dataclass
class SheetSurvey:
    """A sheet's last row and column with a value, and its links."""

    last_row: int = 0
    last_column: int = 0
    cells: int = 0
    links: dict[tuple[int, int], LinkCell] = field(default_factory=dict)  # by row and column
    # Links over many cells.
    ranges: list[tuple[tuple[int | None, ...], LinkCell]] = field(default_factory=list)

    def link_at(self, row: int, column: int, has_text: bool) -> LinkCell | None:
        """A link over a range counts only for the cells that have a text."""
        if link := self.links.get((row, column)):
            return link
        for (left, top, right, bottom), link in self.ranges if has_text else ():
            if (left or 1) <= column <= (right or column) and (top or 1) <= row <= (bottom or row):
                return link
        return None


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet's part in the archive, by its title."""
    book = next(target for target in _relations(archive, "").values() if "workbook" in target).lstrip("/")
    targets, folder = _relations(archive, book), posixpath.dirname(book)
    sheets = etree.fromstring(archive.read(book), _PARSER).iter("{*}sheet")
    return {
        sheet.get("name", ""): posixpath.normpath(posixpath.join(folder, targets[_id_of(sheet)])).lstrip("/")
        for sheet in sheets
    }


def survey(archive: zipfile.ZipFile, part: str) -> SheetSurvey:
    found, targets, number = SheetSurvey(), _relations(archive, part), 0
    with archive.open(part) as file:
        for _, element in etree.iterparse(file, tag=("{*}row", "{*}hyperlink"), resolve_entities=False):
            if str(element.tag).endswith("row"):
                number = int(element.get("r") or number + 1)
                _note_row(found, element, number)
            elif target := targets.get(_id_of(element)):
                _note_link(found, element, target)
            element.clear()
            if (parent := element.getparent()) is not None:
                del parent[: parent.index(element)]
    return found


def _note_row(found: SheetSurvey, row: etree._Element, number: int) -> None:
    last = next((cell for cell in reversed(row) if len(cell)), None)
    if last is not None:
        found.last_row, found.cells = number, found.cells + len(row)
        found.last_column = max(found.last_column, _column_of(last))
    for formula in row.iter("{*}f"):
        if (
            isinstance(link := plain_cell(f"={formula.text}"), LinkCell)
            and (cell := formula.getparent()) is not None
        ):
            found.links[number, _column_of(cell)] = link


def _note_link(found: SheetSurvey, element: etree._Element, target: str) -> None:
    link = link_cell("", f"{target}#{place}" if (place := element.get("location")) else target)
    left, top, right, bottom = bounds = range_boundaries(element.get("ref", ""))
    if left and top:
        found.links[top, left] = link
        found.last_row, found.last_column = max(found.last_row, top), max(found.last_column, left)
    if ((left, top) != (right, bottom) or not top) and len(found.ranges) < _MOST_RANGES:
        found.ranges.append((bounds, link))


def _column_of(cell: etree._Element) -> int:
    place = cell.get("r")
    return coordinate_to_tuple(place)[1] if place else sum(1 for _ in cell.itersiblings(preceding=True)) + 1


def _id_of(element: etree._Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def _relations(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    if (listed := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.namelist():
        return {}
    return {
        each.get("Id", ""): each.get("Target", "") for each in etree.fromstring(archive.read(listed), _PARSER)
    }
