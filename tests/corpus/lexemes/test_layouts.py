from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reinflect.corpus.tables.lexemes.table import read_lexemes
from reinflect.corpus.tables.reader import Reading, read
from reinflect.corpus.tags import canonical
from reinflect.errors import ReinflectError

FOUR = {
    (lemma, lemma + ending, canonical(bundle))
    for lemma in ("tavi", "moru")
    for ending, bundle in {"n": "1;SG;PRS", "me": "1;PL;PRS", "sin": "1;SG;PST", "sime": "1;PL;PST"}.items()
}
TAVI, MORU = "tavin|tavime|tavisin|tavisime", "morun|morume|morusin|morusime"
TITLES = "1SG.PRS|1PL.PRS|1SG.PST|1PL.PST"


def long_rows(pattern):
    cells = [("n", "SG", "PRS"), ("me", "PL", "PRS"), ("sin", "SG", "PST"), ("sime", "PL", "PST")]
    return [
        pattern.format(
            lemma=lemma, once=lemma * (ending == "n"), form=lemma + ending, number=number, tense=tense
        )
        for lemma in ("tavi", "moru")
        for ending, number, tense in cells
    ]


LAYOUTS = {
    "wide": [f"lexeme|{TITLES}", f"tavi|{TAVI}", f"moru|{MORU}"],
    "remarks": [
        "Field trip, May",
        "",
        f"No.|English|Verb|IPA|Tok Pisin|{TITLES}|PST notes|Class",
        f"1|walk; go|tavi|taβi|wokabaut|{TAVI}|not tavisen|I",
        "||Irregular verbs:",
        f"No.|English|Verb|IPA|Tok Pisin|{TITLES}|PST notes|Class",
        f"2|eat|moru|moɾu|kaikai|{MORU}||II",
        "",
        "|||||* checked with Ana",
        "||Total|||2|2|2|2",
    ],
    "metadata": ["Language|Xy", "Word class|verb", "", f"lexeme|{TITLES}", f"tavi|{TAVI}", f"moru|{MORU}"],
    "camel case": ["lexeme|Prs1Sg|Prs1Pl|Pst1Sg|PstPl1", f"tavi|{TAVI}", f"moru|{MORU}"],
    "titled corner": ["Verbs|PRS||PST|", "lexeme|1SG|1PL|1SG|1PL", f"tavi|{TAVI}", f"moru|{MORU}"],
    "two columns of labels": [
        "Tense|Person|tavi|moru",
        "PRS|1SG|tavin|morun",
        "|1PL|tavime|morume",
        "PST|1SG|tavisin|morusin",
        "|1PL|tavisime|morusime",
    ],
    "features left out": [
        "verb|tense|person|form",
        *("tavi|PRS|1SG|tavin", "||1PL|tavime", "|PST|1SG|tavisin", "||1PL|tavisime"),
        *("moru|PRS|1SG|morun", "||1PL|morume", "|PST|1SG|morusin", "||1PL|morusime"),
    ],
    "margin": ["", f"|lemma|{TITLES}", f"|tavi|{TAVI}", f"|moru|{MORU}"],
    "foreign title": [f"Bedeutung|Stichwort|{TITLES}", f"gehen|tavi|{TAVI}", f"essen|moru|{MORU}"],
    "no title": [f"|{TITLES}", f"tavi|{TAVI}", f"moru|{MORU}"],
    "two rows": ["lexeme|PRS||PST|", "|1SG|1PL|1SG|1PL", f"tavi|{TAVI}", f"moru|{MORU}"],
    "title below": [
        "||Present||Past|",
        "lexeme|gloss|1sg|1pl|1sg|1pl",
        f"tavi|go|{TAVI}",
        f"moru|eat|{MORU}",
    ],
    "lemma last": ["PRS||PST||lexeme", "1SG|1PL|1SG|1PL|", f"{TAVI}|tavi", f"{MORU}|moru"],
    "three rows": ["lexeme|PRS||PST||notes", "|1||1|", "|SG|PL|SG|PL", f"tavi|{TAVI}|hm", f"moru|{MORU}"],
    "row for each tense": [
        "verb|tense|1SG|1PL",
        *("tavi|PRS|tavin|tavime", "|PST|tavisin|tavisime", "moru|PRS|morun|morume", "|PST|morusin|morusime"),
    ],
    "column for each lexeme": [
        "|tavi|moru",
        "gloss|go|eat",
        *map("|".join, zip(TITLES.split("|"), TAVI.split("|"), MORU.split("|"), strict=True)),
    ],
    "blocks": [
        *("tavi|1SG|1PL", "PRS|tavin|tavime", "PST|tavisin|tavisime", ""),
        *("moru", "|1SG|1PL", "PRS|morun|morume", "PST|morusin|morusime"),
    ],
    "labels": long_rows("{lemma}|{form}|1{number}.{tense}"),
    "continued": ["lemma|form|tags", *long_rows("{once}|{form}|1{number}.{tense}")],
    "features": [
        "ID|Form|Number|Person|Tense|Lexeme|Gender|Comment",
        *long_rows("{form}-1|{form}|{number}|1.0|{tense}|{lemma}|M|ok"),
    ],
    "paralex": [
        "form_id|lexeme|cell|phon_form|orth_form|analysed_phon_form|overabundance_tag",
        *long_rows("{form}|{lemma}|{tense}.1{number}|{form}||{lemma}+x|"),
    ],
    "glosses as tags": ["lexeme|form|gloss", *long_rows("{lemma}|{form}|1{number}.{tense}")],
    "interlinear": ["lexeme|form|gloss", *long_rows("{lemma}|{form}|go.away-1{number}.{tense}")],
}


def triples(table):
    return {(lemma, form, canonical(tags)) for lemma, form, tags in table[["lemma", "form", "tags"]].values}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["xlsx", "tsv", "csv"])
def test_every_layout_gives_the_same_forms(book, write, layout, kind):
    lines = LAYOUTS[layout]
    if kind == "csv":
        width = max(line.count("|") for line in lines)
        lines = [line.replace(",", "") + "|" * (width - line.count("|")) for line in lines]
        lines = [line.replace("|", ",") for line in lines]
    path = book(Sheet1=lines) if kind == "xlsx" else write(f"x.{kind}", *lines)
    assert triples(read(path)) == FOUR
    cells = read_lexemes(path).cells
    assert triples(cells) == FOUR and cells["lexeme"].nunique() == 2 and len(cells) == 8


def test_a_dataframe_is_read_like_a_sheet():
    frame = pd.DataFrame(
        [line.split("|") for line in LAYOUTS["wide"][1:]], columns=["lexeme", *TITLES.split("|")]
    )
    assert triples(read_lexemes(frame).cells) == FOUR


def test_a_merged_title_spans_only_its_own_cells(book):
    path = book(Sheet1=["lexeme|Remote||", "|SG|PL|INF", "tavi|tavin|tavime|tavia", "=B1:C1", "=A1:A2"])
    assert read_lexemes(path).cells["label"].tolist() == ["Remote SG", "Remote PL", "INF"]


def test_a_form_merged_over_two_cells_is_in_both(book):
    cells = read_lexemes(book(Sheet1=["lexeme|NOM|ACC|GEN", "ev|ev||evin", "su", "=B2:C2", "=B3:C3"])).cells
    assert cells["form"].tolist() == ["ev", "ev", "evin", "", ""]
    assert cells["place"].tolist() == ["Sheet1!B2", "Sheet1!C2", "Sheet1!D2", "Sheet1!B3", "Sheet1!D3"]


def test_free_titles_are_cells_if_their_words_are_forms(book):
    lines = [
        "lexeme|Swahili|when angry|DEF|POS|to ask",
        "tavi|kwenda|tavike|tavien|n",
        "moru|kula|moruke|moruen|n",
    ]
    table = read_lexemes(book(Sheet1=lines))
    assert table.cells["tags"].tolist()[:2] == ["N;WHEN_ANGRY", "N;DEF"] and len(table.cells) == 4
    assert [entry.what.split(", ")[-1] for entry in table.left_out] == ['column "Swahili"', 'column "to ask"']


def test_a_header_in_another_language(book):
    lines = ["Palabra|Traducción|Presente|Futuro", "cantar|sing|canto|cantará", "comer|eat||comerá"]
    assert read(book(Verbos=lines))["tags"].tolist() == ["V;PRESENTE", "V;FUTURO", "V;FUTURO"]


def test_a_column_that_is_half_forms_is_asked_about(book):
    rows = ["tavi|tavin|tavike", "moru|morun|moruke", "selo|selon|ask Ana", "kipa|kipan|yesterday"]
    path = book(Verbs=["lexeme|PRS|other", *rows])
    with pytest.raises(ReinflectError, match=r'"other" \(Verbs!C1\).*`columns="lemma,form,form"`'):
        read(path)
    assert len(read(path, Reading("lemma,form,form"))) == 8
    assert len(read(path, Reading("lemma,form,-"))) == 4


def test_a_table_without_lemmas_is_asked_about(book):
    path = book(Nouns=["gloss|SG|PL", "house|ev|evler", "eye|göz|gözler"])
    with pytest.raises(ReinflectError, match=r'\(Nouns!B1\).*`columns="-,lemma"`'):
        read(path)
    assert triples(read(path, Reading("-,lemma"))) == {("ev", "evler", "N;PL"), ("göz", "gözler", "N;PL")}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["lexeme|PST|past", "tavi|tavin|tavun"], r"Verbs!B1.*Verbs!C1.*same cell"),
        (["lexeme|gloss|PRS|PST", "tavi|go|tavin|tavis", "|eat|morun|morus"], "Verbs!A3 is empty"),
        (["lexeme|PRS|PST", "tavi|tavin|tavis", "noun|SG|PL", "ev|ev|evler"], "second header .* Verbs!A3"),
        (["lexeme|gloss|form", "tavi|go; walk|tavin"], r"Verbs!C1\), but no column names"),
        (["Form|Person|Number", "vengo|1|SG", "vieni|2|SG"], "no column titled lemma"),
        (["lexeme|case|form", "ev|NOM|ev", "ev||evi"], "cell of Verbs!C3"),
    ],
)
def test_an_uncertain_table_names_the_cell(book, lines, message):
    with pytest.raises(ReinflectError, match=message):
        read_lexemes(book(Verbs=lines))


def test_an_unquoted_comma_does_not_shift_forms(write):
    with pytest.raises(ReinflectError, match=r"x\.csv:2: has more than 4 columns"):
        read(write("x.csv", "lexeme,gloss,PRS,PST", "tavi,go, walk,tavin,tavis"))


def test_a_long_header_above_many_short_rows_is_refused(write):
    path = write("x", "|".join(["lexeme", *(f"V;PST;LGSPEC{n}" for n in range(2001))]), *["tavi"] * 2500)
    with pytest.raises(ReinflectError, match="limit of 5,000,000 paradigm cells"):
        read(path)


def test_a_named_column_of_forms_past_the_header_is_an_error(write):
    with pytest.raises(ReinflectError, match="nothing names the cell of C2"):
        read(write("x", "lexeme|PL", "go|ev|evler"), Reading("gloss,lemma,form"))


CELLS = """lexeme word form tags gloss pos id case 1SG PL PST V;PST N n 3SG>1 ev ev evler
a/b ? - (x) *y 2 " . ("""


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    st.sampled_from([[], ["lexeme"], ["lexeme", "PL"], ["", "1SG", "PL"], ["lexeme", "form", "case"]]),
    st.lists(st.lists(st.sampled_from([*CELLS.split(), "", "", ""]), max_size=4), min_size=1, max_size=5),
    st.sampled_from([None, None, None, "lemma", "gloss,lemma,form", "lemma,form,tags,tags"]),
)
def test_any_table_gives_cells_or_an_error_that_names_it(write, titles, rows, columns):
    path = write("x", *map("|".join, [titles + rows[0], *rows[1:]]))
    with suppress(ReinflectError):
        read(path, Reading(columns))
    try:
        cells = read_lexemes(path, Reading(columns), paradigms=True).cells
    except ReinflectError as error:
        assert str(path) in str(error) or "`columns`" in str(error)
    else:
        assert not cells.isna().any(axis=None) and (cells["lemma"] != "").all()
        assert ((cells["form"] == "") == cells["state"].isin(["gap", "defective"])).all()


@pytest.mark.parametrize("header", ["lemma,1SG,2SG", "lemma,gloss,1SG,2SG"])
def test_a_header_without_rows_is_named_as_such(write, header):
    with pytest.raises(ReinflectError, match="has no rows below its header"):
        read_lexemes(write("x.csv", header))
