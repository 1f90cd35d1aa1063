import pytest

from reinflect.corpus import schema, tags
from reinflect.corpus.tables.reader import read
from reinflect.corpus.tasks.layouts import survey


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("N;PRIV ;SG", "N;PRIV;SG"),
        ("v;pst", "V;PST"),
        ("V;SG;", "V;SG"),
        ("pl, n", "N;PL"),
        ("V;V.PTCP;PST", "V.PTCP;PST"),
        ("V;2;INCL", "V;2+INCL"),
        ("PST;3;SG;IND;V", "V;IND;SG;3;PST"),
        ("SG;IN+ESS;N", "N;IN+ESS;SG"),
        ("ACT;NON{PST};V;SG", "V;SG;non{PST};ACT"),
        ("N;PL;non{NOM/ACC}", "N;non{NOM/ACC};PL"),
        ("V;3;SG/DU/PL;IND", "V;IND;SG/DU/PL;3"),
        ("V;LGSPEC10;LGSPEC2;LGSPEC01;ACT", "V;ACT;LGSPEC01;LGSPEC2;LGSPEC10"),
        ("V;PFV;AC3S", "V;AC3S;PFV"),
        ("V;PFV;ARGAC3S", "V;ARGAC3S;PFV"),
        ("N;SG;ON", "N;ON;SG"),
        ("V;AC3S;NO2P", "V;NO2P;AC3S"),
        ("ABL(SG;PSS(1,SG));N", "N;ABL(SG;PSS(1,SG))"),
        ("N;INST;SG", "N;INST;SG"),
        ("N;ZZZ;SG", "N;SG;ZZZ"),
    ],
)
def test_canonical_order(given, expected):
    assert tags.canonical(given) == expected


@pytest.mark.parametrize(
    ("feature", "dimension"),
    [
        ("ON", "Case"),
        ("IN+ESS", "Case"),
        ("non{PST}", "Tense"),
        ("SG/DU/PL", "Number"),
        ("LGSPEC1", "Language-Specific"),
        ("ARGAC3S", "Argument Marking"),
        ("PSS(1,SG)", "Possession"),
        ("BANTU11", "Gender and Noun Class"),
    ],
)
def test_features_are_understood(feature, dimension):
    assert schema.dimension(feature) == dimension
    assert tags.unknown_features(feature) == ()


def test_a_semicolon_inside_parentheses_does_not_split():
    assert tags.features("N;ABL(SG;PSS(1,SG))") == ("N", "ABL(SG;PSS(1,SG))")


def test_trees_keep_whose_number_is_whose():
    one, other = "N;SG;PSS(3,PL)", "N;PL;PSS(3,SG)"
    assert tags.qualified_features(one) == ("N", "SG", "PSS", "PSS(3)", "PSS(PL)")
    assert set(tags.qualified_features(one)) != set(tags.qualified_features(other))
    assert tags.bundle_key(one) != tags.bundle_key(other)


def test_a_key_ignores_order_and_merges_nothing():
    assert tags.bundle_key("PST;V") == tags.bundle_key("v; pst;")
    assert tags.bundle_key("V;V.PTCP") != tags.bundle_key("V.PTCP")


@pytest.mark.parametrize(("bundle", "expected"), [("PST;V", "V"), ("V;V.PTCP", "V.PTCP"), ("X;SG", "X")])
def test_part_of_speech(bundle, expected):
    assert tags.part_of_speech(bundle) == expected


@pytest.mark.parametrize(
    ("feature", "expected"),
    [("INST", "INS"), ("VERB", "V"), ("3SG", "3;SG"), ("N.PL", "N;PL"), ("SBVJ", "SBJV"), ("QQQ", None)],
)
def test_suggestions(feature, expected):
    assert schema.suggest(feature) == expected


def test_the_2021_bundles_within_the_schema_are_in_canonical_order_already(real_data):
    bundles = {
        bundle
        for dataset in survey(real_data / "sigmorphon2021").datasets
        for path in (dataset.dev, dataset.gold)
        for bundle in read(path)["tags"].unique()
    }
    known = [bundle for bundle in bundles if not tags.unknown_features(bundle)]
    assert len(known) > 3000
    assert [bundle for bundle in known if tags.canonical(bundle) != bundle] == []
