import pytest

from drop_multispan import InputError


@pytest.fixture
def read(tmp_path, outline):
    def read(content, name="a.html", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return outline(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "style",
    [
        "position:relative;top:-3.5pt",
        "POSITION: relative; bottom: .4em",
        "vertical-align:super",
        "vertical-align:4px",
        "vertical-align:top;font-size:70%",
    ],
)
def test_a_mark_that_css_raises_is_no_digit_of_its_figure(read, style):
    assert read(f'<p>We sold <b>430</b><span style="{style}">2</span> kegs.') == ["We sold 430² kegs."]
    assert read(f"<style>p .c, a::after {{{style}}}</style><p>We sold 430<i class=c>2</i>.") == ["We sold 430²."]


def test_a_figure_that_is_only_nudged_or_aligned_keeps_its_digits(read):
    page = """<p>Kegs: <span style="position:relative;top:-2pt">4,300</span><p>$<b style="vertical-align:3px">43</b>
    <p>Crates: <span style="position:relative;top:-1px">12</span> <i style="vertical-align:top">7</i>"""
    assert read(page) == ["Kegs: 4,300", "$43", "Crates: 12 7"]


@pytest.mark.parametrize(
    "old", ["<s>50</s>", "<strike>50</strike>", "<b class=old>50</b>", '<i style="text-decoration:line-through">50</i>']
)
def test_what_is_struck_out_is_not_read(read, old):
    assert read(f"<style>.old {{text-decoration-line: line-through}}</style><p>Pay {old}40 euros.") == ["Pay 40 euros."]


def test_the_more_specific_style_decides_what_is_hidden(read):
    page = """<style>.tab.open {display: block} .tab {display: none} @media print {p {display: none}}</style>
    <p class=tab>Shut.<p class="tab open">Open.<p class=tab style="display:block">Own.<p hidden=until-found>Folded."""
    assert read(page) == ["Open.", "Own.", "Folded."]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td rowspan=0>Elm<td>5<td>6<tr><td>7<td>8", [["Elm", "5", "6"], ["Elm", "7", "8"]]),
        ("<tr><td>Elm<td style='visibility:hidden'>5<td>6", [["Elm", "", "6"]]),
        ("<tr><td>Elm<td hidden>4<td><s>5</s><td>6", [["Elm", "", "6"]]),
        ("<tr><td>Elm<td><table><tr><td>5</table><td>6", [["Elm", "5", "6"]]),
        ("<tr><td>Elm<td>12<br>500<td>6", [["Elm", "12; 500", "6"]]),
        ("<tr><td rowspan=2>Elm<td>5<td>6<tr hidden><td>1<td>2<tr><td>7<td>8", [["Elm", "5", "6"], ["Elm", "7", "8"]]),
    ],
)
def test_cells_stay_under_their_headers(read, rows, expected):
    page = f"<table><thead><tr><th rowspan=2>Site<th>Pears<th>Plums<tbody>{rows}</table>"
    assert read(page) == [[["Site", "Pears", "Plums"], *expected]]


def test_a_table_of_figures_with_no_header_cells_survives_a_nested_table_and_a_long_note(read):
    note = " ".join(["Long."] * 500)
    page = f"<table><tr><td>Site<td>Kegs<td>Note<tr><td>Elm<td>5<td>{note}<tr><td>Mill<td>7<td><table><td>New</table>"
    assert read(page) == [[["Site", "Kegs", "Note"], ["Elm", "5", note], ["Mill", "7", "New"]]]


def test_nothing_is_lost_after_the_end_tag_or_an_empty_element_of_xhtml(read):
    assert read('<html><script src="a.js"/><p>One.</p></html><html><p>Two.</html>Three.') == ["One.", "Two.Three."]


def test_a_list_has_its_numbers_and_a_form_its_entries(read):
    page = """<ol start=3><li><p>Rent<ol type=i><li>Land<li>Barns</ol><li value=9>Term</ol>
    <ol style="list-style: none"><li>Plain</ol>
    <p><input type=checkbox checked>Paid <input value=40> <input type=hidden value=7>
    <select><option>No<option selected>Yes</select>"""
    assert read(page) == ["3. Rent", "i. Land", "ii. Barns", "9. Term", "Plain", "☒ Paid 40 Yes"]


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [("gb2312", "gbk", "朱镕基"), ("shift_jis", "cp932", "①髙"), ("latin1", "cp1252", "“€5”")],
)
def test_a_declared_encoding_means_what_it_does_in_a_browser(read, label, codec, words):
    assert read(f'<meta charset="{label}"><p>{words}'.encode(codec)) == [words]


def test_an_encoding_that_is_not_declared_is_never_guessed(read):
    with pytest.raises(InputError, match="--encoding"):
        read("<p>£5".encode("cp1252"))
    assert read("<meta charset=utf-8><p>£5".encode("cp1252"), encoding="cp1252") == ["£5"]


@pytest.mark.parametrize("tag", ["<title>", "<script>", "<style>", "<textarea>", "<s>", "<select>"])
@pytest.mark.parametrize("line", ["Add a {} tag.", "{} is a tag.", "<div>Add a {} tag.</div>"])
def test_a_tag_that_markdown_only_mentions_is_a_word(read, tag, line):
    words = line.format(tag).removeprefix("<div>").removesuffix("</div>")
    assert read(f"{line.format(tag)}\n\n# Next\n\nIt rained.", "a.md") == [words, "# Next", "It rained."]


def test_markdown_s_own_markup_still_counts(read):
    page = "<script>\nlet a = 1\n</script>\n\nPay ~~50~~ 40<sup>1</sup><br>euros.\n\n2. Sign"
    assert read(page, "a.md") == ["Pay 40¹ euros.", "2. Sign"]


@pytest.mark.parametrize(
    "page",
    [
        '<p style="display:flex"><b>Kegs</b><i>12</i><i>500</i></p>',
        '<p style="display:grid">Kegs<i>12</i>500</p>',
        "<style>i {display: inline-block; width: 4em}</style><p>Kegs<i>12</i><i>500</i>",
        '<p>Kegs<button>12</button><i style="float:right">500</i>',
    ],
)
def test_boxes_side_by_side_are_not_run_together(read, page):
    assert read(page) == ["Kegs 12; 500"]


def test_a_price_in_several_boxes_is_one_figure(read):
    assert read('<p style="display:flex"><i>Now</i><i>$</i><i>19</i><i>.99</i><sup>1</sup>') == ["Now $19.99¹"]


@pytest.mark.parametrize(
    "marks",
    [("role=table", "role=row", "role=cell"), [f'style="display:table{part}"' for part in ("", "-row", "-cell")]],
)
def test_a_table_that_is_made_of_other_elements(read, marks):
    table, row, cell = marks
    rows = [["Item", "2024", "2023"], ["Pears", "", "6"]]
    inner = "".join(f"<div {row}>{''.join(f'<span {cell}>{text}</span>' for text in cells)}</div>" for cells in rows)
    assert read(f"<div {table}>{inner}</div>") == [rows]
    assert read(f"<div {table}>{inner}<p>Unsold.</div>") == ["Item", "2024", "2023", "Pears", "6", "Unsold."]


def test_preformatted_figures_are_a_table_and_a_program_is_not(read):
    figures = "Item      2024    2023\nPears      410     380\nPlums              215"
    rows = [["Item", "2024", "2023"], ["Pears", "410", "380"], ["Plums", "", "215"]]
    assert read(f"<pre>{figures}\n\nif ripe:\n    Pick()</pre>") == [rows, "if ripe: Pick()"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("<td>Spade<br>Rake<td><td><p>60<p>15", [["Spade", "", "60"], ["Rake", "", "15"]]),
        ("<td>Spade and<br>rake<td><td>60<br>(5%)", [["Spade and rake", "", "60 (5%)"]]),
        ('<td><img alt="A spade">Spade<td><img alt="Yes"><td>60', [["Spade", "Yes", "60"]]),
    ],
)
def test_lines_that_are_level_are_rows_and_a_lone_picture_is_its_words(read, cells, expected):
    assert read(f"<table><tr><th>Item<th>Sent<th>Cost<tr>{cells}</table>") == [[["Item", "Sent", "Cost"], *expected]]


def test_a_formula_is_not_flattened_into_another_number(read, caplog):
    half = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
    plain = "<math><semantics><mn>3</mn><annotation>3</annotation></semantics></math>"
    assert read(f'<p>Add <math alttext="1/2">{half}</math> or {plain} cups.') == ["Add 1/2 or 3 cups."]
    assert not caplog.text
    assert read(f"<p>Add <math>{half}</math> cup.") == ["Add cup."]
    assert "Equations were not read." in caplog.text


def test_a_closed_dialog_and_a_guide_to_pronunciation_are_not_read(read):
    assert read("<dialog>Shut.</dialog><dialog open>In <ruby>京<rt>kyo</rt></ruby>.</dialog>") == ["In 京."]
