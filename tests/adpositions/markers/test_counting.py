from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, hypergeom

from reinflect.adpositions.markers.association import association, row_of
from reinflect.adpositions.markers.equivalents import index_substrings
from reinflect.adpositions.markers.segments import Segments, read_segmentation
from reinflect.adpositions.markers.texts import Tokens, split_verse
from reinflect.adpositions.markers.vorm import Transform, learn_transforms, segment_words

words = st.text("abc", min_size=1, max_size=7)


@given(*[st.integers(0, 150)] * 4)
def test_association_is_fishers_one_tailed_test(a, b, c, d):
    score = association(a, a + b, a + c, a + b + c + d)
    expected = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue if a * d > b * c else 1
    assert 2.718281828459045**-score == pytest.approx(expected, rel=1e-6, abs=0)


def test_association_goes_on_where_p_underflows():
    assert association(900, 1000, 1000, 8000) == pytest.approx(-hypergeom.logsf(899, 8000, 1000, 1000))


@given(st.lists(st.lists(words, min_size=1, max_size=4), min_size=1, max_size=6))
def test_the_index_knows_the_verses_of_every_string_that_recurs(verses):
    padded = [[f" {word} " for word in verse] for verse in verses]

    def verses_with(string):
        return frozenset(n for n, verse in enumerate(padded) if any(string in word for word in verse))

    index = index_substrings(Tokens.of([split_verse(" ".join(verse)) for verse in verses]))
    by_string = index.in_verse.T.tocsr()
    indexed = [frozenset(row_of(by_string, string).tolist()) for string in range(len(index.length))]
    assert indexed == [verses_with(index.spell(string)) for string in range(len(indexed))]
    strings = {word[i:j] for verse in padded for word in verse for j in range(10) for i in range(j)} - {""}
    assert {found for found in map(verses_with, strings) if len(found) > 1} <= set(indexed)


def test_vorm_learns_only_what_ten_translation_families_show():
    stems = [f"sof{letter}a" for letter in "bcdfghjklm"]
    families = [[stem, stem + "da"] for stem in stems] + [[stem, stem + "ki"] for stem in stems[:9]]
    assert learn_transforms(families) == {Transform(False, "", "da"): 10}


def test_vorm_derives_chains_and_replaces_endings():
    counts = {("", "da"): 30, ("", "ki"): 20, ("", "ler"): 20, ("", "n"): 40, ("n", "ssa"): 30}
    transforms = Counter({Transform(False, *change): count for change, count in counts.items()})
    vocabulary = ["sofra", "sofrada", "sofradaki", "sofradakiler", "kylän", "kylässa", "kanada"]
    cuts = segment_words(vocabulary, transforms)
    assert cuts["sofradakiler"] == Segments((), "sofra", ("da", "ki", "ler"))
    assert cuts["kylässa"] == Segments((), "kylä", ("ssa",))
    assert cuts["kanada"] == Segments((), "kanada", ())


@given(st.lists(words, unique=True, max_size=80))
def test_vorms_segments_spell_their_word(vocabulary):
    transforms = learn_transforms([vocabulary], min_instances=1)
    for word, (prefixes, stem, suffixes) in segment_words(vocabulary, transforms).items():
        assert "".join((*prefixes, stem, *suffixes)) == word
        assert all((*prefixes, stem, *suffixes))


@pytest.mark.parametrize(
    "line",
    [
        "unlocked|un lock ed",
        "unlocked|un- lock -ed",
        "Unlocked|LOCK (un)+ +(ed)",
        "unlocked|(un)+ LOCK +(ed)",
        '"unlocked","un lock ed","checked"',
        "3 un + lock + ed",
        "1 un/PRE + lock/STM + ed/SUF",
    ],
)
def test_other_tools_segmentations_are_read(write, line):
    assert read_segmentation(write("cuts", line))[0] == {"unlocked": Segments(("un",), "lock", ("ed",))}


def test_words_keep_their_marks_and_inner_signs():
    verse = split_verse("Şam’da, İsa “വീട്ടിൽ” Bết-lê-hem")
    assert verse.words == ("şam'da", "isa", "വീട്ടിൽ", "bết-lê-hem")
    assert verse.clauses == (0, 1, 1, 1)
