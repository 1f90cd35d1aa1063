from collections import Counter

import pytest

from reinflect.corpus.tasks.layouts import Dataset
from reinflect.corpus.tasks.phases import given_phases, place_languages, read_phases
from reinflect.errors import ReinflectError
from reinflect.scoring.evaluation import evaluate


def test_the_2021_assignment_has_three_generalization_languages_all_with_relatives():
    placements = given_phases("2021")
    held_back = {code: at.related for code, at in placements.items() if at.phase == "generalization"}
    assert len(placements) == 38
    assert held_back == {"tur": True, "sjo": True, "vro": True}


@pytest.mark.parametrize(
    ("name", "development", "generalization"),
    [
        ("2017", 40, 12),
        ("2017-paradigms", 40, 12),
        ("2018", 93, 10),
        ("2020", 45, 45),
        ("2022", 30, 3),
        ("2023", 19, 8),
    ],
)
def test_each_task_has_its_phases_with_names_and_families(name, development, generalization):
    placements = given_phases(name).values()
    assert Counter(at.phase for at in placements) == {
        "development": development,
        "generalization": generalization,
    }
    assert all(at.name and at.family for at in placements)


def test_in_2019_a_pair_was_held_back_and_not_its_language(write, tmp_path):
    phases = Counter(at.phase for name, at in given_phases("2019").items() if "--" in name)
    assert phases == {"development": 88, "generalization": 12}
    for source, forms in {"turkish": ("as", "bs"), "persian": ("as", "b")}.items():
        for name in (f"{source}-train-high", "azeri-train-low", "azeri-dev", "azeri-test"):
            write(f"task1/{source}--azeri/{name}", "a|as|N;PL", "b|bs|N;PL")
        write(f"mine/{source}--azeri.txt", *forms)
    gaps = evaluate(tmp_path / "task1", tmp_path / "mine").gaps
    assert gaps.iloc[0][["first", "second", "gap"]].tolist() == ["development", "generalization", 50]


def test_a_tasks_phases_apply_only_to_its_own_files(write):
    def phase(gold):
        return place_languages([Dataset("tur", "tur", gold=write(gold, "a|b|N;PL"))], ["tur"], None)[
            "tur"
        ].phase

    assert phase("ground-truth/tur.test") == "generalization"
    assert phase("development_languages/tur.gold") == "development"
    assert phase("mine/tur.test") is None


@pytest.mark.parametrize(
    "lines",
    [
        ("fin|development|Uralic", "est|generalization|Uralic", "eus|surprise|Basque"),
        (
            "Our task",
            "Family,Language,Phase",
            "Uralic,fin,Dev",
            "uralic,est,generalisation",
            "Basque,eus,surprise",
        ),
    ],
)
def test_a_users_file_tells_related_from_unrelated(write, lines):
    found = read_phases(write("phases.txt", *lines))
    assert {code: (at.family, at.related) for code, at in found.items()} == {
        "fin": ("Uralic", None),
        "est": ("Uralic", True),
        "eus": ("Basque", False),
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("est|later|Uralic", "'later' is no phase"),
        ("est", "expected a language"),
        ("fin|surprise|Uralic", "fin is listed twice"),
    ],
)
def test_a_bad_row_is_named(write, line, message):
    with pytest.raises(ReinflectError, match=f"phases.tsv:2: {message}"):
        read_phases(write("phases.tsv", "fin|development|Uralic", line))
