"""A workbook of Czech adjectives with gaps, and the words of some gaps, for benchmark.py.

python eval/czech_workbook.py DATA LEXEMES FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import reinflect

CELLS, GAP_SHARE, WORDS = 20, 0.3, 500

data, lexemes, folder = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
files = (min(data.rglob(name)) for name in ("ces.train", "ces.dev", "ground-truth/ces.test"))
rows = pd.concat(map(reinflect.read, files))
adjectives = rows[rows["tags"].str.startswith("ADJ")]
cells = adjectives["tags"].value_counts().index[:CELLS]
table = (
    adjectives.pivot_table("form", "lemma", "tags", "first")[cells].dropna().sample(lexemes, random_state=0)
)
gaps = np.random.default_rng(0).random(table.shape) < GAP_SHARE
table.mask(gaps).to_excel(folder / "t.xlsx")
words = np.random.default_rng(0).permutation(table.to_numpy()[gaps])[:WORDS]
(folder / "words.txt").write_text("\n".join(words), "utf-8")
