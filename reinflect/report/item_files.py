"""items.tsv and errors.tsv."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus.tables.writer import encode_rows
from reinflect.corpus.words import column, raw_bytes
from reinflect.scoring.judging import Judged
from reinflect.scoring.results import Evaluation

_QUESTION = ("system", "language", "lemma", "tags", "gold")
_ANSWER = ("prediction", "correct", "error_class", "error_kind")


def write_errors(evaluation: Evaluation, path: Path) -> None:
    with path.open("wb") as stream:
        for number, judged in enumerate(evaluation.judged):
            rows = judged.error_rows()
            if number == 0:
                stream.write(("\t".join(rows.columns) + "\n").encode())
            stream.writelines(encode_rows(rows, list(rows.columns)))


def write_items(evaluation: Evaluation, path: Path) -> None:
    with path.open("wb") as stream:
        stream.write(("\t".join(_QUESTION + _ANSWER) + "\n").encode())
        for judged in evaluation.judged:
            stream.writelines(_item_lines(judged))


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())


def _fields(*columns: pa.Array | pa.Scalar) -> pa.Array:
    return pc.binary_join_element_wise(*columns, _text("\t"), null_handling="replace")


def _item_lines(judged: Judged) -> Iterator[memoryview]:
    """Most systems give most items the gold form, so that line is put together once for all of them."""
    lemma, tags, gold = (column(judged.items, name) for name in ("lemma", "tags", "gold"))
    questions, differing = _fields(_text(judged.name), lemma, tags, gold), judged.differing
    items, systems = differing["item"].to_numpy(), differing["system"].to_numpy()
    answers = differing.assign(correct=np.where(differing["correct"], "1", "0"))
    others = _fields(questions.take(items), *(column(answers, name) for name in _ANSWER))
    lines = pa.concat_arrays([_fields(questions, gold, _text("1\t\t")), others])
    for system, name in enumerate(judged.systems):
        own = np.flatnonzero(systems == system)
        chosen = np.arange(len(questions))
        chosen[items[own]] = len(questions) + own
        whole = pa.LargeListArray.from_arrays([0, len(chosen)], lines.take(chosen))
        yield memoryview(f"{name}\t".encode())
        yield raw_bytes(pc.binary_join(whole, _text(f"\n{name}\t")))
        yield memoryview(b"\n")
