import itertools

import pytest

from reinflect.corpus import labels, tags


@pytest.mark.parametrize(
    ("label", "bundle"),
    [
        ("1SG.PRS", "1;SG;PRS"),
        ("prs.1sg", "1;SG;PRS"),
        ("1s present", "1;SG;PRS"),
        ("Present tense 1st person singular", "1;SG;PRS"),
        ("nom.sg", "NOM;SG"),
        ("GEN-PL", "GEN;PL"),
        ("3SGF:NPST", "3;SG;FEM;non{PST}"),
        ("non-past", "non{PST}"),
        ("1PL.INCL", "1+INCL;PL"),
        ("pst.ptcp.m.sg", "V.PTCP;PST;MASC;SG"),
        ("1SG>3PL", "1;SG;ARG2(3,PL)"),
        ("fut.1act.sgund", "FUT;1ACT;SGUND"),
        ("with my brother", "WITH_MY_BROTHER"),
        ("V.PTCP", "V.PTCP"),
        ("V.PTCP.PST", "V.PTCP.PST"),
        ("ADV", "ADV"),
    ],
)
def test_a_label_is_its_features(label, bundle):
    assert set(tags.features(tags.canonical(label))) == set(bundle.split(";"))
    assert tags.canonical(tags.canonical(label)) == tags.canonical(label)


@pytest.mark.parametrize("pattern", ["{}>{}", "{}.{}", "{}.A.{}.P.PST", "{}.SBJ {}.OBJ"])
def test_cells_with_two_arguments_stay_apart(pattern):
    arguments = [person + number for person in "123" for number in ("SG", "DU", "PL")]
    named = [pattern.format(*pair) for pair in itertools.product(arguments, repeat=2)]
    assert len(set(map(tags.canonical, named))) == len(named)


@pytest.mark.parametrize(
    "pair",
    [("SG.1PL.POSS", "PL.1SG.POSS"), ("1sg.past", "1sg.pret"), ("sg +def", "sg -def"), ("1+2.PL", "1.PL")],
)
def test_similar_labels_stay_apart(pair):
    assert tags.canonical(pair[0]) != tags.canonical(pair[1])


def test_a_partitive_is_no_particle():
    assert tags.word_class("part.sg") == ""


def test_a_mapping_reaches_into_a_label():
    assert tags.canonical(tags.rename("nom.plu", {"PLU": "PL"})) == "NOM;PL"
    assert tags.rename("nom.plu", {"NOM.PLU": "N;PL"}) == "N;PL"


def test_a_label_finds_its_bundle_among_a_models():
    known = ["V;SG;1;PRS", "N;PL", "ADJ;PL", "2SG.PST"]
    asked = ["1SG.PRS", "PL", "N;SG;1;PRS", "V;2;SG;PST"]
    assert tags.matching_bundles(asked, known) == {"1SG.PRS": "V;SG;1;PRS", "V;2;SG;PST": "2SG.PST"}


@pytest.mark.parametrize(
    ("name", "word_class"),
    [
        ("Strong verbs", "V"),
        ("v.tr", "V"),
        ("Pronouns", "PRO"),
        ("Adverbs", "ADV"),
        ("n.", "N"),
        ("Speaker A", ""),
    ],
)
def test_word_classes_by_name(name, word_class):
    assert labels.named_word_class(name) == word_class


def test_no_bundle_of_the_shared_tasks_is_taken_for_a_label(real_data):
    files = [*real_data.glob("sigmorphon202[01]/**/*.dev"), *real_data.glob("low-resource/**/*-dev")]
    bundles = {line.split("\t")[-1] for path in files for line in path.read_text().splitlines()}
    assert len(bundles) > 3000
    assert [bundle for bundle in bundles if tags.expanded(bundle) != tags.features(bundle)] == []
