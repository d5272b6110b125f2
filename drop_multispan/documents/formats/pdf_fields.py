"""What was filled into a PDF's form, or typed onto its page. A PDF keeps both apart from the page's own text."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from ..blocks import one_line

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)


class Entry(NamedTuple):
    """With two opposite corners of its box, in the PDF's coordinates."""

    text: str
    corners: tuple[tuple[float, float], tuple[float, float]]


def entries(page: Any) -> Iterator[Entry]:
    box = pdfium.FS_RECTF()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            is_shown = not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN and pdfium.FPDFAnnot_GetRect(annotation, box)
            if is_shown and (text := one_line(_text(annotation, page.formenv))):
                yield Entry(text, ((box.left, box.top), (box.right, box.bottom)))
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _text(annotation: Any, form: Any) -> str:
    subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
    if subtype == pdfium.FPDF_ANNOT_FREETEXT:
        return _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != pdfium.FPDF_ANNOT_WIDGET or not form:
        return ""
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED:
        return "☒" if pdfium.FPDFAnnot_IsChecked(form, annotation) else "☐"
    value = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)
    if kind in _CHOSEN:  # whose value can be a code for what is shown
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = (option for option in options if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, option))
        return ", ".join(_string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, n) for n in chosen) or value
    is_password = pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    return value if kind == pdfium.FPDF_FORMFIELD_TEXTFIELD and not is_password else ""


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    """PDFium is asked first for the size, and then for the text."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
