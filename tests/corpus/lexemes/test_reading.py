import pandas as pd
import pytest

from reinflect.corpus.tables.lexemes.table import read_lexemes
from reinflect.corpus.tables.reader import read, read_table
from reinflect.errors import ReinflectError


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
