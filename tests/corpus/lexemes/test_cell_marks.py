import pytest

from reinflect.corpus.tables.lexemes.table import read_lexemes
from reinflect.corpus.tables.reader import read


def states(table):
    return [(form, state) for form, state in table.cells[["form", "state"]].values]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (f"tavin{mark}tavun", "tavin given, tavun given")
            for mark in (" / ", "/", " ~ ", "~", ", ", ";", "\n")
        ),
        ("ta~tavin", "ta~tavin given"),
        ("tavi(n)", "tavi given, tavin given"),
        ("tavin (Ana, May)", "tavin given"),
        ("tavin / *tavun", "tavin given, tavun starred"),
        ("tavin / -un", "tavin given, -un doubtful"),
        ("tavi-n", "tavi-n given"),
        ("/tavin/", "/tavin/ given"),
        ("tavi en-ne", "tavi en-ne given"),
        *((text, "tavin doubtful") for text in ("tavin?", "?tavin", "(tavin)", "tavin (?)")),
        *((text, " defective") for text in ("-", "—", "--", "#DEF#", "n/a", "∅", "— (rejected)")),
        *((text, " gap") for text in ("", " ", "?", "???", "#MISSING#")),
    ],
)
def test_what_a_cell_says(book, text, expected):
    path = book(Verbs=["lexeme|PRS|PST", f"tavi|tavi|{text}"])
    found = states(read_lexemes(path))[1:]
    assert ", ".join(map(" ".join, found)) == expected
    assert read(path)["form"].tolist()[1:] == [form for form, state in found if state == "given"]


def test_marks_that_the_language_spells_with_are_letters(book):
    table = read_lexemes(book(Nouns=["lemma|SG|PL", "*ped|*peds|*pedes", "ma?a|ma?|ma?an"]))
    assert states(table) == [(form, "given") for form in ("*peds", "*pedes", "ma?", "ma?an")]


def test_a_unimorph_file_has_no_marks_but_the_question_mark(write):
    path = write("x", "a|-|N;PL", "b|*b/c|N;PL", "c2|?|N;PL", "d||N;PL")
    assert read(path)["form"].tolist() == ["-", "*b/c", "?"]
    assert states(read_lexemes(path)) == [("-", "given"), ("*b/c", "given"), ("", "gap"), ("", "gap")]
