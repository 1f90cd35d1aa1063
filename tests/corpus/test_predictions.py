"""The output formats of other toolkits."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.corpus.predictions.reader import forms_in, read_output
from reinflect.corpus.tables.reader import read
from reinflect.errors import ReinflectError

GOLD = ("walk|walked|V;PST", "give up|gave up|V;PST", "cat|cats|N;PL")
FORMS = ["walked", "gived up", "cats"]
FAIRSEQ = (
    *("S-2|c a t [N] [PL]", "T-2|d o g s", "H-2|-0.1|c a t s", "D-2|-0.1|c a t s", "P-2|-0.1 -0.2"),
    *("H-2|-2.5|c a t", "S-0|w a l k [V] [PST]", "H-0|-0.3|w a l k e d"),
    *("S-1|g i v e <space> u p [V] [PST]", "H-1|-1e-05|g i v e d <space> u p"),
    "Generate test with beam=2: BLEU4 = 32.21, 51.1/40.9/30.0/17.1 (BP=1.000, ratio=1.440)",
)
FORMATS = {
    "triples": ("walk|walked|V;PST", "give up|gived up|V;PST", "cat|cats|N;PL"),
    "2023": ("walk|V;PST|walked", "give up|V;PST|gived up", "cat|N;PL|cats"),
    "csv": ("lemma,prediction,tags", "walk,walked,V;PST", "give up,gived up,V;PST", "cat,cats,N;PL"),
    "beside gold": (
        "lemma|form|tags|guess",
        *(f"{row}|{form}" for row, form in zip(GOLD, FORMS, strict=True)),
    ),
    "beside gold, without keys": ("target|hypothesis", "walked|walked", "gave up|gived up", "cats|cats"),
    "json lines": (
        '{"lemma": "walk", "tags": "V;PST", "gold": "walked", "prediction": "walked"}',
        '{"lemma": "give up", "tags": ["V", "PST"], "gold": "gave up", "prediction": ["gived up", "x"]}',
        '{"lemma": "cat", "tags": "N;PL", "gold": "cats", "prediction": "cats"}',
    ),
    "json lines without keys": [f'{{"id": {at}, "output": "{form}"}}' for at, form in enumerate(FORMS)],
    "json list": ("[", '"walked", "gived up", "cats"', "]"),
    "csv without keys": ("id,prediction", *(f"{at},{form}" for at, form in enumerate(FORMS))),
    "quoted forms": [f'"{form}"' for form in FORMS],
    "forms": FORMS,
    "forms with a title": ("prediction", *FORMS, "", ""),
    "spelled forms": ("w a l k e d", "g i v e d _ u p", "c a t s"),
    "beam": ("walked|-0.2|walkt|-3.1", "gived up|-1.5e-05|gave up|-2.0", "cats|-0.1|cat|-inf"),
    "transducer": (
        "prediction|target|loss|dist",
        *("w a l k e d|w a l k e d|0.1|0", "g i v e d   u p|g a v e   u p|2.3|2", "c a t s|c a t s|0.1|0"),
    ),
    "fairseq": FAIRSEQ,
    "fairseq after a long log": (
        "2024-01-01 INFO fairseq_cli.generate " + "{'a': 1, 'b': 2}, " * 1200,
        *FAIRSEQ,
    ),
}


@pytest.fixture
def forms(write):
    def run(source, gold=GOLD):
        path = source if hasattr(source, "exists") else write("out.txt", *source)
        return read_output(path, read(write("eng.gold", *gold)), "out.txt").best["form"].tolist()

    return run


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_forms(forms, name):
    assert forms(FORMATS[name]) == FORMS


@pytest.mark.parametrize("name", FORMATS)
def test_windows_line_ends_a_byte_order_mark_and_compression_change_nothing(forms, tmp_path, name):
    text = "\ufeff" + "\r\n".join(FORMATS[name]).replace("|", "\t")
    (tmp_path / "out.gz").write_bytes(gzip.compress(text.encode()))
    assert forms(tmp_path / "out.gz") == FORMS


@pytest.mark.parametrize("name", ["forms", "beam", "transducer"])
def test_another_row_count_is_an_error_with_both_counts(forms, name):
    with pytest.raises(ReinflectError, match="has 2 forms, and gold has 3 rows"):
        forms(FORMATS[name][:-1])


@pytest.mark.parametrize("lines", [["", "x", "y"], ["x", "", "y"], ["x", "y", ""]])
def test_a_blank_line_among_bare_forms_is_an_empty_prediction(forms, lines):
    assert forms(lines) == lines


def test_bare_forms_are_text(forms):
    assert forms(['"a', "nan", "#1"]) == ['"a', "nan", "#1"]


def test_an_underscore_of_the_language_is_not_a_space(forms):
    assert forms(["S-0|a _ b N", "H-0|-0.1|a _ b s"], gold=["a_b|a_bs|N;PL"]) == ["a_bs"]


def test_an_id_that_fairseq_skipped_has_no_row(forms):
    assert forms(FAIRSEQ[:8]) == ["walked", "cats"]


def test_fairseq_output_for_another_file_is_refused(forms):
    with pytest.raises(ReinflectError, match=r"out.txt:1: has the id 2, and gold has 2 rows"):
        forms(FAIRSEQ, gold=GOLD[:2])
    with pytest.raises(ReinflectError, match="only 0 of its 3 sources"):
        forms(FAIRSEQ, gold=(*GOLD[1:], GOLD[0]))


def test_triples_with_spaces_for_tabs_are_not_taken_for_forms(forms):
    with pytest.raises(ReinflectError, match="Separate them with tabs"):
        forms([line.replace("|", " ") for line in GOLD])


def test_a_program_s_answers_come_back_in_the_order_asked(write):
    asked = read(write("eng.gold", *GOLD))
    assert forms_in(write("out", "cat|cats|PL;N", "walk|walked|V;PST"), asked) == ["walked", "", "cats"]


def test_a_table_without_tags_must_follow_gold(forms):
    with pytest.raises(ReinflectError, match='column "lemma" does not follow gold'):
        forms(["lemma|prediction", "cat|cats", "walk|walked", "give up|gave up"])


def test_broken_json_is_refused_with_its_line(forms):
    with pytest.raises(ReinflectError, match=r"out.txt:2: is not valid JSON"):
        forms([FORMATS["json lines"][0], '{"lemma": '])


@pytest.mark.parametrize(
    "row", ['"id": 1, "reply": "x"', '"lemma": "a", "tags": "N;PL", "beams": [{"x": 1}]']
)
def test_json_without_a_form_is_told_which_key_to_use(forms, row):
    with pytest.raises(ReinflectError, match=r"has the keys .* under the key prediction"):
        forms([f"{{{row}}}"] * len(GOLD))


PIECES = [
    "\t",
    "\n",
    "\r",
    " ",
    "a",
    ",",
    '"',
    "N;PL",
    "-0.5",
    "H-0\t",
    "S-1\t",
    "prediction\ttarget",
    "\ufeff",
    "\0",
    '{"prediction": ',
    '"a"}',
    "[1]}",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_any_file_gives_a_table_or_a_clear_error(tmp_path_factory, pieces):
    folder = tmp_path_factory.getbasetemp()
    (folder / "fuzz.gold").write_text("a\tas\tN;PL\nb\tbs\tN;PL\n")
    (folder / "fuzz").write_bytes("".join(pieces).encode())
    try:
        table = read_output(folder / "fuzz", read(folder / "fuzz.gold"), "fuzz").rows
    except ReinflectError as error:
        assert str(error).startswith("fuzz:")
    else:
        assert list(table.columns)[:4] == ["lemma", "form", "tags", "line"]


def test_real_output_of_three_toolkits(real_data):
    peers = real_data / "peers"
    gold = read(peers / "yoyodyne-gold.tsv")

    def read_forms(name, gold):
        return read_output(peers / name, gold, name).best["form"].tolist()

    assert read_forms("yoyodyne-greedy.txt", gold) == (peers / "yoyodyne-greedy.txt").read_text().splitlines()
    assert read_forms("yoyodyne-beam.txt", gold)[:3] == gold["form"][:3].tolist()
    assert read_forms("fairseq-generate.out", gold)[2] == gold["form"][2]
    voro = read(real_data / "sigmorphon2021/part1/ground-truth/vro.test")
    assert read_forms("neural-transducer-vro.decode.test.tsv", voro)[2] == "jjjjjjjl"
