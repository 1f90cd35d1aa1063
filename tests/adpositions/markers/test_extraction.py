import json
import unicodedata
from collections import Counter

import openpyxl
import pytest

from reinflect.adpositions.markers.extraction import Settings, extract


def by_preposition(corpus, language, **settings):
    """For each preposition, the set of marker cells that its seeds got."""
    (result,) = extract(corpus["english"], corpus[language], settings=Settings(**settings))
    return {name: set(rows["markers"]) for name, rows in result.tokens.groupby("preposition")}


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("suffixing", ("-da", "-ye", "-tin", "-kul")),
        ("prefixing", ("mu-", "ko-", "zi-", "pe-")),
        ("adpositional", ("di", "ke", "dari", "di atas")),
        ("zeroing", ("ni", "∅", "kara", "ue")),
    ],
)
def test_every_seed_gets_the_marker_of_the_grammar(corpus, language, expected):
    wanted = {name: {cell} for name, cell in zip(("in", "to", "from", "on"), expected, strict=True)}
    assert by_preposition(corpus, language) == wanted


def test_allomorphs_merge_and_other_cases_stay_apart(corpus):
    assert by_preposition(corpus, "harmonic", merge=False)["in"] == {"-da", "-de"}
    (result,) = extract(corpus["english"], corpus["harmonic"])
    assert sorted(map(sorted, result.markers["allomorphs"])) == [
        ["-da", "-de"],
        ["-kal", "-kel"],
        ["-tan", "-ten"],
        ["-ya", "-ye"],
    ]


def test_a_relational_noun_is_on_the_second_layer(corpus):
    (result,) = extract(corpus["english"], corpus["adpositional"], settings=Settings(layer=True))
    layers = dict(zip(result.markers["marker"], result.markers["layer"], strict=True))
    assert layers == {"di": 1, "ke": 1, "dari": 1, "atas": 2}


@pytest.mark.parametrize("seed_type", ["all", "prp", "dte", "rel", "dte&rel"])
def test_each_seed_type_finds_the_main_markers(corpus, seed_type):
    found = by_preposition(corpus, "adpositional", seed_type=seed_type)
    assert (found["in"], found["to"], found["from"]) == ({"di"}, {"ke"}, {"dari"})


def test_without_segmentation_a_suffix_is_a_zero(corpus):
    assert by_preposition(corpus, "suffixing", segmentation="none")["in"] == {"∅"}


def test_morfessor_and_flatcat_find_the_suffixes(corpus):
    found = by_preposition(corpus, "suffixing", segmentation="morfessor")
    assert (found["in"], found["from"]) == ({"-da"}, {"-tin"})


def test_another_tools_segmentation_is_used(corpus, write):
    words = {line.split()[-1].rstrip(".") for line in corpus.lines("suffixing")}
    cuts = write(
        "morsel.txt", *(f"{word}|{word[:-3].upper()} +(tin)" for word in words if word.endswith("tin"))
    )
    found = by_preposition(corpus, "suffixing", segmentation=cuts)
    assert (found["from"], found["in"]) == ({"-tin"}, {"∅"})


def test_markers_are_found_when_no_place_noun_occurs_without_a_preposition(corpus, write):
    english = write("english.tsv", *(line for line in corpus.lines("english") if ";" not in line))
    (result,) = extract(english, corpus["adpositional"])
    assert list(result.markers["marker"][:1]) == ["di"]
    assert set(result.markers["marker"]) == {"di", "ke", "dari", "atas"}


def test_two_phrases_with_one_noun_each_get_their_own_marker(corpus, write):
    house = next(line for line in corpus.lines("english") if "; the house" in line).split("\t")[0]
    word = next(line for line in corpus.lines("suffixing") if line.startswith(house + "\t")).split()[-1][:-1]
    english = write("e.tsv", *corpus.lines("english"), "EXO 1:1|To the house, and from the house")
    target = write("t.tsv", *corpus.lines("suffixing"), f"EXO 1:1|{word}tin, {word}ye")
    assert list(extract(english, target)[0].tokens["markers"][-2:]) == ["-ye", "-tin"]


def test_a_noun_that_occurs_once_is_guessed_and_marked_so(corpus, write):
    english = write("e.tsv", *corpus.lines("english"), "EXO 1:1|Go from the barn", "EXO 1:2|Go from the inn")
    target = write("t.tsv", *corpus.lines("adpositional"), "EXO 1:1|Lari dari gudang", "EXO 1:2|Minggat saja")
    last = extract(english, target)[0].tokens[-2:]
    assert last[["translation", "markers"]].to_numpy().tolist() == [["gudang?", "dari"], ["", "noTEGN"]]


def test_the_baselines(corpus):
    assert set(map(frozenset, by_preposition(corpus, "suffixing", method="frequent").values())) == {
        frozenset({"-da"})
    }
    (marker,) = by_preposition(corpus, "zeroing", method="conceptualizer")["from"]
    assert marker.strip("-") in "kara"


def test_json_counts_the_seeds_of_each_marker_commonest_first(cli, corpus):
    result = json.loads(cli("markers", "extract", corpus["english"], corpus["suffixing"], "--json").out)
    suffix = {"in": "-da", "to": "-ye", "from": "-tin", "on": "-kul"}
    expected = Counter(suffix[preposition] for preposition in corpus.prepositions.values()).most_common()
    assert [(row["marker"], row["count"]) for row in result["markers"]] == expected
    assert (result["seed_source"], result["zeros"]) == ("automatic", 0)


def test_languages_in_parallel_give_what_they_give_alone(cli, corpus):
    arguments = ("markers", "extract", corpus["english"], corpus.folder, "--json", "--jobs")
    parallel = json.loads(cli(*arguments, 2).out)
    assert parallel == json.loads(cli(*arguments, 1).out)
    assert len(parallel["languages"]) == 5


def test_missing_verses_are_neither_markers_nor_zeros(corpus, write):
    kept = corpus.lines("suffixing")[::-1][:700]
    (result,) = extract(corpus["english"], write("part.tsv", *kept))
    references = {line.split("\t")[0] for line in kept}
    assert result.count("noVerse") == len(corpus.prepositions.keys() - references)
    assert result.count("∅") == 0


def test_a_text_as_windows_saves_it_gives_the_same(corpus, tmp_path):
    lines = [line.replace("da.", "dä.") for line in corpus.lines("suffixing")]
    saved = "\ufeffMy translation\r\n\r\nref\ttext\r\n" + "\t\r\n".join(lines)
    (tmp_path / "saved.tsv").write_bytes(unicodedata.normalize("NFD", saved).encode())
    (result,) = extract(corpus["english"], tmp_path / "saved.tsv")
    assert (result.markers["marker"][0], result.count("noVerse")) == ("-dä", 0)


def test_a_translation_may_be_quoted_csv(corpus, write):
    rows = ('"{}","{}"'.format(*line.split("\t")) for line in corpus.lines("suffixing"))
    assert extract(corpus["english"], write("t.csv", *rows))[0].count("noVerse") == 0


def test_texts_without_references_are_paired_by_line(cli, corpus, write):
    english, target = (
        [line.split("\t")[1] for line in corpus.lines(name)] for name in ("english", "suffixing")
    )
    assert extract(write("e.txt", *english), write("t.txt", *target))[0].markers["marker"][0] == "-da"
    assert (
        "line by line" in cli("markers", "extract", write("e.txt", *english), write("t.txt", *target[1:])).err
    )


def test_verses_that_do_not_line_up_get_a_warning(cli, corpus, write):
    references, verses = zip(*(line.split("\t") for line in corpus.lines("suffixing")), strict=True)
    shifted = write("shifted.tsv", *map("|".join, zip(references, verses[1:], strict=False)))
    assert "may not line up" in cli("markers", "extract", corpus["english"], shifted).err


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ((), "bad.tsv: has no verses"),
        (("GEN 1:1|农夫在房子里面唱了一首歌。",), "without spaces"),
        (("GEN 1:1|ชาวนาร้องเพลงอยู่ในบ้านของเขาทั้งวัน",), "without spaces"),
        (("GEN|1|1|word",), "bad.tsv:1: has more than two columns"),
        (("Mat.1.1|word",), "shares no reference"),
        (("GEN 1:1|one", "GEN 1:1|two"), "bad.tsv:2: gives GEN 1:1 another text"),
        (("GEN 1:1|one", "GEN 1:2|two", "stray words"), "bad.tsv:3: has no reference"),
        (("GEN 1:1|" + "a " * 1001,), "bad.tsv:1: has more than the limit"),
    ],
)
def test_a_bad_translation_is_refused_and_nothing_is_written(cli, corpus, write, tmp_path, lines, message):
    outcome = cli(
        "markers", "extract", corpus["english"], write("bad.tsv", *lines), "-o", tmp_path / "out.tsv"
    )
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err
    assert not (tmp_path / "out.tsv").exists()


def test_swapped_arguments_are_explained(cli, corpus):
    assert "English text first" in cli("markers", "extract", corpus["suffixing"], corpus["english"]).err


def test_an_input_is_never_replaced(cli, corpus):
    target = corpus["suffixing"]
    assert (
        "replace the input"
        in cli("markers", "extract", corpus["english"], target, "-o", target, "--force").err
    )


def test_a_suffix_is_text_in_a_workbook(cli, corpus, tmp_path):
    cli("markers", "extract", corpus["english"], corpus["suffixing"], "-o", tmp_path / "out.xlsx")
    cells = [row[-1] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2)]
    assert {(cell.value, cell.data_type) for cell in cells} == {
        (s, "s") for s in ("-da", "-ye", "-tin", "-kul")
    }


def test_alignments_to_the_bitext_give_the_linked_segments(cli, corpus, write):
    texts = corpus["english"], corpus["suffixing"]
    pairs = [line.split(" ||| ") for line in cli("markers", "bitext", *texts).out.splitlines()]
    links = [f"1-0 3-{len(theirs.split()) - 1}" if "SEED_from" in ours else "1-0" for ours, theirs in pairs]
    result = json.loads(
        cli("markers", "extract", *texts, "--alignments", write("links", *links), "--json").out
    )
    sources = list(corpus.prepositions.values()).count("from")
    assert [(row["marker"], row["count"]) for row in result["markers"]] == [("-tin", sources)]
    for bad, message in ((links[1:], "899 lines for 900"), (["0-40", *links[1:]], "links:1: the link 0-40")):
        assert message in cli("markers", "extract", *texts, "--alignments", write("links", *bad)).err


def test_indonesian_has_the_papers_three_markers(real_data):
    bibles = real_data / "bibles"
    (result,) = extract(bibles / "eng-web.tsv.xz", bibles / "noncommercial/ind-ayt.tsv.xz")
    assert set(result.markers["marker"][:3]) == {"di", "dari", "ke"}


@pytest.mark.parametrize(("shorter", "longer"), [("-en", "-ben"), ("ma-", "mar-")])
def test_an_affix_is_not_filed_under_a_shorter_one_that_it_ends_in(corpus, write, shorter, longer):
    """Both translate `in`, so only the stems can tell them apart."""
    lines, expected = [], []
    for number, line in enumerate(corpus.lines("suffixing")):
        noun = line.split()[-1]
        if corpus.prepositions.get(line.split("\t")[0]) == "in":
            expected.append(longer if number % 3 else shorter)
            line = line.removesuffix(noun) + expected[-1].replace("-", noun.removesuffix("da."))
        lines.append(line)
    (result,) = extract(corpus["english"], write("two.tsv", *lines))
    assert list(result.tokens.query("preposition == 'in'")["markers"]) == expected


def test_hungarian_has_its_nine_local_cases(real_data):
    bibles = real_data / "bibles"
    (result,) = extract(bibles / "eng-web.tsv.xz", bibles / "hun-karoli1908.tsv.xz")
    case = {form: row.marker for row in result.markers.itertuples() for form in row.allomorphs}
    pairs = ["ban ben", "ba be", "ból ből", "on en", "ra re", "ról ről", "tól től"]
    assert all(len({case[f"-{form}"] for form in pair.split()}) == 1 for pair in pairs)
    assert len({case[f"-{forms.split()[0]}"] for forms in [*pairs, "nál", "hoz"]}) == 9


def test_unread_files_titles_and_verses_are_named(cli, corpus, write, tmp_path):
    text = write("texts/a.tsv", "My translation", *corpus.lines("suffixing"), "EXO 9:9|mano")
    other = write("texts/b.docx", "x")
    outcome = cli("markers", "extract", corpus["english"], tmp_path / "texts", "--json")
    named = [str(other), f"{text}, line 1", "1 verse(s) of a, such as EXO 9:9"]
    assert [entry["what"] for entry in json.loads(outcome.out)["left_out"]] == named
    assert all(what in outcome.err for what in named)
