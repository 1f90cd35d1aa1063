import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from reinflect.morphology.hallucination import conditioning
from reinflect.morphology.splicing import spliced
from reinflect.morphology.vowels import vowels_of

STEMS = ["kitap", "defter", "araba", "pencere", "sokak", "kelebek", "balik", "tepe"]


def plural(stem):
    return stem + ("lar" if [each for each in stem if each in "aeio"][-1] in "ao" else "ler")


def test_vowels_are_found_in_any_script():
    assert vowels_of(STEMS) == set("aeio")
    assert vowels_of(["собака", "корова", "малина", "рисовали", "минута", "кукуруза"]) == set("аоиу")


def test_the_last_letter_and_vowel_before_a_suffix_condition_it():
    assert set(conditioning("kitap", "kitaplar", (0, 0, 5), set("ai"))) == {3, 4}
    assert set(conditioning("kitap", "mkitap", (0, 1, 5), set("ai"))) == {0, 1}


@given(st.integers(0, 1000))
def test_spliced_paradigms_keep_their_harmony_and_vary_in_length(seed):
    rows = [row for stem in STEMS for row in ((stem, plural(stem), "PL"), (stem, "went", "ODD"))]
    made = spliced(pd.DataFrame(rows, columns=["lemma", "form", "tags"]), 8, 1.0, seed)
    plurals = made[made["tags"] == "PL"]
    assert plurals["form"].tolist() == list(map(plural, plurals["lemma"]))
    assert (plurals["lemma"].str.len() != [len(stem) for stem in STEMS * 8]).mean() > 0.1
    assert made.loc[made["tags"] == "ODD", "lemma"].tolist() == STEMS * 8
