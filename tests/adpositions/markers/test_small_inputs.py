"""Texts too small or too odd for the statistics must still give a result or a message."""

from contextlib import suppress

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from reinflect.adpositions.markers.extraction import METHODS, Settings, extract_from
from reinflect.adpositions.markers.mapping import map_markers
from reinflect.adpositions.markers.seeds import SEED_TYPES, derive_seeds
from reinflect.adpositions.markers.texts import VerseText, split_verse
from reinflect.errors import ReinflectError

english = st.sampled_from(
    ["in the house", "from the boat to the house", "the house", "In Tarn, out of a boat"]
)
target = st.lists(
    st.sampled_from(["ev", "evde", "evden", "a", "di", "书", "1", "x-y,"]), min_size=1, max_size=4
)


def text(verses):
    return VerseText("text", "text", {str(number): split_verse(verse) for number, verse in enumerate(verses)})


@settings(max_examples=60)
@given(
    st.lists(st.tuples(english, target), max_size=5),
    st.integers(1, 25),
    st.sampled_from([*METHODS[:1] * 3, *METHODS]),
    st.sampled_from(list(SEED_TYPES)),
)
def test_every_seed_gets_a_row_and_the_counts_agree(pairs, times, method, seed_type):
    pairs = [("on the table", ["masada"]), *pairs] * times
    source = text(verse for verse, _ in pairs)
    seeds = derive_seeds(source)
    options = Settings(method, seed_type=seed_type)
    result = extract_from(source, text(" ".join(words) for _, words in pairs), seeds, options)
    cells = [cell.split() for cell in result.tokens["markers"]]
    assert len(cells) == len(seeds)
    for marker, count in zip(result.markers["marker"], result.markers["count"], strict=True):
        assert count == sum(marker in cell for cell in cells)


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.sampled_from(["a", "b c", "∅", "noTEGN"])] * 2), min_size=1, max_size=6))
def test_a_tiny_table_is_mapped_to_finite_points_or_refused(rows):
    table = pd.DataFrame(
        [
            (language, number, 1, "goal", cell)
            for number, row in enumerate(rows)
            for language, cell in enumerate(row)
        ],
        columns=["language", "ref", "position", "dynamicity", "markers"],
    )
    with suppress(ReinflectError):
        assert map_markers([table]).seeds[["pc1", "pc2", "zero_percent"]].abs().lt(1000).all(axis=None)
