import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm
from PIL import Image

NAMESPACES = nsdecls("w", "w14", "m")


def run(words, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def row(*cells, properties=""):
    cells = [cell if cell.startswith("<") else paragraph(run(cell)) for cell in cells]
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"


def item(words, depth=0, of=50, mark=""):
    numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{of}"/></w:numPr><w:rPr>{mark}</w:rPr>'
    return paragraph(run(words, mark), properties=numbered)


def level(depth, form, pattern, more=""):
    parts = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{pattern}"/>{more}'
    return f'<w:lvl w:ilvl="{depth}">{parts}</w:lvl>'


@pytest.fixture
def document():
    return docx.Document()


@pytest.fixture
def read(document, tmp_path, outline):
    def read(*parts, levels=""):
        restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
        lists = f'<w:abstractNum w:abstractNumId="50">{levels}</w:abstractNum>'
        for number, override in [(50, ""), (51, ""), (52, restart)]:
            lists += f'<w:num w:numId="{number}"><w:abstractNumId w:val="50"/>{override}</w:num>'
        document.part.numbering_part.element.extend(parse_xml(f"<w:numbering {NAMESPACES}>{lists}</w:numbering>"))
        document.element.body.extend(parse_xml(f"<w:body {NAMESPACES}>{''.join(parts)}</w:body>"))
        document.save(tmp_path / "a.docx")
        return outline(tmp_path / "a.docx")

    return read


@pytest.mark.parametrize("looks", ["<w:vanish/>", "<w:strike/>", "<w:dstrike/>", '<w:rStyle w:val="Older"/>'])
def test_hidden_and_struck_text_is_not_read(document, read, looks):
    old = document.styles.add_style("Old", WD_STYLE_TYPE.CHARACTER)
    old.font.hidden = True
    document.styles.add_style("Older", WD_STYLE_TYPE.CHARACTER).base_style = old
    shown = '<w:rStyle w:val="Old"/><w:vanish w:val="0"/>'
    assert read(paragraph(run("Pay "), run("50", looks), run("40", shown), run(" euros."))) == ["Pay 40 euros."]


@pytest.mark.parametrize("looks", ['<w:position w:val="6"/>', '<w:rStyle w:val="Mark"/>'])
def test_a_mark_that_a_style_or_a_shift_raises_is_no_digit(document, read, looks):
    document.styles.add_style("Mark", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    assert read(paragraph(run("We sold 430"), run("2", looks), run("."))) == ["We sold 430²."]


@pytest.mark.parametrize(
    "gap", ["<w:cr/>", "<w:ptab/>", "<w:tab/>", '<w:br w:type="page"/>', '<w:br w:type="column"/>']
)
def test_a_break_or_a_tab_keeps_numbers_apart(read, gap):
    assert read(paragraph(run("12"), f"<w:r>{gap}</w:r>", run("34"), f"<w:r>{gap}</w:r>", run("500"))) == ["12 34; 500"]


def test_fields_and_forms_are_read_as_they_show(read):
    def field(data):
        begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
        code = "FORMCHECKBOX" if "checkBox" in data else "FORMDROPDOWN"
        return f'{begin}<w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'

    def control(properties, words):
        return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{run(words)}</w:sdtContent></w:sdt>"

    choices = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Red"/><w:listEntry w:val="Blue"/></w:ddList>'
    assert read(
        paragraph(run("Total: "), f'<w:fldSimple w:instr="=SUM(ABOVE)">{run("1,300")}</w:fldSimple>'),
        paragraph(control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', "☒"), run("Paid")),
        paragraph(field('<w:checkBox><w:default w:val="0"/></w:checkBox>'), run("Sent")),
        paragraph(run("Colour: "), field(choices), control("<w:showingPlcHdr/>", "Click here")),
    ) == ["Total: 1,300", "☒ Paid", "☐ Sent", "Colour: Blue"]


def test_cells_keep_their_columns_in_a_row_that_starts_late_and_under_a_merged_header(read):
    top, below = (f"<w:tcPr><w:vMerge {kind}/></w:tcPr>" for kind in ('w:val="restart"', ""))
    rows = [
        row("Pears", top + paragraph(run("Plums")), "Figs", properties='<w:gridBefore w:val="1"/><w:tblHeader/>'),
        row("Unit", "kg", below + paragraph(), "kg"),
        row("Elm", "5", "6", "7"),
    ]
    expected = [["", "Pears", "Plums", "Figs"], ["Unit", "kg", "", "kg"], ["Elm", "5", "6", "7"]]
    assert read(f"<w:tbl>{''.join(rows)}</w:tbl>") == [expected]


def test_clauses_are_counted_as_word_counts_them(read):
    levels = level(0, "upperRoman", "Part %1") + level(1, "decimal", "%1.%2", "<w:isLgl/>")
    levels += level(2, "lowerLetter", "(%3)") + level(3, "bullet", "•")
    items = [item("Rent"), item("Due", 1), item("Land", 2), item("Gone", 2, mark="<w:vanish/>"), item("Barns", 2)]
    items += [item("Point", 3), item("Struck", 1, mark="<w:strike/>"), item("Late", 1), item("Fees", 2)]
    items += [item("Term", of=51), item("Notice", 1), item("Annex", of=52), item("Plan", of=52), item("Plain", of=0)]
    assert read(*items, levels=levels) == [
        *["Part I Rent", "1.1 Due", "(a) Land", "(b) Barns", "Point", "1.3 Late", "(a) Fees"],
        *["Part II Term", "2.1 Notice", "Part VII Annex", "Part VIII Plan", "Plain"],
    ]


def test_a_heading_has_the_number_that_its_style_gives_it(document, read):
    for name in ("Heading 1", "Heading 2"):
        document.styles[name].element.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = 50
    for words, depth in [("Rent", 1), ("Land", 2), ("Term", 1)]:
        document.add_heading(words, depth)
    levels = level(0, "decimal", "%1") + level(1, "decimal", "%1.%2", '<w:pStyle w:val="Heading2"/>')
    assert read(levels=levels) == ["# 1 Rent", "# 1.1 Land", "# 2 Term"]


@pytest.mark.parametrize("width", [2, 16])
def test_what_cannot_be_read_is_told_and_a_logo_is_not(document, read, tmp_path, caplog, width):
    Image.new("L", (50, 50)).save(tmp_path / "picture.png")
    document.add_picture(str(tmp_path / "picture.png"), Cm(width))
    equation = "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"
    assert read(paragraph(run("So "), equation, f"<w:novel>{run('new')}</w:novel><w:permStart/>")) == ["So"]
    assert [message.partition(": ")[2] for message in caplog.messages] == [
        "Equations were not read.",
        *(["Large pictures, which may be scans, were not read."] if width == 16 else []),
        "Words in Word's 'novel' elements were not read.",
    ]


def page_field(code, shown="1"):
    begin, middle, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText> {code} </w:instrText></w:r>{middle}{run(shown)}{end}"


def fill(margin, *paragraphs):
    margin.is_linked_to_previous = False
    margin._element[:] = parse_xml(f"<w:hdr {NAMESPACES}>{''.join(paragraphs)}</w:hdr>")


def test_a_letterhead_and_a_footer_are_read_once_and_only_if_they_are_shown(document, read):
    document.add_heading("Invoice", 0)
    document.add_section()
    first, second = document.sections
    first.different_first_page_header_footer = True
    link = f'<w:hyperlink {nsdecls("r")} r:id="rId99">{run("tools.example")}</w:hyperlink>'
    fill(
        first.first_page_header,
        paragraph(run("Orchard Tools Ltd")),
        paragraph(run("No. 1041"), run("7", "<w:vanish/>")),
    )
    fill(first.header, paragraph(run("Orchard Tools Ltd")))
    fill(first.even_page_header, paragraph(run("Switched off")))
    fill(second.first_page_footer, paragraph(run("Switched off too")))
    fill(second.footer, paragraph(run("See "), link))
    assert read(paragraph(run("Pay 40."))) == [
        "# Invoice",
        "Orchard Tools Ltd",
        "No. 1041",
        "Pay 40.",
        "See tools.example",
    ]


def test_a_logo_in_a_header_s_table_does_not_hide_the_words_beside_it(document, read, tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / "logo.png")
    logo, words = document.sections[0].header.add_table(1, 2, Cm(10)).rows[0].cells
    logo.paragraphs[0].add_run().add_picture(str(tmp_path / "logo.png"))
    words.text = "Orchard Tools Ltd"
    assert read(paragraph(run("Pay 40."))) == ["Orchard Tools Ltd", "Pay 40."]


@pytest.mark.parametrize(
    "number",
    [
        page_field("PAGE"),
        run("Pa") + run("ge ") + page_field(r"PAGE \* MERGEFORMAT") + run(" of ") + page_field("NUMPAGES", "12"),
        run("- ") + f'<w:fldSimple w:instr="PAGE">{run("2")}</w:fldSimple>' + run(" -"),
        page_field("PAGE") + run(" | Page"),
        run("Page ") + "<w:r><w:pgNum/></w:r>",
    ],
    ids=["bare", "of", "dashes", "bar", "old"],
)
def test_a_footer_loses_its_page_number_and_keeps_its_other_fields(document, read, number):
    dated = paragraph(run("Issued "), page_field("DATE", "3 May 2024"), "<w:r><w:tab/></w:r>", number)
    fill(document.sections[0].footer, paragraph(number), dated)
    assert read(paragraph(run("Pay 40."))) == ["Pay 40.", "Issued 3 May 2024"]


def test_letters_in_a_font_of_symbols_are_read_as_they_show(read):
    symbol, wingdings = (f'<w:rFonts w:ascii="{font}"/>' for font in ("Symbol", "Wingdings"))
    ticked, empty = run("\uf0fe", wingdings), run("o", wingdings)
    assert read(paragraph(run("5 "), run("m", symbol), run("m")), paragraph(ticked, run(" Paid "), empty)) == [
        "5 μm",
        "🗹 Paid 🞏",
    ]


def test_a_hyphen_that_does_not_break_is_still_a_minus(read):
    assert read(paragraph(run("It was "), "<w:r><w:noBreakHyphen/></w:r>", run("5."))) == ["It was -5."]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["Item\t2024\t2023", "Plums\t\t215", "Figs\t96\t"],
            [[["Item", "2024", "2023"], ["Plums", "", "215"], ["Figs", "96", ""]]],
        ),
        (
            ["\t\t2024\t2023", "Figs\t\t96\t12", "Red pears\t41\t38"],
            [[["", "2024", "2023"], ["Figs", "96", "12"], ["Red pears", "41", "38"]]],
        ),
        (["1.\tRent\tis due.", "2.\tLand\tis let."], ["1. Rent is due.", "2. Land is let."]),
        (["Net\t\t75", "Total due\t90"], ["Net 75", "Total due 90"]),
    ],
    ids=["empty cells", "tabs that only align", "clauses", "labels"],
)
def test_figures_that_tabs_set_in_columns_are_a_table(document, read, lines, expected):
    for line in lines:
        document.add_paragraph(line)
    assert read() == expected
