"""Rewrites what mammoth would drop or misread as the plain runs of text that a reader of the page sees."""

from .word_numbering import Numbering
from .word_styles import Element, Styles, attribute, beside, find, is_on, name_of, number

_UNSEEN = ("vanish", "strike", "dstrike")
_LEAST_RISE = 4  # half points
_MAX_MARK_CHARS = 2
_SYMBOL_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
_SYMBOL_CODES = range(0xF020, 0xF100)  # where such a font has its characters, and also without the 0xF000
_MAX_COLUMNS = 63  # as in Word


def mend(root: Element, styles: Styles, numbering: Numbering) -> None:
    for element in list(root.iter("{*}Choice")):  # mammoth reads the fallback that stands beside each
        element.getparent().remove(element)
    for row in root.iter("{*}tr"):
        _fill_late_start(row)
    for control in list(root.iter("{*}sdt")):
        if is_on(find(control, "sdtPr/showingPlcHdr")):  # such as "Click here to enter a date"
            _drop_text(control)
    for choices in list(root.iter("{*}ddList")):
        _spell_out_choice(choices)
    for field in root.iter("{*}fldSimple", "{*}dir", "{*}bdo"):
        field.tag = beside(field, "smartTag")  # whose content is read
    for gap in root.iter("{*}br", "{*}cr", "{*}ptab"):
        if name_of(gap) != "br" or attribute(gap, "type"):
            gap.tag = beside(gap, "tab")
    for paragraph in list(root.iterfind(f".//{beside(root, 'p')}")):
        _mend_paragraph(paragraph, styles, numbering)


def _mend_paragraph(paragraph: Element, styles: Styles, numbering: Numbering) -> None:
    """A paragraph that is struck out keeps its place in the count, and one that is hidden or deleted does not."""
    for run in paragraph.iter(beside(paragraph, "r")):
        if next(run.iterancestors(paragraph.tag)) is paragraph:  # and not in a text box within it
            _mend_run(run, styles.of_run(run, paragraph))
    properties = find(paragraph, "pPr")
    mark = {} if properties is None else styles.of_run(properties, paragraph)
    in_deleted_row = any(find(row, "trPr/del") is not None for row in paragraph.iterancestors("{*}tr"))
    if in_deleted_row or "del" in mark or "moveFrom" in mark:
        return
    texts = [text for text in paragraph.iter(beside(paragraph, "t")) if text.text]
    if is_on(mark.get("vanish")) and not texts:
        return
    label = numbering.next_number(paragraph)
    if label and (texts or not any(is_on(mark.get(name)) for name in _UNSEEN)):
        run = paragraph.makeelement(beside(paragraph, "r"))
        if texts and is_on(find(texts[0].getparent(), "rPr/b")):  # so that a line in bold stays one
            _add(_add(run, "rPr"), "b")
        _add(run, "t").text = f"{label} "
        paragraph.insert(0 if properties is None else 1, run)


def _mend_run(run: Element, properties: dict[str, Element]) -> None:
    if any(is_on(properties.get(name)) for name in _UNSEEN):
        _drop_text(run)
    is_mark = len(run.findtext("{*}t", "").strip()) <= _MAX_MARK_CHARS
    is_shifted = is_mark and number(properties.get("position"), 0) >= _LEAST_RISE
    if is_shifted or attribute(properties.get("vertAlign")) == "superscript":
        run[:] = [child for child in run if name_of(child) != "rPr"]
        _add(_add(run, "rPr"), "vertAlign").set(beside(run, "val"), "superscript")
    if (font := attribute(properties.get("rFonts"), "ascii")) in _SYMBOL_FONTS:
        for text in run.findall("{*}t"):
            _as_symbols(text, font)


def _as_symbols(text: Element, font: str) -> None:
    """In such a font "m" shows as "μ", and "þ" as a ticked box. mammoth knows them only as symbols."""
    for character in text.text or "":
        code = ord(character)
        if code in _SYMBOL_CODES or code + 0xF000 in _SYMBOL_CODES:
            shown = text.makeelement(
                beside(text, "sym"), {beside(text, "font"): font, beside(text, "char"): f"{code:04X}"}
            )
        else:
            shown = text.makeelement(text.tag)
            shown.text = character
        text.addprevious(shown)
    text.getparent().remove(text)


def _drop_text(parent: Element) -> None:
    for element in list(
        parent.iter("{*}t", "{*}sym", "{*}noBreakHyphen", "{*}footnoteReference", "{*}endnoteReference")
    ):
        element.getparent().remove(element)


def _fill_late_start(row: Element) -> None:
    for _ in range(min(number(find(row, "trPr/gridBefore"), 0), _MAX_COLUMNS)):
        row.insert(0, row.makeelement(beside(row, "tc")))


def _spell_out_choice(choices: Element) -> None:
    """Of a form's drop-down list."""
    entries = dict(enumerate(choices.iterfind("{*}listEntry")))
    chosen = number(find(choices, "result"), number(find(choices, "default"), 0))
    _add(next(choices.iterancestors("{*}r")), "t").text = attribute(entries.get(chosen))


def _add(parent: Element, name: str) -> Element:
    parent.append(child := parent.makeelement(beside(parent, name)))
    return child
