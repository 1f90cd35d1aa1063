import bz2
import gzip
import io
import lzma
import re

import openpyxl
import pandas as pd
import pytest

from reinflect.corpus import limits
from reinflect.corpus.tables.reader import Reading, read
from reinflect.corpus.tables.writer import format_triples, write_triples
from reinflect.errors import ReinflectError

ROWS = [("cat", "cats", "N;PL"), ("säen", "sät aus", "V;PRS;3;SG"), ("ev", "evim", "N;SG;PSS(1,SG)")]
CLEAN = "".join("\t".join(row) + "\n" for row in ROWS)
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"


def triples(table):
    return list(table[["lemma", "form", "tags"]].itertuples(index=False, name=None))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="words.tsv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_words_that_look_like_missing_values_or_numbers_are_words(write):
    table = read(write("x", "nan|nans|N;PL", "None|NA|N;SG", "null|nulls|N;PL", "911|007|N;SG"))
    assert table["lemma"].tolist() == ["nan", "None", "null", "911"]
    assert table["form"].tolist() == ["nans", "NA", "nulls", "007"]


def test_tabs_have_no_quoting_and_no_comments(write):
    table = read(write("x", 'a|"a|N;SG', "#b|#bs|N;PL", 'c|c"|N;SG'))
    assert triples(table) == [("a", '"a', "N;SG"), ("#b", "#bs", "N;PL"), ("c", 'c"', "N;SG")]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\n \n\t\t\n"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\t\t\n"),
        "lemma\tform\ttags\n" + CLEAN,
        "Field notes, May\n\nLemma\tInflected form\tFeatures\n" + CLEAN,
        "form\tStichwort\tMerkmale\n" + "".join(f"{f}\t{w}\t{t}\n" for w, f, t in ROWS),
        "Word\tAnswer\tTags\tSource\n" + CLEAN.replace("\n", "\tp. 4\n"),
        "Lemma\tWortform\tMerkmale\n" + CLEAN,
        "lemma\tform\ttags\n" + CLEAN.replace("\n", "\nlemma\tform\ttags\n", 1),
        "tags\tgloss\tform\tlemma\n" + "".join(f"{t}\ta, b\t{f}\t{w}\n" for w, f, t in ROWS),
        "".join(f"{w}\t{t}\t{f}\n" for w, f, t in ROWS),
        "".join(f"{t}\t{w}\t{f}\n" for w, f, t in ROWS),
        "".join(f"{n}\t{w}\t{f}\t{t}\n" for n, (w, f, t) in enumerate(ROWS)),
        "".join(f"{w}\t{f}\t{t}\t-0.5\n" for w, f, t in ROWS),
        "".join(f'"{w}"\t"{f}"\t"{t}"\n' for w, f, t in ROWS),
        "".join(f'{w},{f},"{t}"\n' for w, f, t in ROWS),
        "My verbs,,\nlemma,form,tags\n" + "".join(f'{w}, {f}, "{t}"\n' for w, f, t in ROWS),
        "".join(f'{w};{f};"{t}"\r\n' for w, f, t in ROWS),
        "".join(f'{w};"{t}";{f}\n' for w, f, t in ROWS),
        "sep=;\nlemma;form;tags\n" + "".join(f'{w};{f};"{t}"\n' for w, f, t in ROWS),
        "".join(f"{w};{f};{t}\n" for w, f, t in ROWS),
        "lemma;form;tags\n" + "".join(f"{w};{f};{t}\n" for w, f, t in ROWS),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved, content):
    assert triples(read(saved(content))) == ROWS


def test_lines_count_blank_lines_and_titles(saved):
    assert read(saved("title\nlemma\tform\ttags\n\na\tb\tN;PL\n\nc\td\tN;PL\n"))["line"].tolist() == [4, 6]


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_compressed_files_are_read_and_written(saved, tmp_path, suffix, module):
    table = read(saved(module.compress(CLEAN.encode()), "x" + suffix))
    write_triples(table, tmp_path / f"y{suffix}")
    assert module.decompress((tmp_path / f"y{suffix}").read_bytes()).decode() == CLEAN


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert format_triples(read("-")) == CLEAN


def test_a_workbook_is_read_by_its_header_from_the_sheet_that_has_forms(tmp_path):
    rows = [["Word list"], [], [None, "Tags", "Lemma", "Form", "Notes"], [None, "N;SG", 911, True, "a\nb"]]
    table = read(workbook(tmp_path / "x.xlsx", About=[["Collected in May"]], Forms=rows))
    assert (triples(table), table["line"].tolist()) == ([("911", "TRUE", "N;SG")], [4])


def test_a_paradigm_table_has_a_column_for_each_bundle(write):
    table = read(
        write("x", "Nouns", "lemma|gloss|N;SG|N;PL", "ev|house|ev|evler", "", "göz|eye|göz"), need_forms=False
    )
    assert triples(table) == [
        ("ev", "ev", "N;SG"),
        ("ev", "evler", "N;PL"),
        ("göz", "göz", "N;SG"),
        ("göz", "", "N;PL"),
    ]
    assert table["line"].tolist() == [3, 3, 5, 5]


def test_the_same_cells_on_two_sheets_are_not_chosen_between(tmp_path):
    with pytest.raises(ReinflectError, match=r"several sheets \(Nouns, Verbs\)"):
        read(workbook(tmp_path / "x.xlsx", Nouns=ROWS[:1], Verbs=ROWS[:2]))


def test_a_header_without_a_known_title_for_forms_asks_which_it_is(saved):
    path = saved("lemma\tDeutsch\tAntwort\ttags\ncat\tKatze\tcats\tN;PL\n")
    with pytest.raises(ReinflectError, match="`columns`"):
        read(path)
    assert triples(read(path, Reading("lemma,-,form,tags"))) == ROWS[:1]


def test_ambiguous_columns_ask_for_the_option_which_settles_them(write):
    path = write("x", "go|past|went", "see|past|saw", "be|gerund|being")
    assert triples(read(path))[0] == ("go", "went", "past")
    path = write("y", "go|preterite|went")
    with pytest.raises(ReinflectError, match="`columns`"):
        read(path)
    assert triples(read(path, Reading("lemma,tags,form"))) == [("go", "went", "preterite")]


def test_other_encodings_are_named_and_never_guessed(saved):
    path = saved(CLEAN.encode("latin-1"))
    with pytest.raises(ReinflectError, match=r"words.tsv:2: .*`encoding`"):
        read(path)
    assert triples(read(path, Reading(encoding="latin-1"))) == ROWS
    for name in ("utf-16", "utf-16-le"):
        with pytest.raises(ReinflectError, match="`encoding`"):
            read(saved("cat\tcats\tN;PL\n".encode(name)))
        assert triples(read(saved(CLEAN.encode(name)), Reading(encoding=name))) == ROWS


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("|cats|N;PL", "lemma is empty"),
        ("cats|N;PL", "2 of the 3 columns"),
        ("cats", "1 of the 3 columns"),
        ("cat|cats|", "tags are empty"),
        ("cat|cats|N;PL|more", "more than 3 columns"),
        ("cat|N;PL|cats", "changed places"),
        ("a" * (limits.MAX_WORD_LENGTH + 1) + "|b|N;PL", "lemma is longer than the limit"),
        ("a|b|" + "N;" * limits.MAX_BUNDLE_LENGTH, "tags are longer than the limit"),
        ("a|b|N;" + "A(" * 9 + "B" + ")" * 9, "nested deeper than the limit"),
        ("a" * (limits.MAX_LINE_BYTES + 1), "line is longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_row_is_an_error_with_its_line(write, row, message):
    with pytest.raises(ReinflectError, match=f"x:3: .*{message}"):
        read(write("x", "dog|dogs|N;PL", "", row, "ox|oxen|N;PL", "ox|ox|N;SG"))


def test_words_with_spaces_and_of_the_greatest_length_are_ordinary(write):
    long = "ä " * (limits.MAX_WORD_LENGTH // 2)
    assert triples(read(write("x", f"give up|{long}|V;PST"))) == [("give up", long, "V;PST")]


def test_a_file_of_countless_empty_cells_is_refused(saved, monkeypatch):
    monkeypatch.setattr("reinflect.corpus.tables.grid.MAX_CELLS", 100)
    for content in (CLEAN + "\n" * 100, "cat,cats,N;PL" + "\n" * 100):
        with pytest.raises(ReinflectError, match="limit of 100 cells"):
            read(saved(content))


def test_columns_apart_by_spaces_are_refused(saved):
    with pytest.raises(ReinflectError, match="tabs"):
        read(saved("cat cats N;PL\ndog dogs N;PL\n"), need_forms=False)


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("ces", POINTER, "Git LFS pointer"),
        ("ces.xz", POINTER, "Git LFS pointer"),
        ("eng.derivations", b"", "derivations"),
        ("eng", b"bake\tbaker\tV:N\t-er\n", "derivations"),
        ("eng.segmentations", b"", "segmentations"),
        ("eng", b"cat\tcats\tN|PL\tcat|s\n", "segmentations"),
        ("eng", b"\n\n", "no rows"),
        ("eng.xlsx", b"PK\x03\x04 cut short", "not a readable .xlsx"),
        ("eng.csv", b'a,"b,N;PL\nc,d,N;PL\n', "quotation mark"),
        ("eng.csv", b'a,"b\nc",N;PL\n', "line break"),
    ],
)
def test_other_files_are_named_for_what_they_are(saved, name, content, what):
    with pytest.raises(ReinflectError, match=re.escape(what)):
        read(saved(content, name))


@pytest.mark.parametrize(
    "content", ["cat\tN;PL\n", "cat\t\tN;PL\n", "cat\tN;PL\t\n", "cat,N;PL\n", 'cat;"N;PL"\n', "cat;N;PL\n"]
)
def test_a_covered_file_is_read_only_where_forms_are_not_needed(saved, content):
    assert triples(read(saved(content), need_forms=False)) == [("cat", "", "N;PL")]
    with pytest.raises(ReinflectError, match="has no forms"):
        read(saved(content))


def test_an_empty_form_is_kept_for_prediction_and_left_out_of_training(write, caplog):
    path = write("x", "cat|cats|N;PL", "dog||N;PL")
    assert read(path, need_forms=False)["form"].tolist() == ["cats", ""]
    assert triples(read(path)) == ROWS[:1]
    assert "x, line 2: the form is empty" in caplog.text


def test_dataframes_are_read_by_name_or_by_content():
    named = pd.DataFrame(ROWS, columns=["lemma", "form", "tags"], index=[7, 3, 5])
    assert triples(read(named[["tags", "lemma", "form"]])) == ROWS
    assert triples(read(pd.DataFrame(ROWS)[[0, 2, 1]])) == ROWS
    assert read(named.assign(line=[9, 8, 7]))["line"].tolist() == [9, 8, 7]
    with pytest.raises(ReinflectError, match=r"<DataFrame>:2: .*keep_default_na"):
        read(named.assign(lemma=["a", None, "c"]))
