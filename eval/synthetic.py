"""Seeded synthetic inputs of any size, for benchmarks. The words are random; only their shape is real.

    python eval/synthetic.py OUT --rows 14000000            a raw UniMorph file
    python eval/synthetic.py OUT --rows 100000 --systems 6  a task, with predictions

Other scripts in this folder import `Shape`, `SHAPES`, `write_raw` and `write_task`.
"""

import argparse
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus.tables.writer import COVERED, encode_rows, write_triples

CZECH = "aábcčdďeéěfghiíjklmnňoóprřsštťuúůvyýzž"
_DIMENSIONS = (
    "N ADJ V",
    "ANIM INAN",
    "IPFV PFV PRF PROG",
    "NOM ACC DAT GEN INS VOC ESS",
    "MASC FEM NEUT",
    "IND SBJV IMP COND",
    "SG DU PL",
    "1 2 3",
)
_BLOCK_ROWS = 500_000


@dataclass(frozen=True)
class Shape:
    """By default like raw Czech, which is among UniMorph's largest files."""

    bundles: int = 200
    cells: int = 40  # of a lemma's paradigm
    lemma_length: int = 9
    letters: str = CZECH
    duplicates: float = 0.02  # share of rows that repeat another
    variants: float = 0.02  # share of rows that give a second form for a key


SHAPES = {
    "usual": Shape(),
    "long-words": Shape(lemma_length=200),
    "many-bundles": Shape(bundles=10_000, cells=200),
    "many-characters": Shape(letters="".join(map(chr, range(0x4E00, 0x4E00 + 5_000))), lemma_length=4),
    "many-lemmas": Shape(cells=1),
    "many-duplicates": Shape(duplicates=0.5, variants=0.2),
    "combining-marks": Shape(letters="aeiouptkmns\u0301\u0323"),
}


def _words(count: int, length: int, letters: str, random: np.random.Generator) -> pa.Array:
    codes = np.array([ord(letter) for letter in letters], np.uint32)[
        random.integers(len(letters), size=(count, length))
    ]
    return pa.array(codes.view(f"U{length}").ravel().tolist(), pa.large_string())


def _joined(stems: pa.Array, endings: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(stems, endings, pa.scalar("", pa.large_string()))


def blocks(rows: int, shape: Shape, seed: int = 0) -> Iterator[pd.DataFrame]:
    """Paradigms, some rows at a time. Each form is its lemma with its bundle's suffix."""
    random = np.random.default_rng(seed)
    every = [";".join(features) for features in itertools.product(*map(str.split, _DIMENSIONS))]
    bundles = pa.array(random.choice(every, shape.bundles, replace=False).tolist(), pa.large_string())
    suffixes = _words(2 * shape.bundles, 3, shape.letters, random)
    for start in range(0, rows, _BLOCK_ROWS):
        size = min(_BLOCK_ROWS, rows - start)
        lemmas = _words(size // shape.cells + 1, shape.lemma_length, shape.letters, random)
        chance = random.random(size)
        slot = np.cumsum(chance >= shape.duplicates + shape.variants).clip(max=size - 1)
        lemma = slot // shape.cells
        bundle = (
            random.integers(shape.bundles, size=len(lemmas))[lemma] + slot % shape.cells
        ) % shape.bundles
        forms = _joined(lemmas.take(lemma), suffixes.take(bundle + shape.bundles * (chance < shape.variants)))
        columns = {"lemma": lemmas.take(lemma), "form": forms, "tags": bundles.take(bundle)}
        yield pd.DataFrame({name: pd.array(cells, dtype="str") for name, cells in columns.items()})


def write_raw(path: Path, rows: int, shape: Shape = SHAPES["usual"], seed: int = 0) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stream:
        for block in blocks(rows, shape, seed):
            stream.writelines(encode_rows(block))
    return path


def write_task(
    folder: Path,
    rows: int,
    shape: Shape = SHAPES["usual"],
    *,
    languages: int = 1,
    systems: int = 0,
    seed: int = 0,
) -> list[Path]:
    """Write `rows` rows a language, split 70-10-20, to `folder/task`. Gives a folder of predictions a system.

    Each system gets about a tenth of the forms wrong, by dropping or doubling a letter.
    """
    outputs = [folder / "systems" / f"system{number}" for number in range(1, systems + 1)]
    for language in range(languages):
        random, code = np.random.default_rng([seed, language]), f"x{language:02d}"
        table = pd.concat(blocks(rows, replace(shape, duplicates=0, variants=0), seed + language))
        table = table.drop_duplicates(["lemma", "tags"]).sample(frac=1, random_state=random)
        first, second = round(0.7 * len(table)), round(0.8 * len(table))
        test = table[second:]
        for name, part in {"train": table[:first], "dev": table[first:second], "test": test}.items():
            write_triples(part, folder / "task" / f"{code}.{name}")
        write_triples(test, folder / "task" / f"{code}.test.covered", COVERED)
        for output in outputs:
            chance, gold = random.random(len(test)), test["form"]
            forms = gold.mask(chance < 0.05, gold.str[:-1]).mask(chance > 0.95, gold.str[:1] + gold)
            write_triples(test.assign(form=forms), output / f"{code}.tsv")
    return outputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--shape", choices=SHAPES, default="usual")
    parser.add_argument("--languages", type=int, default=1)
    parser.add_argument("--systems", type=int)
    given = parser.parse_args()
    if given.out.exists():
        parser.error(f"{given.out} exists already")
    if given.systems is None:
        write_raw(given.out, given.rows, SHAPES[given.shape])
    else:
        write_task(
            given.out, given.rows, SHAPES[given.shape], languages=given.languages, systems=given.systems
        )


if __name__ == "__main__":
    main()
