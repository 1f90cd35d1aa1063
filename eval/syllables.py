"""What taking syllables apart is worth on dev: Amharic of 2021, and Japanese of 2023.

python eval/syllables.py DATA
"""

import sys
from pathlib import Path

import reinflect

# The names of the train and dev files, the setting, and how many training rows are drawn.
TRIALS = [
    ("amh.train", "amh.dev", "split_syllables", 700),
    ("jap.trn", "jap.dev", "split_kana", 100),
    ("jap.trn", "jap.dev", "split_kana", 700),
]
DEV_ROWS = 1000


def drawn(name, rows):
    return reinflect.read(min(Path(sys.argv[1]).glob(f"*202[13]*/**/{name}"))).sample(rows, random_state=0)


for train, dev, setting, rows in TRIALS:
    for splits in (False, True):
        model = reinflect.train(drawn(train, rows), drawn(dev, DEV_ROWS), settings={setting: splits})
        print(f"{train}, {rows} rows, {setting}={splits}: {model.training['dev_accuracy']:.1f}", flush=True)
