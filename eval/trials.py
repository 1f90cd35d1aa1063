"""exemplar's accuracy and time on small data sets, with any settings: the trials behind its sizing.

python eval/trials.py DATA 100                      the defaults, on dev
python eval/trials.py DATA 100 splicing_share=0     what one choice is worth
python eval/trials.py DATA 1000 --test --system exemplar-scratch effort=quick

DATA holds the tasks of 2018 (for 100 and 1000), 2021 or 2022. Settings are chosen on dev only.
"""

import argparse
import statistics
import time
from pathlib import Path

import reinflect
from reinflect.cli.settings import given_settings

OF_2018 = (
    "adyghe arabic basque finnish german greek hebrew hindi irish latin navajo northern-sami russian "
    "spanish swahili turkish"
)
LINE = "{:15}{:6.2f}{:6.0f} s{:6.0f} s of CPU"
# The languages, and the names of their train, dev and test files. None of them is in the prior.
SETS = {
    "100": (OF_2018, "{}-train-low", "{}-dev", "{}-test"),
    "1000": (OF_2018, "{}-train-medium", "{}-dev", "{}-test"),
    "2022": ("ang bra got itl mag tur", "{}_small.train", "*2022*/**/{}.dev", "{}.gold"),
    "2021": (
        "ail ame bra ckt evn gup itl kod lud mag see sjo syc vro",
        "*2021*/**/{}.train",
        "*2021*/**/{}.dev",
        "ground-truth/{}.test",
    ),
}


def splits(data, name, language):
    return [min(data.rglob(pattern.format(language))) for pattern in SETS[name][1:]]


def trial(options, language):
    """Accuracy, and the seconds of wall and processor time that training took."""
    train, dev, test = splits(options.data, options.set, language)
    wall, processor = time.perf_counter(), time.process_time()
    model = reinflect.train(train, dev, system=options.system, settings=given_settings(options.settings))
    times = time.perf_counter() - wall, time.process_time() - processor
    if options.keep:
        model.save(options.keep / language, force=True)
    if not options.test:
        return model.training["dev_accuracy"], *times
    gold = reinflect.read(test)
    return 100 * (model.predict(gold)["form"] == gold["form"]).mean(), *times


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("settings", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--system", default="exemplar")
    parser.add_argument("--lang", nargs="+")
    parser.add_argument("--test", action="store_true", help="score on test, for a result")
    parser.add_argument("--keep", type=Path, help="a folder for the models")
    options = parser.parse_intermixed_args()
    results = []
    for language in options.lang or SETS[options.set][0].split():
        results.append(trial(options, language))
        print(LINE.format(language, *results[-1]), flush=True)
    print(LINE.format("mean", *map(statistics.mean, zip(*results, strict=True))))


if __name__ == "__main__":
    main()
