"""PDF, Word and HTML files, made on the spot. The firm and its figures are invented."""

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

STYLES = getSampleStyleSheet()
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
FIGURES_ON_THE_RIGHT = [("ALIGN", (1, 0), (-1, -1), "RIGHT")]

RESULTS = [
    ["", "2024", "2023"],
    ["Revenue", "4,850", "4,200"],
    ["Cost of sales", "2,910", "2,640"],
    ["Operating profit", "1,130", "870"],
]
STAFF = [["Site", "Employees"], ["Elm Row", "46"], ["Mill Lane", "31"], ["Quay Street", "18"]]
INVOICES = [
    ("1041", "Orchard Tools Ltd", "3 March 2024", "2 April 2024", "$1,260.00"),
    ("1042", "Estuary Glass", "18 April 2024", "18 May 2024", "$4,815.50"),
    ("1043", "Mill Lane Printers", "7 June 2024", "21 June 2024", "$392.40"),
]


def text(words, style="BodyText"):
    return Paragraph(words, STYLES[style])


def write_pdf(path, story, **options):
    """Every page has a running header, and a footer with its number."""

    def margins(canvas, document):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 800, "Harbour Cider: annual report")
        canvas.drawString(280, 40, f"Page {document.page}")

    SimpleDocTemplate(str(path), **options).build(story, onFirstPage=margins, onLaterPages=margins)
    return path


def write_reports(folder):
    folder.mkdir(exist_ok=True)
    history = (
        "Harbour Cider presses apples from its own orchards and from growers along the estuary. The firm was founded "
        "in 1962, and moved its bottling line to Quay Street in 2009. A wet spring delayed the blossom this year, "
        "but a long and warm autumn made up for it."
    )
    story = [text("Annual report", "Title"), text("The year in review", "Heading2"), text(history), PageBreak()]
    story += [text("Results", "Heading2"), text("Income statement (in thousands)")]
    write_pdf(folder / "annual-report.pdf", [*story, Table(RESULTS, style=FIGURES_ON_THE_RIGHT)])

    staff = docx.Document()
    staff.add_heading("Staff", 1)
    staff.add_paragraph("The canteen at Mill Lane opened in March. Apprentices train for two years.")
    table = staff.add_table(len(STAFF), 2)
    for row, cells in zip(table.rows, STAFF, strict=True):
        for cell, words in zip(row.cells, cells, strict=True):
            cell.text = words
    staff.save(folder / "staff.docx")

    (folder / "harvest.html").write_text(
        "<!doctype html><title>Harvest</title><nav>Home | Shop</nav><h1>Harvest</h1>"
        "<p>The pickers brought in 640 tonnes of Dabinett apples and 215 tonnes of Kingston Black.</p>"
    )
    return folder


def write_how_to_files(folder):
    """All that docs/how-to/documents.md names but the file of questions."""
    reports = write_reports(folder / "reports")
    for name, year, tonnes in (("harvest.html", 2024, (640, 215)), ("harvest-2023.html", 2023, (590, 230))):
        crop = "The pickers brought in {} tonnes of Dabinett apples and {} tonnes of Kingston Black.".format(*tonnes)
        (reports / name).write_text(f"<!doctype html><h1>Harvest of {year}</h1><p>{crop}</p>")

    (folder / "invoices").mkdir()
    for number, supplier, date, due, total in INVOICES:
        lines = [f"Invoice number: {number}", f"Supplier: {supplier}", "Bill to: Harbour Cider"]
        lines += [f"Invoice date: {date}", f"Payment due: {due}"]
        goods = float(total.strip("$").replace(",", "")) - 40
        items = [["Item", "Amount"], ["Goods", f"${goods:,.2f}"], ["Delivery", "$40.00"], ["Total", total]]
        story = [text("Invoice", "Title"), *map(text, lines), Table(items, style=GRID)]
        write_pdf(folder / "invoices" / f"{number}.pdf", story)


def draw(path, *pages):
    """Each page is a list of (x, y from the top, text), perhaps with a size, in the order of drawing."""
    canvas = Canvas(str(path))
    for page in pages:
        for x, y, words, *size in page:
            canvas.setFont("Helvetica", *size or [10])
            canvas.drawString(x, 800 - y, words)
        canvas.showPage()
    canvas.save()
    return path


def column(x, lines, top=100):
    return [(x, top + 12 * number, line) for number, line in enumerate(lines)]
