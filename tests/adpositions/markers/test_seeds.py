import pytest

from reinflect.adpositions.markers.seed_files import load_seeds
from reinflect.adpositions.markers.texts import read_verses
from reinflect.errors import ReinflectError


@pytest.fixture
def text(write):
    return read_verses(
        write(
            "english.tsv",
            "A 1:1|She slept in the house, and he ate in the old house.",
            "A 1:2|They don't come out of the boats; they put it on the king's table.",
            "A 1:3|He lives in Tarn, and goes to Tarn to build houses in peace.",
            "A 1:4|Stretch out your hand. It is at hand. He believes in God.",
        )
    )


def phrases(seeds):
    return [(seed.ref, seed.position, seed.preposition, seed.ground, seed.dynamicity) for seed in seeds]


def test_automatic_seeds_are_prepositions_with_place_nouns_or_names(text):
    seeds, _ = load_seeds(text)
    assert phrases(seeds) == [
        ("A 1:1", 3, "in", "house", "static"),
        ("A 1:1", 9, "in", "house", "static"),
        ("A 1:2", 4, "out", "boats", "source"),
        ("A 1:2", 11, "on", "table", "goal"),
        ("A 1:3", 3, "in", "tarn", "static"),
        ("A 1:3", 7, "to", "tarn", "goal"),
    ]
    assert {seed.source for seed in seeds} == {"automatic"}
    assert [seed.relation for seed in seeds[2:5]] == ["containment", "support", "colocation"]


@pytest.mark.parametrize("name", ["seeds.tsv", "seeds.xlsx"])
def test_written_seeds_read_back_the_same(cli, text, tmp_path, name):
    assert cli("markers", "seeds", text.path, "-o", tmp_path / name).status == 0
    assert load_seeds(text, tmp_path / name) == load_seeds(text)


def test_a_typed_table_needs_no_positions(text, write):
    table = write(
        "seeds.csv",
        "My seeds",
        "Verse;Preposition;Ground noun;Dynamicity;Relation",
        "a 1:2;Out of;boat;Ablative;IN-2D",
        "A 1:1;in;house",
        "A 1:1;in;the old house;locative;",
    )
    seeds, _ = load_seeds(text, table)
    assert phrases(seeds) == [
        ("A 1:1", 3, "in", "house", ""),
        ("A 1:1", 9, "in", "house", "static"),
        ("A 1:2", 4, "out of", "boat", "source"),
    ]
    assert (seeds[2].relation, seeds[2].source) == ("containment", "given")


def test_a_table_without_references_names_phrases_wherever_they_are(text, write):
    seeds, _ = load_seeds(text, write("seeds.tsv", "preposition|ground", "in|house"))
    assert [(seed.ref, seed.position) for seed in seeds] == [("A 1:1", 3), ("A 1:1", 9)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("B 9:9|in|house", "seeds.tsv:2: the reference 'B 9:9' is not in"),
        ("A 1:1|on|house", "seeds.tsv:2: A 1:1 has no 'on' with 'house'"),
        ("A 1:1|in|house|4", "has no 'in' at word 4"),
        ("A 1:1|in|house|x", "not a word's number"),
        ("A 1:1|in|house||upward", "dynamicity 'upward'"),
        ("A 1:1|in", "needs both"),
    ],
)
def test_a_wrong_row_is_named(text, write, row, message):
    with pytest.raises(ReinflectError, match=message):
        load_seeds(text, write("seeds.tsv", "ref|preposition|ground|position|dynamicity", row))


def tagged(sentence, roles):
    """CoNLL-U-Lex rows, with a scene role on some of the words."""
    rows = []
    for number, word in enumerate(sentence.split(), 1):
        role = roles.get(number, "_")
        rows.append("|".join([str(number), word, *"_" * 11, role, role, *"_" * 4]))
    return [*rows, ""]


def test_supersenses_give_seeds_however_the_tagger_cut_the_text(text, write):
    path = write(
        "tagged.conllulex",
        *tagged("They do n't come out of the boats ;", {5: "p.Source"}),
        *tagged("they put it on the king 's table .", {4: "p.Goal", 7: "p.Possessor"}),
        *tagged("to build houses in peace .", {4: "p.Manner"}),
    )
    seeds, _ = load_seeds(text, path)
    assert phrases(seeds) == [("A 1:2", 4, "out", "boats", "source"), ("A 1:2", 11, "on", "table", "goal")]
    assert {seed.source for seed in seeds} == {"automatic"}


def test_supersenses_of_another_text_are_refused(text, write):
    with pytest.raises(ReinflectError, match=r"other.conllulex:1: this sentence is not in"):
        load_seeds(text, write("other.conllulex", *tagged("Fish live in water", {3: "p.Locus"})))


def test_a_row_or_a_column_that_gives_no_seed_is_named(text, write):
    path = write("seeds.tsv", "preposition|ground|remark", "in|house|x", "on|moon|y")
    assert [entry.what for entry in load_seeds(text, path)[1]] == [
        f'{path}, column "remark"',
        f"{path}, line 3",
    ]
