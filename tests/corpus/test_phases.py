import pytest

from reinflect.corpus.tasks.layouts import Dataset
from reinflect.corpus.tasks.phases import given_phases, place_languages, read_phases
from reinflect.errors import ReinflectError


def test_the_2021_assignment_has_three_generalization_languages_all_with_relatives():
    placements = given_phases("2021")
    held_back = {code: at.related for code, at in placements.items() if at.phase == "generalization"}
    assert len(placements) == 38
    assert held_back == {"tur": True, "sjo": True, "vro": True}


def test_the_2021_phases_apply_only_to_the_2021_test_sets():
    task = [Dataset("vro", "vro")]
    assert place_languages(task, {"vro": 230}, None)["vro"].phase == "generalization"
    assert place_languages(task, {"vro": 500}, None)["vro"].phase is None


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
