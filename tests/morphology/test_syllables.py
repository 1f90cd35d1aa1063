import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from reinflect.morphology.syllables import as_letters, as_syllables, kana_as_letters, letters_as_kana

HIRAGANA = "".join(map(chr, range(0x3041, 0x3097)))


def test_syllables_become_letters():
    assert as_letters("간다") == "\u1100\u1161\u11ab\u1103\u1161"
    assert as_letters("ሰበረ")[::2] == as_letters("ሱቢራ")[::2] == as_letters("ስብር") == "ስብር"


@given(st.text(st.sampled_from([*"aé 가간힣ㄱ", *map(chr, range(0x1200, 0x1380))])))
def test_letters_become_the_same_syllables_again(word):
    assert as_syllables(as_letters(word)) == word


def test_a_verbs_forms_share_the_consonant_that_its_kana_hide():
    letters = unicodedata.normalize("NFKC", kana_as_letters("待つ 待ちます 待たん 待って"))
    assert letters == "待tu 待timasu 待taん 待っte"


@given(st.text(st.sampled_from(HIRAGANA + "書カｋａka \u3099")))
def test_letters_become_the_same_kana_again(word):
    assert letters_as_kana(kana_as_letters(word)) == word


@given(st.text(st.sampled_from(kana_as_letters(HIRAGANA))))
def test_any_letters_that_a_model_writes_become_kana(letters):
    assert set(letters_as_kana(letters)) <= set(HIRAGANA)
