import json

import pytest

from reinflect.errors import ReinflectError
from reinflect.scoring.error_kinds import KINDS
from reinflect.scoring.evaluation import evaluate

TRAIN = (
    *("walk|walked|V;PST", "sing|sang|V;PST", "drink|drank|V;PST", "swim|swam|V;PST", "dream|dreamt|V;PST"),
    *("walk|walking|V.PTCP;PRS", "cat|cats|N;PL", "ox|oxen|N;PL", "hop|hopped|V;PST", "cut|cut|V.PTCP;PST"),
)
# The kind, a gold row, the prediction, and a part of the evidence.
CASES = [
    ("missing", "jump|jumped|V;PST", "", "no form"),
    ("unicode_only", "jump|jumped\u200e|V;PST", "jumped", "U+200E"),
    ("unicode_only", "give up|gave\u00a0up|V;PST", "gave up", "U+00A0"),
    ("suspect_gold", "must|this verb has no past form|V;PST", "musted", "prose"),
    ("case_or_spacing", "Cat|Cats|N;PL", "cats", "case"),
    ("case_or_spacing", "give up|gave up|V;PST", "gaveup", "spaces"),
    ("attested_variant", "dream|dreamed|V;PST", "dreamt", "train line 5"),
    ("foreign_character", "jump|jumped|V;PST", "jumpеd", "CYRILLIC"),
    ("foreign_character", "jump|jumped|V;PST", "<unk>umped", "<unk>"),
    ("looping", "jump|jumped|V;PST", "jumpedededed", "4 times"),
    ("wrong_class", "run|ran|V;PST", "runed", "train line 1: walk → walked (V;PST)"),
    ("wrong_class", "eat|eaten|V.PTCP;PST", "eat", "cut → cut"),
    ("lemma_copied", "jump|jumped|V;PST", "jump", "lemma"),
    ("diacritic_only", "café|cafés|N;PL", "cafes", "cafes"),
    ("wrong_cell", "jump|jumped|V;PST", "jumping", "walk → walking (V.PTCP;PRS)"),
    ("cut_short", "jump|jumping|V.PTCP;PRS", "jumpi", "'ng'"),
    ("alternation", "begin|beginning|V.PTCP;PRS", "beganning", "i alternates with a"),
    ("stem_changed", "listen|listened|V;PST", "lintened", "'listen'"),
    ("unattested_sequence", "jump|jumped|V;PST", "jumpxd", "'px'"),
    ("affix_changed", "hand|hands|N;PL", "handran", "'ran' where gold has 's'"),
]


@pytest.mark.parametrize(("kind", "gold", "prediction", "evidence"), CASES)
def test_each_kind_is_found_with_its_evidence(write, kind, gold, prediction, evidence):
    files = write("eng.gold", gold, "dog|dogs|N;PL"), write("out", prediction, "dogs")
    (error,) = evaluate(*files, train=write("eng.train", *TRAIN)).errors.itertuples()
    assert error.error_kind == kind
    assert evidence in error.evidence


@pytest.mark.parametrize(
    ("train", "gold", "prediction", "expected"),
    [
        (["tarry|taries|V;PRS"], "marry|marry|V;PST", "marie", "allomorphy"),
        (["tarry|tarus|V;PRS"], "marry|marry|V;PST", "marie", "silly"),
        ([], "begin|beginning|V.PTCP;PRS", "beganing", "allomorphy"),  # i and a alternate
        ([], "begin|beginning|V.PTCP;PRS", "begoning", "silly"),
        (
            [f"{word}|{word}s|N;DU" for word in ("cat", "dog", "pen")],
            "bus|busesi|N;DU",
            "buses",
            "allomorphy",
        ),
        ([], "bus|busesi|N;DU", "buses", "silly"),
        ([], "buzz|buzzes|N;PL", "buzzang", "allomorphy"),  # z is too rare for `za` to be missed
        ([f"na{at}|nanananana|N;DU" for at in range(9)], "can|cans|N;PL", "canaa", "silly"),
    ],
)
def test_what_train_gives_a_reason_for_is_not_silly(write, train, gold, prediction, expected):
    files = write("eng.gold", gold, "dog|dogs|N;PL"), write("out", prediction, "dogs")
    errors = evaluate(*files, train=write("eng.train", *TRAIN, *train)).errors
    assert errors["error_class"].tolist() == [expected]


def test_every_kind_has_a_case():
    assert {case[0] for case in CASES} | {"consensus", "audited"} == {kind.name for kind in KINDS}


def test_gold_is_suspect_where_audit_suggests_the_systems_form(cli, write):
    gold = write("eng.gold", *(f"{lemma}|{lemma}z|N;PL" for lemma in ("cat", "dog", "pen", "cup")))
    rows = [("cat", "catz", 2), ("dog", "dogz", 2), ("pen", "penz", -1), ("cup", "cupp", 2)]
    suspects = [
        {"lemma": lemma, "tags": "PL;N", "form": form, "suggestion": f"{lemma}s", "score": score}
        for lemma, form, score in rows
    ]
    mine, audit = (
        write("out", "cats", "dogen", "pens", "cups"),
        write("a", json.dumps({"suspects": suspects})),
    )
    result = evaluate(gold, mine, audits=audit)
    assert (result.errors["error_kind"] == "audited").tolist() == [True, False, False, False]
    assert [entry.what.split()[-2] for entry in result.left_out] == ["penz", "cupp"]
    printed = json.loads(cli("eval", gold, mine, "--audit", audit, "--json").out)
    assert printed["systems"]["out"]["automatic_shares"]["target_at_least"] == 25
    with pytest.raises(ReinflectError, match="is not what `reinflect audit"):
        evaluate(gold, mine, audits=gold)


def test_without_train_only_another_script_is_foreign(write):
    gold = write("eng.gold", "jump|jumped|V;PST", "talk|talked|V;PST")
    assert evaluate(gold, write("out", "jumpеd", "talkz")).errors["error_kind"].tolist() == [
        "foreign_character",
        "affix_changed",
    ]


def test_a_normalisation_difference_is_an_error_only_under_the_exact_rule(write):
    files = write("fra.gold", "caf\u00e9|caf\u00e9s|N;PL"), write("out", "cafe\u0301s")
    assert evaluate(*files).errors.empty
    assert evaluate(*files, exact=True).errors["error_kind"].tolist() == ["unicode_only"]


def test_a_placeholder_is_suspect_gold_under_the_exact_rule(write):
    files = write("eng.gold", "must|--|V;PST", "dog|dogs|N;PL"), write("out", "musted", "dogs")
    assert evaluate(*files, exact=True).errors["error_kind"].tolist() == ["suspect_gold"]


@pytest.mark.parametrize(
    ("names", "own_mistakes", "lemma", "expected"),
    [
        ("a b c", True, "cat", "consensus"),
        ("a b c", False, "cat", "wrong_class"),  # three copies of one system
        ("a@1 a@2 a@3", True, "cat", "wrong_class"),
        ("a b", True, "cat", "wrong_class"),
        ("a b c", True, "mouse", "wrong_class"),  # a lemma that none of them saw
    ],
)
def test_only_unlike_systems_that_know_the_lemma_make_gold_suspect(
    write, names, own_mistakes, lemma, expected
):
    gold = write("eng.gold", f"{lemma}|{lemma}z|N;GEN", "dog|dogs|N;PL")
    train = write("eng.train", "cat|cats|N;PL", "dog|dog's|N;GEN")
    systems = {
        name: write(name, f"{lemma}'s", "dog" + "gdo"[at] * own_mistakes)
        for at, name in enumerate(names.split())
    }
    assert set(evaluate(gold, systems, train=train).errors.query("lemma == @lemma")["error_kind"]) == {
        expected
    }
