"""What openpyxl drops from a workbook: the parts that we put back, and those that are lost."""

import io
import re
import zipfile
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

from reinflect.corpus.tables.workbooks import MAIN

_VALIDATIONS = "{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"  # those that take their list from another sheet
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_WITHOUT_VALUE = re.compile(r'<c r="(\w+)"([^>]*)>(<f\b[^>]*/>|<f\b[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)')
_SHEETS = r"xl/worksheets/[^/]+\.xml"
# The name of a part, what must be in it, and what becomes of that.
_LOSSES = (
    (r"xl/charts/chart", b"", "charts are drawn anew, and may lose their styling"),
    (r"xl/charts/chartEx", b"", "charts of the newer kinds, such as treemaps, are lost"),
    (
        r"xl/drawings/[^/]+\.xml",
        rb"<(?:\w+:)?(?:sp|cxnSp|grpSp)[ >]",
        "text boxes, arrows and other shapes are lost",
    ),
    (r"xl/media/.*\.(?:emf|wmf|svg)", b"", "vector pictures are lost"),
    (r"xl/richData/", b"", "pictures inside cells are lost"),
    (r"xl/threadedComments/", b"", "threaded comments become plain notes"),
    (
        r"xl/comments",
        rb"<b(?: ?/| val=\"(?:1|true))|<i ?/>",
        "notes keep their text, but not its bold or italics",
    ),
    (r"xl/vbaProject", b"", "macros are lost"),
    (r"xl/(?:ctrlProps|activeX)/", b"", "buttons and other controls are lost"),
    (r"xl/embeddings/", b"", "embedded files, such as recordings, are lost"),
    (r"xl/(?:slicers|timelines)/", b"", "slicers and timelines are lost"),
    (r"xl/(?:connections|queryTables/)", b"", "connections to outside data are lost"),
    (r"xl/metadata", b"", "formulas that spill over several cells keep their present size"),
    (_SHEETS, rb":sparklineGroups", "sparklines are lost"),
    (_SHEETS, rb":conditionalFormattings", "the newer kinds of conditional formatting are lost"),
    (_SHEETS, rb"<legacyDrawingHF|<picture ", "pictures in page headers and backgrounds are lost"),
)


def workbook_losses(content: bytes) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [
            loss
            for name, sign, loss in _LOSSES
            if any(
                re.match(name, part) and (not sign or re.search(sign, archive.read(part)))
                for part in archive.namelist()
            )
        ]


def with_dropped_parts(saved: bytes, original: bytes, sheets: dict[str, str]) -> bytes:
    """`saved` with the results of formulas, and with all validations. `sheets` names each one's original."""
    with zipfile.ZipFile(io.BytesIO(original)) as before, zipfile.ZipFile(io.BytesIO(saved)) as after:
        restored = {}
        for part, source in sheets.items():
            xml = before.read(source)
            if _FORMULA.search(xml) or _VALIDATIONS.encode() in xml:
                restored[part] = _restored(after.read(part).decode(), ElementTree.fromstring(xml))
        if not restored:
            return saved
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as whole:
            for part in after.namelist():
                whole.writestr(part, restored.get(part) or after.read(part))
    return stream.getvalue()


def _restored(xml: str, original: ElementTree.Element) -> str:
    """Without their results, forms that formulas compute would be gaps until Excel had saved the file."""
    results = {
        cell.get("r"): (cell.get("t", "n"), cell.findtext(f"{MAIN}v"))
        for cell in original.iter(f"{MAIN}c")
        if cell.find(f"{MAIN}f") is not None
    }

    def with_result(cell: re.Match[str]) -> str:
        kind, result = results.get(cell[1], ("n", None))
        if not result or kind == "s":
            return cell[0]
        return f'<c r="{cell[1]}"{cell[2]} t={quoteattr(kind)}>{cell[3]}<v>{escape(result)}</v>'

    xml = _WITHOUT_VALUE.sub(with_result, xml)
    validations = original.find(f"{MAIN}extLst/{MAIN}ext[@uri='{_VALIDATIONS}']")
    if validations is None:
        return xml
    for element in validations.iter():  # revision ids, of a namespace that the new sheet does not declare
        element.attrib = {name: value for name, value in element.items() if not name.startswith("{")}
    extension = ElementTree.tostring(validations, "unicode")
    return xml.replace("</worksheet>", f"<extLst>{extension}</extLst></worksheet>")
