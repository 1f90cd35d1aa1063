"""All that is given is used or named as left out, and what we wrote is not recognised again."""

import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import reinflect
from reinflect.corpus.left_out import LeftOut, briefly
from reinflect.corpus.tables.headers import read_titled
from reinflect.corpus.tables.own import read_own
from reinflect.corpus.tables.reader import RatedForms, Reading, read, read_table
from reinflect.corpus.tables.writer import write_table, write_triples
from reinflect.corpus.tasks.layouts import survey
from reinflect.errors import ReinflectError

TRIPLE = ["lemma", "form", "tags"]
ROWS = [["sing", "sang", "V;PST"], ["ox", "oxen", "N;PL"], ["be", "is", "V;PRS;3;SG"]]
PLAIN_TITLES = ["gloss", "notes", "id", "count", "byt5", "Antwort", "", "root", "word", "label", "input"]
FORM_TITLES = ["form", "gold", "target", "reference", "prediction", "output", "hypothesis", "guess"]

shares_a_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def triples(table):
    return table[TRIPLE].values.tolist()


def whats(table):
    return " ".join(entry.what for entry in table.left_out)


def save_workbook(path, sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@shares_a_folder
@given(
    st.sampled_from(
        [("predictions", "prediction"), ("predictions", "form"), ("gold", "form"), ("data", "gold")]
    ),
    st.lists(
        st.tuples(st.sampled_from(PLAIN_TITLES + FORM_TITLES), st.integers(0, 3), st.booleans()), max_size=3
    ),
    st.sampled_from(["tsv", "csv", "xlsx", "frame"]),
)
def test_an_extra_column_changes_nothing_and_is_named_or_there_is_an_error(tmp_path, read_as, extras, kind):
    role, own_title = read_as
    titles, rows = ["lemma", own_title, "tags"], [list(row) for row in ROWS]
    for title, position, numeric in extras:
        if (role, own_title) == ("predictions", "form") and title in FORM_TITLES[4:]:
            continue  # that column is then the predictions
        titles.insert(position, title)
        for number, row in enumerate(rows):
            row.insert(position, str(number) if numeric else f"other{number}")
    source = pd.DataFrame(rows, columns=titles)
    if kind != "frame":
        write_table(source, source := tmp_path / f"table.{kind}")
    try:
        table = read_table(source, role=role)
    except ReinflectError as error:
        assert len(titles) > 3 and "column" in str(error)
    else:
        assert triples(table.rows) == ROWS
        assert len(table.left_out) == len(titles) - 3


@shares_a_folder
@given(
    st.permutations(["forms", "notes", "speakers", "rival", "hidden", "empty header"]),
    st.sets(st.sampled_from(["notes", "speakers", "rival", "hidden", "empty header"])),
    st.booleans(),
)
def test_an_extra_sheet_changes_nothing_and_is_named_or_there_is_an_error(tmp_path, order, extras, titled):
    contents = {
        "forms": [TRIPLE, *ROWS] if titled else ROWS,
        "notes": [["Collected in May; not checked"], ["by", "me; and you"]],
        "speakers": [["name", "village", "sex"], ["Ana", "X", "F"], ["Bo", "Y", "M"]],
        "rival": [["sing", "singed", "PST;V"]],
        "hidden": [TRIPLE, ["sing", "sung", "V;PST"]],
        "empty header": [TRIPLE],
    }
    sheets = {title: contents[title] for title in order if title in {"forms", *extras}}
    path = save_workbook(tmp_path / "book.xlsx", sheets, hidden=["hidden"])
    if "rival" in extras:
        with pytest.raises(ReinflectError, match="several sheets"):
            read_table(path)
    else:
        table = read_table(path)
        assert triples(table.rows) == ROWS
        assert {entry.what.split('"')[1] for entry in table.left_out} == extras


@shares_a_folder
@given(
    st.sets(
        st.sampled_from(
            [
                "aa.train",
                "aa.dev",
                "aa.gold",
                "aa.ftune",
                "aa.judged.dev",
                "aa",
                "aa_5.train",
                "aa_5_small.train",
                "bb",
                "bb.args",
                "bb.2",
                "cc.covered.dev",
                "cc.trn",
                "run.py",
                "notes.json",
                "predictions/aa.test",
                "old/aa.train",
                "aa--bb/bb-dev",
            ]
        ),
        min_size=1,
    )
)
def test_every_file_of_a_folder_is_used_or_named(tmp_path_factory, names):
    folder = tmp_path_factory.mktemp("task")
    for name in {*names, "zz.train"}:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("a\tb\tN;PL\n")
    found = survey(folder)
    used = {path for each in found.datasets for path in (*each.files, each.covered_dev, each.transfer)}
    named = {entry.what for entry in found.left_out}
    for path in (folder / name for name in names):
        assert (path in used) != bool(named & {str(path), str(path.parent)})


WORDS = st.sampled_from(
    ["lemma", "form", "tags", "pass", "V", "N;PL", '"a"', "a,b", "1", "nan", "=1+1", "x y"]
)


@shares_a_folder
@given(st.lists(st.tuples(WORDS, WORDS, WORDS).map(list), min_size=1, max_size=5))
def test_our_own_files_come_back_as_written_whatever_they_look_like(tmp_path, rows):
    write_triples(pd.DataFrame(rows, columns=TRIPLE), tmp_path / "own")
    assert triples(read_own(tmp_path / "own")) == rows


def test_prepared_splits_need_no_columns_even_where_nothing_looks_like_tags(write, tmp_path):
    raw = write("xx", *(f"w{n}|preterite|w{n}ed" for n in range(20)))
    parts = reinflect.prepare(raw, tmp_path / "task", reading=Reading("lemma,tags,form"))["xx"]
    assert triples(read(tmp_path / "task/xx.train", Reading("lemma,tags,form"))) == triples(parts.train)
    assert read(tmp_path / "task/xx.test.covered", need_forms=False)["lemma"].equals(parts.test["lemma"])


@pytest.mark.parametrize("answers", ["form", "gold", "target"])
@pytest.mark.parametrize("guesses", ["prediction", "output", "hypothesis", "guess"])
def test_one_table_gives_gold_in_one_role_and_predictions_in_the_other(write, answers, guesses):
    path = write("both.tsv", f"lemma|{answers}|tags|{guesses}", "sing|sang|V;PST|singed")
    assert read_table(path, role="gold").rows["form"][0] == "sang"
    assert read_table(path, role="predictions").rows["form"][0] == "singed"


@pytest.mark.parametrize(
    ("titles", "role", "message"),
    [
        ("lemma|form|tags|mine", "predictions", '"form" and "mine"'),
        ("lemma|form|tags|candidate", "predictions", '"form" and "candidate"'),
        ("lemma|form|tags|language_model", "predictions", '"form" and "language_model"'),
        ("lemma|guess|tags|output", "predictions", '"guess" and "output"'),
        ("lemma|gold|tags|note", "predictions", 'titled "gold"'),
        ("lemma|prediction|tags|note", "gold", 'titled "prediction"'),
        ("lemma|form|tags|lexeme", "data", '"lemma" and "lexeme"'),
    ],
)
def test_two_columns_for_a_role_or_only_the_other_roles_are_an_error(write, titles, role, message):
    with pytest.raises(ReinflectError, match=message):
        read_table(write("x.tsv", titles, "sing|sang|V;PST|singed"), role=role)


def test_a_systems_empty_column_does_not_let_the_answers_be_scored(write):
    with pytest.raises(ReinflectError, match='"form" and "mine"'):
        read_table(write("x.tsv", "lemma|form|tags|mine", "sing|sang|V;PST|"), role="predictions")


def test_a_backup_in_a_subfolder_is_not_pooled_unasked(write, tmp_path):
    files = [write("raw/xx", "ox|oxen|N;PL"), write("raw/old/xx", "ox|oxes|N;PL")]
    with pytest.raises(ReinflectError, match=f"{files[1]}: .* same name as {files[0]}"):
        survey(tmp_path / "raw")


def test_an_option_without_effect_is_named(write):
    prepared = reinflect.prepare(write("xx", *map("|".join, ROWS)), unseen_lemmas=0.9)
    assert "unseen lemmas" in whats(prepared)


def test_rated_forms_are_no_gold_but_counted_ones_are(write):
    with pytest.raises(RatedForms):
        read_table(write("wugs", "gling|glang|V;PST|3.5", "gling|glinged|V;PST|5"), role="gold")
    counted = read_table(write("counts", "sing|sang|V;PST|35", "ox|oxen|N;PL|5"), role="gold")
    assert whats(counted).endswith("column 4")


def test_other_columns_can_be_kept_row_for_row(write):
    path = write("x.tsv", "id|lemma|form|tags|note", "1|ox||N;SG|a", "2|ox|oxen|N;PL|b")
    table = read_table(path, keep_others=True)
    assert table.others.to_dict("list") == {"id": ["2"], "note": ["b"]}


@pytest.mark.parametrize("tags", ["Tense=Past", "pos=V,tense=PST", "Mood=Ind|Tense=Past", "v.pst", "3SG.PST"])
def test_lemmas_that_spell_features_are_not_taken_for_tags(tmp_path, tags):
    rows = [[lemma, lemma + "ed", tags] for lemma in ("pass", "act", "form")]
    (tmp_path / "x").write_text("".join("\t".join(row) + "\n" for row in rows))
    assert triples(read(tmp_path / "x")) == rows


@pytest.mark.parametrize("header", ["n|palabra|rasgos|forma", "n|lexeme|cell|spelling"])
@pytest.mark.parametrize("tags", ["N;PL", "n.pl"])
def test_named_columns_pass_over_a_header_in_any_words(write, header, tags):
    path = write("x", header, f"1|ox|{tags}|oxen", f"2|cat|{tags}|cats")
    assert read(path, Reading("-,lemma,tags,form"))["form"].tolist() == ["oxen", "cats"]


def test_sheets_for_different_word_classes_are_one_table(tmp_path):
    verbs = [["lemma", "V;PST", "V;PRS;3;SG", "Imperative"], ["be", "was", "is", "be"]]
    table = read_table(save_workbook(tmp_path / "x.xlsx", {"nouns": [TRIPLE, ROWS[1]], "verbs": verbs}))
    assert table.rows["form"].tolist() == ["oxen", "was", "is", "be"]
    assert table.rows["tags"].tolist() == ["N;PL", "V;PST", "V;PRS;3;SG", "V;IMP"]


@pytest.mark.parametrize(
    "lines",
    [
        ("lemma|N;SG|N;PL", "ox|ox|oxen", "verb|V;PST|V;NFIN", "be|was|be"),
        ("lemma|form|tags", "ox|oxen|N;PL", "form|lemma|tags", "was|be|V;PST"),
        ("lemma|form|tags", "ox|oxen|N;PL", "lemma|V;PST|V;NFIN", "be|was|be"),
    ],
)
def test_a_second_table_below_the_first_is_an_error_at_its_header(write, lines):
    with pytest.raises(ReinflectError, match="x:3: a second header"):
        read(write("x", *lines))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('<row r="900000000"><c r="A900000000"><v>1</v></c></row>', "stray cell"),
        ("".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(1, 2000)), "stray cell"),
        ('<row><c t="s"><v>0</v></c></row>' * 5000, "repeats long texts"),
    ],
    ids=["far row", "far columns", "repeated text"],
)
def test_a_small_workbook_that_stands_for_a_huge_one_is_refused(tmp_path, rows, message):
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    strings = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    with zipfile.ZipFile(save_workbook(tmp_path / "seed.xlsx", {"a": [["x"]]})) as seed:
        files = {name: seed.read(name).decode() for name in seed.namelist()}
    files["xl/worksheets/sheet1.xml"] = f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    files["xl/sharedStrings.xml"] = f"<sst {space}><si><t>{'a' * 30_000}</t></si></sst>"
    override = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{strings}"/></Types>'
    files["[Content_Types].xml"] = files["[Content_Types].xml"].replace("</Types>", override)
    with zipfile.ZipFile(tmp_path / "x.xlsx", "w") as book:
        for name, text in files.items():
            book.writestr(name, text)
    with pytest.raises(ReinflectError, match=message):
        read(tmp_path / "x.xlsx")


def test_small_tables_are_read_by_their_titles(write):
    path = write(
        "x.csv", "Our verses", "Ground noun,Verse,Remark", "hill,1:2,odd", "Ground noun,Verse,Remark"
    )
    table = read_titled(path, {"ref": "verse", "ground": "ground_noun"}, ["ref", "ground"])
    assert table.rows == [(3, {"ground": "hill", "ref": "1:2"})]
    assert whats(table) == f'{path}, line 1 {path}, column "Remark"'


def test_many_things_left_out_for_one_reason_take_one_line():
    assert briefly(LeftOut(f"f{n % 6}", "why") for n in range(12)) == [
        "left out f0; f1; f2; f3 and 2 more: why"
    ]


def test_commands_print_the_account_and_json_holds_it(cli, write, tmp_path):
    write("xx.train", "lemma|form|tags|gloss", "ox|oxen|N;PL|Ochse")
    write("xx.ftune", "ox|oxen|N;PL")
    outcome = cli("check", tmp_path, "--json")
    assert "xx.ftune" in outcome.err and 'column "gloss"' in outcome.err
    assert json.loads(outcome.out)["used"][0].endswith(
        "xx.train: lemma from lemma, form from form, tags from tags"
    )
    assert [sorted(entry) for entry in json.loads(outcome.out)["left_out"]] == [["what", "why"]] * 2
