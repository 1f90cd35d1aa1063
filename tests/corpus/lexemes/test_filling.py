import re
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

from reinflect.corpus.tables.lexemes.filling import losses, write_filled, write_marked
from reinflect.corpus.tables.lexemes.table import read_lexemes
from reinflect.corpus.tables.reader import Reading, read, read_table
from reinflect.errors import ReinflectError

VERBS = ["lexeme|gloss|PRS|PST", "tavi|go|tavin|tavis", "moru|eat|morun|", "selo|see|?|—", "kipa|sit||*kipas"]


def fill(source, out, ending="X", probability=0.95, force=False, **how):
    """Guess the lemma with an ending for every gap."""
    table = read_lexemes(source, **how) if not hasattr(source, "cells") else source
    gaps = table.cells[table.cells["state"] == "gap"]
    guesses = gaps.assign(
        form=gaps["lemma"] + ending, probability=probability, flagged=False, comment="or: y\nlike z"
    )
    write_filled(table, guesses[["form", "probability", "flagged", "comment"]], out, force)
    return out


def forms(path, **how):
    return read(path, **how)["form"].tolist()


def values(path, **how):
    book = openpyxl.load_workbook(path, **how)
    return ["|".join(str(cell or "") for cell in row) for row in book.active.values]


def edit(path, change):
    book = openpyxl.load_workbook(path, rich_text=True)
    change(book.active)
    book.save(path)
    return path


def rewrite(path, part, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts[part], count = re.subn(old, new, parts[part])
    assert count == 1
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)


def test_only_the_gaps_of_a_workbook_change(book, tmp_path):
    def decorate(sheet):
        sheet["C2"].font, sheet["C2"].comment = Font(italic=True), Comment("from Ana", "me")
        sheet["D3"].comment = Comment("ask again", "me")
        sheet["B2"] = CellRichText("g", TextBlock(InlineFont(b=True), "o"))
        sheet.column_dimensions["C"].width, sheet.column_dimensions["C"].font = 31, Font(name="Charis SIL")
        sheet.freeze_panes, sheet["F1"] = "B2", "=COUNTA(C:D)"
        sheet.merge_cells("F2:G3")
        sheet.add_data_validation(DataValidation("list", '"go,eat"', sqref="B2:B5"))

    source = edit(book(Verbs=VERBS, Speakers=["name|village", "Ana|X"]), decorate)
    before = source.read_bytes()
    result = openpyxl.load_workbook(fill(source, tmp_path / "out.xlsx"), rich_text=True)
    sheet = result["Verbs"]
    assert source.read_bytes() == before and result.sheetnames == ["Verbs", "Speakers"]
    assert [[cell.value for cell in row] for row in sheet["C2:D5"]] == [
        ["tavin", "tavis"],
        ["morun", "moruX"],
        ["seloX", "—"],
        ["kipaX", "*kipas"],
    ]
    assert sheet["C2"].font.i and sheet["C2"].comment.text == "from Ana" and sheet["B2"].value[1].font.b
    assert (sheet.freeze_panes, sheet["F1"].value, str(sheet.merged_cells)) == ("B2", "=COUNTA(C:D)", "F2:G3")
    assert sheet.column_dimensions["C"].width == 31 and sheet.data_validations.count == 1
    assert sheet["D3"].comment.text.startswith(
        "ask again\n\nreinflect guessed: moruX (95%)\n· or: y\n· like z"
    )
    assert sheet["D3"].fill.fill_type == "solid" and sheet["C3"].fill.fill_type is None


def test_colours_tell_the_confidence(book, tmp_path):
    source = book(Verbs=VERBS)
    filled = (
        fill(source, tmp_path / f"{chance}.xlsx", probability=chance)
        for chance in (0.95, 0.7, 0.2, float("nan"))
    )
    assert len({openpyxl.load_workbook(path).active["D3"].fill.fgColor.rgb for path in filled}) == 4


@pytest.mark.parametrize("first", ["xlsx", "csv", "tsv"])
@pytest.mark.parametrize("second", ["xlsx", "csv", "tsv"])
def test_guesses_are_never_learnt_and_are_guessed_afresh(book, tmp_path, first, second):
    source = book(Verbs=VERBS)
    once = fill(source, tmp_path / f"once.{first}")
    twice = fill(once, tmp_path / f"twice.{second}", ending="-Y/Z")
    assert forms(once) == forms(twice) == ["tavin", "tavis", "morun"]
    guessed = read_table(twice, role="predictions").rows["form"].tolist()
    assert guessed == ["tavin", "tavis", "morun", "moru-Y/Z", "selo-Y/Z", "kipa-Y/Z"]


@pytest.mark.parametrize(
    ("change", "form"),
    [
        (lambda cell: setattr(cell, "value", "morus"), "morus"),
        (lambda cell: setattr(cell, "fill", PatternFill()), "moruX"),
        (lambda cell: setattr(cell, "fill", PatternFill("solid", fgColor=Color(theme=0))), "moruX"),
        (lambda cell: setattr(cell, "comment", None), "moruX"),
    ],
    ids=["typed over", "no fill", "white", "note deleted"],
)
def test_a_changed_or_confirmed_guess_is_the_users(book, tmp_path, change, form):
    once = edit(fill(book(Verbs=VERBS), tmp_path / "once.xlsx"), lambda sheet: change(sheet["D3"]))
    assert forms(once) == ["tavin", "tavis", "morun", form]
    cell = openpyxl.load_workbook(fill(once, tmp_path / "twice.xlsx", ending="Y")).active["D3"]
    assert (cell.value, cell.comment) == (form, None) and not str(cell.fill.fgColor.value).endswith("C7EECF")


def test_a_guess_stays_one_when_it_moves_or_is_highlighted(book, tmp_path):
    def rearrange(sheet):
        sheet.insert_rows(2)
        sheet.insert_cols(3)
        for cell in sheet[4]:
            cell.fill = PatternFill("solid", fgColor="FFFFFF00")

    assert forms(edit(fill(book(Verbs=VERBS), tmp_path / "out.xlsx"), rearrange)) == [
        "tavin",
        "tavis",
        "morun",
    ]


@pytest.mark.parametrize("colour", [Color("FF00B0F0"), Color(theme=4, tint=0.6)])
def test_the_users_own_colour_and_note_come_back(book, tmp_path, colour):
    def prepare(sheet):
        sheet["D3"].fill, sheet["D3"].comment = PatternFill("solid", fgColor=colour), Comment("ask", "me")

    def answer(sheet):
        sheet["D3"], sheet["D3"].comment = "morus", Comment(sheet["D3"].comment.text + " Ana says no", "me")

    once = fill(edit(book(Verbs=VERBS), prepare), tmp_path / "1.xlsx")
    twice = edit(fill(once, tmp_path / "2.xlsx"), answer)
    cell = openpyxl.load_workbook(fill(twice, tmp_path / "3.xlsx")).active["D3"]
    assert (cell.fill.fgColor, cell.comment.text) == (colour, "ask\nAna says no")


def test_formulas_keep_their_results_and_are_never_replaced(book, tmp_path, caplog):
    source = book(Verbs=["lexeme|PRS|PST", 'tavi|=A2&"n"|', 'moru|morun|=A3&"s"'])
    rewrite(
        source,
        "xl/worksheets/sheet1.xml",
        r'"B2">(<f>[^<]*</f>)<v ?(/>|></v>)',
        r'"B2" t="str">\1<v>tavin</v>',
    )
    out = fill(source, tmp_path / "out.xlsx")
    assert values(out)[1:] == ['tavi|=A2&"n"|taviX', 'moru|morun|=A3&"s"']
    assert forms(out) == ["tavin", "morun"] and "Verbs!C3" in caplog.text


def test_a_validation_with_a_list_on_another_sheet_is_kept(book, tmp_path):
    source = book(Verbs=VERBS)
    extension = '<ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"><f xmlns="urn:x">Lists!A1:A9</f></ext>'
    rewrite(source, "xl/worksheets/sheet1.xml", "</worksheet>", f"<extLst>{extension}</extLst></worksheet>")
    with zipfile.ZipFile(fill(source, tmp_path / "out.xlsx")) as archive:
        assert b"Lists!A1:A9" in archive.read("xl/worksheets/sheet1.xml")


def test_what_cannot_be_kept_is_said(book):
    def draw(sheet):
        chart = BarChart()
        chart.add_data(Reference(sheet, 1, 1, 1, 3))
        sheet.add_chart(chart, "G2")

    source = book(Verbs=VERBS)
    assert losses(read_lexemes(source), "out.xlsx") == []
    with zipfile.ZipFile(edit(source, draw), "a") as archive:
        archive.writestr("xl/threadedComments/threadedComment1.xml", "<a/>")
    assert [loss.split()[0] for loss in losses(read_lexemes(source), "out.xlsx")] == ["charts", "threaded"]
    assert "no colours" in losses(read_lexemes(source), "out.csv")[0]


def test_a_guess_in_a_merged_cell_is_no_form_of_the_covered_one(book, tmp_path):
    source = book(Nouns=["lexeme|NOM|ACC", "ev|ev|evi", "su", "=B3:C3"])
    assert forms(fill(source, tmp_path / "out.xlsx")) == ["ev", "evi"]


def test_a_guess_is_no_formula(book, tmp_path):
    source = book(Verbs=["lexeme|PRS|PST", "tavi|tavin|tavis", "+1|"])
    edit(source, lambda sheet: setattr(sheet.cell(3, 1, "=1"), "data_type", "s"))
    cell = openpyxl.load_workbook(fill(source, tmp_path / "out.xlsx")).active["B3"]
    assert (cell.value, cell.data_type) == ("=1X", "s")
    assert "'=1,'=1X,'=1X," in fill(source, tmp_path / "out.csv").read_text()
    assert forms(tmp_path / "out.csv") == ["tavin", "tavis"]


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", "\ufeff"), ("cp1252", ""), ("utf-16", "")])
def test_a_text_table_keeps_its_quotes_line_ends_and_encoding(tmp_path, encoding, start):
    rows = ["My verbs", "lexeme;gloss;PRS;PST", '"tävi";"go;\r\nwalk";tävin;-', "", "moru; eat;morun"]
    (tmp_path / "x.csv").write_bytes((start + "\r\n".join(rows)).encode(encoding))
    out = fill(tmp_path / "x.csv", tmp_path / "out.csv", reading=Reading(encoding=encoding))
    ends = ["", ";reinflect guessed", ";", "", ";moruX;reinflect guessed: PST = moruX (95%)"]
    expected = "".join(f"{row}{end}\r\n" for row, end in zip(rows, ends, strict=True))
    assert out.read_bytes() == (start + expected).encode(encoding)


def test_a_guess_in_text_is_confirmed_by_deleting_its_mark(write, tmp_path):
    out = fill(write("x.tsv", "lexeme|PRS|PST|FUT", "tavi|tavin|tavis|tavil", "moru"), tmp_path / "out.tsv")
    text = out.read_text()
    out.write_text(text.replace("PST = moruX (95%)", "").replace("moruX\treinflect", "morul\treinflect"))
    assert forms(out)[3:] == ["moruX", "morul"]
    out.write_text(text.replace("\tPST\t", "\tpast\t"))
    with pytest.raises(ReinflectError, match=r'out\.tsv:3: marks a guess for "PST"'):
        read(out)


@pytest.mark.parametrize(
    "lines",
    [
        ["|tavi|moru", "PRS|tavin|morun", "PST|moruX|", "FUT|tavil|morul"],
        ["moru|SG|PL", "PRS|morun|morume", "PST|moruX|", "FUT|morul|morulme"],
        ["verb|tense|SG|PL", "moru|PRS|morun|morume", "|PST|moruX|", "|FUT|morul|morulme"],
    ],
)
def test_a_given_form_that_equals_a_guess_of_its_row_stays_given(write, tmp_path, lines):
    source = write("x.tsv", *lines)
    out = fill(source, tmp_path / "out.tsv")
    assert "moruX\tmoruX" in out.read_text() and forms(out) == forms(source)


def test_filled_triples_can_be_scored(cli, write, tmp_path):
    out = fill(write("covered", "ox|ox|N;SG", "ox||N;PL", "cat|?|N;PL"), tmp_path / "out", ending="s")
    rows = [line.split("\t") for line in out.read_text().splitlines()]
    assert [row[:3] for row in rows] == [["ox", "ox", "N;SG"], ["ox", "oxs", "N;PL"], ["cat", "cats", "N;PL"]]
    assert {len(row) for row in rows} == {4} and forms(out) == ["ox"]
    gold = write("gold", "ox|ox|N;SG", "ox|oxen|N;PL", "cat|cats|N;PL")
    assert "66.67" in cli("eval", gold, out).out


@pytest.mark.parametrize("kind", ["xlsx", "tsv"])
@pytest.mark.parametrize(
    "lines",
    [
        ["ev|evler|nom.pl", "ev|evi|acc.sg", "su|sular|nom.pl"],
        ["pos|noun|case|number|form", "n|ev|NOM|PL|evler", "||ACC|SG|evi", "n|su|NOM|PL|sular"],
        [
            "lemma|form|tags|probability|source",
            "ev|evler|N;PL||given",
            "ev|evi|N;ACC||given",
            "su|sular|N;PL||given",
            "su|old|N;ACC|0.1|predicted",
        ],
    ],
)
def test_a_long_table_gets_rows_for_the_cells_it_lacks(book, write, tmp_path, lines, kind):
    source = book(Sheet1=lines) if kind == "xlsx" else write("x.tsv", *lines)
    out = fill(source, tmp_path / f"out.{kind}", paradigms=True)
    rows = read_table(out, role="predictions").rows
    assert rows["form"].tolist() == ["evler", "evi", "sular", "suX"] and rows["tags"][1] == rows["tags"][3]
    assert forms(out) == ["evler", "evi", "sular"]


@pytest.mark.parametrize("lines", [["ev", "su"], ["lemma", "ev", "su"]])
@pytest.mark.parametrize(
    ("first", "second"), [("xlsx", "xlsx"), ("txt", "txt"), ("txt", "csv"), ("csv", "xlsx")]
)
def test_a_list_gets_a_column_for_each_cell(book, write, tmp_path, lines, first, second):
    source = book(Sheet1=lines) if first == "xlsx" else write(f"list.{first}", *lines)
    out = fill(read_lexemes(source).with_cells(["N;SG", "N;PL"]), tmp_path / f"out.{second}")
    again = read_lexemes(out)
    assert again.cells[["lemma", "label", "state"]].values.tolist() == [
        [lemma, label, "gap"] for lemma in ("ev", "su") for label in ("N;SG", "N;PL")
    ]
    assert again.positions["text"].tolist() == ["evX", "evX", "suX", "suX"]


@pytest.mark.parametrize("lines", [["ev|N;PL"], ["lemma|tags", "ev|N;PL"], ["ev;N;PL"]])
def test_a_covered_file_gets_a_column_of_forms(write, tmp_path, lines):
    out = fill(write("x", *lines), tmp_path / "out")
    assert read_table(out, role="predictions").rows.values[0, :3].tolist() == ["ev", "evX", "N;PL"]
    assert read(out, need_forms=False)["form"].tolist() == [""]


def test_a_dataframe_is_written_as_a_table(tmp_path):
    frame = pd.DataFrame({"lexeme": ["ev", "su"], "SG": ["ev", "su"], "PL": ["evler", None]})
    assert values(fill(frame, tmp_path / "out.xlsx")) == ["lexeme|SG|PL", "ev|ev|evler", "su|su|suX"]
    assert forms(fill(frame, tmp_path / "out.csv")) == ["ev", "evler", "su"]


def test_the_input_is_replaced_only_by_force_and_only_as_it_was_read(book):
    source = book(Verbs=VERBS)
    with pytest.raises(ReinflectError, match="`force=True`"):
        fill(source, source)
    table = read_lexemes(fill(source, source, force=True))
    edit(source, lambda sheet: sheet.append(["new"]))
    with pytest.raises(ReinflectError, match="changed since it was read"):
        fill(table, source, force=True)


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_marks_of_an_audit_neither_pile_up_nor_hide_forms(book, tmp_path, kind):
    path = fill(book(Verbs=VERBS), tmp_path / f"filled.{kind}")
    for number, rows in enumerate([[0, 1], [0]]):
        doubts = pd.DataFrame({"comment": "perhaps tavun"}, rows)
        write_marked(read_lexemes(path), doubts, path := tmp_path / f"{number}.xlsx")
        assert forms(path) == ["tavin", "tavis", "morun"]
    sheet = openpyxl.load_workbook(path).active
    assert sheet["C2"].comment.text.count("perhaps tavun") == 1
    assert (sheet["D2"].comment, sheet["D2"].fill.fill_type) == (None, None)
