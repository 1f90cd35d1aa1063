from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reinflect.corpus.tables.lexemes.table import read_lexemes
from reinflect.corpus.tables.reader import Reading, read, read_table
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


def states(table):
    return [(form, state) for form, state in table.cells[["form", "state"]].values]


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


def test_sheets_give_word_classes_and_other_sheets_are_named(book):
    table = read_lexemes(
        book(
            Speakers=["name|village", "Ana|X"],
            Key=["Label|Meaning|Example", "1SG.PRS|I, now|tavin", "SG|singular|ev", "PL|plural|evler"],
            Pronouns=["|SG|PL", "1|na|nama", "2|ki|kima"],
            Endings=["Class I|SG|PL", "NOM|-o|-ut", "GEN|-um|-e"],
            Tags=["V;PST|past|as in|tavis", "N;PL|plural|as in|evler"],
            Verbs=["lexeme|gloss|1SG|2SG"],
            Questions=["word|question", "ev|is there a dual?"],
            Nouns=["lexeme|SG|PL", "ev|ev|evler"],
            Adjectives=["lexeme|m.sg|n.sg", "bon|bonus|bonum"],
        )
    )
    assert table.cells["tags"].tolist() == ["N;SG", "N;PL", "ADJ;MASC;SG", "ADJ;NEUT;SG"]
    assert (
        " ".join(entry.what.split('"')[1] for entry in table.left_out)
        == "Speakers Key Pronouns Endings Tags Verbs Questions"
    )


def test_sheets_may_share_cells_but_not_lexemes(book):
    strong, weak = ["verb|PRS|PST", "sing|sings|sang"], ["verb|PRS|PST", "walk|walks|walked"]
    assert len(read(book(Strong=strong, Weak=weak))) == 4
    with pytest.raises(ReinflectError, match=r"several sheets \(Old, New\)"):
        read_lexemes(book(Old=strong, New=strong))


@pytest.mark.parametrize(
    "lines",
    [
        ["lexeme|pos|PL|PST", "ev|n|evler", "su|n", "gel|v.i||geldi", "git|v"],
        ["lexeme|N;PL|V;PST", "ev|evler", "su|?", "gel||geldi", "git||?"],
    ],
)
def test_a_noun_has_no_gaps_in_the_columns_of_verbs(book, lines):
    cells = read_lexemes(book(Words=lines)).cells
    assert cells["tags"].tolist() == ["N;PL", "N;PL", "V;PST", "V;PST"]


@pytest.mark.parametrize(
    "lines",
    [
        ["lexeme|PRS|PST", "lie|lies|lay", "lie|lies|lied"],
        ["lexeme|PRS|PST", "lie¹|lies|lay", "lie (2)|lies|lied"],
        ["lemma|gloss|form|tags", "lie|rest|lies|PRS", "||lay|PST", "lie|fib|lies|PRS", "lie|fib|lied|PST"],
        ["id|lemma|form|tags", "1|lie|lies|PRS", "1|lie|lay|PST", "2|lie|lies|PRS", "2|lie|lied|PST"],
        ["lexeme|form|cell", "lie_1|lies|prs", "lie_1|lay|pst", "lie_2|lies|prs", "lie_2|lied|pst"],
    ],
)
def test_homonyms_are_two_lexemes(book, lines):
    cells = read_lexemes(book(Verbs=lines)).cells
    assert cells["lexeme"].tolist() == [0, 0, 1, 1] and set(cells["lemma"]) == {"lie"}


def test_an_id_and_a_gloss_for_each_form_divide_no_lexeme(book):
    lines = [
        "id|lemma|form|tags|gloss",
        "1|go|goes|PRS|he goes",
        "2|go|went|PST|he went",
        "3|go|goed|PST|went",
    ]
    assert set(read_lexemes(book(Verbs=lines)).cells["lexeme"]) == {0}


def test_tone_numbers_are_no_homonym_numbers(book):
    assert set(read(book(Verbs=["lexeme|PRS|PST", "ma1|ma13|ma2", "ma2|ma3|ma4"]))["lemma"]) == {"ma1", "ma2"}


def test_a_row_without_a_lemma_continues_the_one_above(book):
    table = read_lexemes(book(Verbs=["lexeme|PRS|PST|FUT", "tavi||tavis", "|tavin|tavus", "=A2:A3"]))
    assert table.cells[["form", "place"]].values.tolist() == [
        ["tavis", "Verbs!C2"],
        ["", "Verbs!D2"],
        ["tavin", "Verbs!B3"],
        ["tavus", "Verbs!C3"],
    ]


def test_a_value_that_two_columns_of_features_share_stays_apart(write):
    path = write(
        "x", "verb|form|subject|object", "tavi|natavi|1SG|", "tavi|tavina||1SG", "tavi|natavik|1SG|2SG"
    )
    assert read_lexemes(path).cells["tags"].nunique() == 3


def test_paradigms_add_the_cells_of_a_word_class(write):
    path = write("x", "ev|evler|N;PL", "ev|evi|N;ACC", "gel|geldi|V;PST", "su|sular|N;PL")
    added = read_lexemes(path, paradigms=True).cells[4:]
    assert added[["lemma", "label", "state"]].values.tolist() == [["su", "N;ACC", "gap"]]


@pytest.mark.parametrize(
    "lines", [["ev", "", "give up"], ["Lemma", "ev", "give up"], ["word|gloss", "ev|a", "give up|b"]]
)
def test_a_list_of_lemmas_gets_a_models_cells(write, lines):
    table = read_lexemes(write("list.txt", *lines))
    assert table.cells[["lemma", "tags", "state"]].values.tolist() == [
        ["ev", "", "gap"],
        ["give up", "", "gap"],
    ]
    assert table.with_cells(["N;SG", "N;PL"]).cells["tags"].tolist() == ["N;SG", "N;PL"] * 2
    with pytest.raises(ReinflectError, match=r'ev \(line .\) is N or V.*"pos"'):
        table.with_cells(["N;PL", "V;PST"])


def test_words_that_could_be_titles_are_lemmas_of_a_list(write):
    assert read_lexemes(write("x", "leaf", "root", "stem")).cells["lemma"].tolist() == [
        "leaf",
        "root",
        "stem",
    ]


def test_a_models_cells_are_not_added_twice_for_want_of_a_word_class(write):
    table = read_lexemes(write("x", "lexeme|1SG|2SG", "tavi|tavin|")).with_cells(["V;1;SG", "V;3;SG", "N;PL"])
    assert table.cells["label"].tolist() == ["1SG", "2SG", "V;3;SG"]


def test_a_treebank_gives_each_form_once(tmp_path):
    rows = [
        "# text = Evim, evim yok",
        "1 Evim ev NOUN _ Number=Sing|Number[psor]=Sing|Person[psor]=1 0 root _ _",
        "2 , , PUNCT _ _ 1 punct _ _",
        "3-4 evimdi _ _ _ _ _ _ _ _",
        "3 evim ev NOUN _ Number=Sing|Number[psor]=Sing|Person[psor]=1 1 conj _ _",
        "4 gelen gel VERB _ Aspect=Imp|Style=Coll|VerbForm=Part 1 acl _ _",
        "5 glen gel VERB _ Typo=Yes 1 acl _ _",
        "6 Ankara Ankara PROPN _ Case=Acc,Nom 1 nmod _ _",
    ]
    (tmp_path / "x.conllu").write_text("\n".join(r if r[0] == "#" else r.replace(" ", "\t") for r in rows))
    table = read_table(tmp_path / "x.conllu")
    assert table.rows.values.tolist() == [
        ["ev", "evim", "N;SG;PSS(SG,1)", 2],
        ["gel", "gelen", "V.PTCP;IPFV;STYLE=COLL", 6],
        ["Ankara", "Ankara", "PROPN;ACC/NOM", 8],
    ]
    assert len(table.left_out) == 2


def test_predicted_rows_of_the_long_output_are_no_forms(write, caplog):
    path = write(
        "x.tsv", "lemma|form|tags|probability|source", "ox|ox|N;SG||given", "ox|oxes|N;PL|0.7|predicted"
    )
    assert read(path)["form"].tolist() == read(pd.read_csv(path, sep="\t"))["form"].tolist() == ["ox"]
    assert "line 3: the form is an earlier guess" in caplog.text
    assert read_table(path, role="predictions").rows["form"].tolist() == ["ox", "oxes"]


def test_the_long_output_keeps_its_starred_and_defective_cells_from_being_learnt(write):
    rows = [
        "ox|ox|N;SG||given",
        "ox|*oxes|N;PL||starred",
        "mud|—|N;PL||defective",
        "elk|elks?|N;PL||doubtful",
    ]
    assert read(write("x.tsv", "lemma|form|tags|probability|source", *rows))["form"].tolist() == ["ox"]


def test_commands_say_how_the_table_was_understood(cli, book):
    outcome = cli("canonicalize", book(Verbs=["lexeme|gloss|1SG.PRS|Imperative", "tavi|go|tavin ~ tavun|—"]))
    assert outcome.out == "tavi\ttavin\tV;SG;1;PRS\ntavi\ttavun\tV;SG;1;PRS\n"
    assert '"1SG.PRS" is V;SG;1;PRS' in outcome.err and "Verbs!D2: the cell is marked" in outcome.err


def test_a_long_header_above_many_short_rows_is_refused(write):
    path = write("x", "|".join(["lexeme", *(f"V;PST;LGSPEC{n}" for n in range(2001))]), *["tavi"] * 2500)
    with pytest.raises(ReinflectError, match="limit of 5,000,000 paradigm cells"):
        read(path)


def test_check_names_the_cell(cli, book):
    assert "(Verbs!C2)" in cli("check", book(Verbs=["lexeme|PRS|PST", "tavi|tavin|ta\u200evis"])).out


@pytest.mark.parametrize(
    ("name", "lexemes", "forms"),
    [
        ("Ngkolmpu_v_paradigms.csv", 5, 5866 - 1122),
        ("italian_entries.csv", 2, 48),
        ("vlexique-head.csv", 400, 19532),
    ],
)
def test_real_tables_of_linguists(real_data, name, lexemes, forms):
    cells = read_lexemes(real_data / "linguists" / name).cells
    assert (cells["lexeme"].nunique(), (cells["state"] == "given").sum()) == (lexemes, forms)
    assert cells["tags"].nunique() == cells["label"].nunique()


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
