"""Any input gives a result or a clear error. `eval/fuzz_corpus.py` runs these for longer, unseeded."""

import itertools
import tempfile
import unicodedata
from contextlib import suppress
from pathlib import Path

import pandas as pd
from hypothesis import example, given
from hypothesis import strategies as st

from reinflect.corpus import tags
from reinflect.corpus.checks.checking import check
from reinflect.corpus.preparation.export import export
from reinflect.corpus.preparation.prepare import prepare
from reinflect.corpus.retagging import canonicalize
from reinflect.corpus.tables.reader import Reading, read
from reinflect.corpus.tables.writer import format_triples
from reinflect.errors import ReinflectError

FEATURES = [
    "N",
    "V",
    "V.PTCP",
    "SG",
    "PL",
    "1",
    "2",
    "INCL",
    "PSS(1,SG)",
    "IN+ESS",
    "non{PST}",
    "LGSPEC2",
    "ZZ",
]
PIECES = [*FEATURES, *';;;,(){}+/ "', "non{", "pl", "ß", "ŉ", "\u200e", "\u0301"]
CELLS = [
    "cat",
    "é",
    "e\u0301",
    "N;PL",
    "V;PST",
    "lemma",
    "form",
    "tags",
    "--",
    "1",
    "N:V",
    "\ufeff",
    "\u00a0",
]

bundles = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join)
cells = st.sampled_from([*CELLS, "", " ", '"', "\r"]) | bundles
tables = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(errors="replace"),
    st.lists(
        st.lists(cells, max_size=5) | st.tuples(cells, cells, st.sampled_from(["N;PL", "V;PST"])), max_size=8
    ),
    st.sampled_from("\t\t\t,;|"),
)
words = st.text(st.characters(codec="utf-8", exclude_characters="\t\n\r\0\ufeff;"), min_size=1).filter(
    str.strip
)


@given(bundles)
@example(");(")
def test_canonicalising_twice_changes_nothing(bundle):
    with suppress(ReinflectError):
        once = tags.canonical(bundle)
        assert tags.canonical(once) == once
        assert tags.bundle_key(tags.bundle_key(bundle)) == tags.bundle_key(bundle)
        assert set(tags.qualified_features(once)) == set(tags.qualified_features(tags.bundle_key(once)))


@given(st.lists(st.sampled_from(FEATURES), min_size=1, max_size=6), st.randoms())
def test_the_order_given_does_not_matter(features, random):
    one, other = ";".join(features), ";".join(random.sample(features, len(features)))
    assert tags.canonical(one) == tags.canonical(other)
    assert tags.bundle_key(one) == tags.bundle_key(other)


@given(st.lists(st.tuples(words, words), min_size=1, max_size=5))
def test_any_words_come_back_exactly(pairs):
    text = "".join(f"{lemma}\t{form}\tN;PL\n" for lemma, form in pairs)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "x").write_bytes(text.encode())
        table = read(Path(folder, "x"), Reading("lemma,form,tags"))
    assert format_triples(table) == format_triples(read(table)) == text


@given(tables | st.binary(max_size=60), st.sampled_from([None, None, "lemma,tags,form", "-,lemma,tags"]))
def test_any_file_gives_a_result_or_an_error_that_names_it(content, columns):
    with tempfile.TemporaryDirectory() as folder:
        path, reading = Path(folder, "xyz"), Reading(columns)
        path.write_bytes(content)
        for job in (
            lambda: read(path, reading),
            lambda: canonicalize(path, reading=reading),
            lambda: check(path, reading=reading).to_json(),
            lambda: prepare(path, reading=reading),
            lambda: export(path, Path(folder, "out"), reading=reading),
        ):
            try:
                job()
            except ReinflectError as error:
                assert str(path) in str(error)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "a ", "b", "c", "é", "e\u0301"]),
            st.sampled_from(["x", "x", "y", ""]),
            st.sampled_from(["N;PL", "PL;N", "N;SG", "V", "ADJ"]),
        ),
        min_size=1,
        max_size=25,
    ),
    st.sampled_from(["form", "lemma", "overlap"]),
)
def test_no_key_is_ever_in_two_parts(rows, split):
    with suppress(ReinflectError):
        language = prepare(pd.DataFrame(rows, columns=["lemma", "form", "tags"]), split=split)["data"]
        parts = [language.train, language.dev, language.test]
        keys = [
            (unicodedata.normalize("NFC", lemma.strip()), frozenset(bundle.split(";")))
            for lemma, _, bundle in itertools.chain(*(part.itertuples(index=False) for part in parts))
        ]
        assert len(set(keys)) == len(keys) == len(rows) - sum(language.dropped.values())
        assert all(map(len, parts))
