"""Measure marker extraction against people's work, and time it.

    python eval/markers.py greek|prince|table5|speed [DATA] [--eflomal PROGRAM] [--morfessor] [--dev]

DATA, or REINFLECT_DATA, is a folder with `bibles/`, as docs/markers.md describes.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reinflect.adpositions.markers.english import ground_of
from reinflect.adpositions.markers.evaluation import score_cells, score_table
from reinflect.adpositions.markers.extraction import Settings, extract, extract_from, format_bitext
from reinflect.adpositions.markers.seeds import Seed, automatic_seed, derive_seeds
from reinflect.adpositions.markers.stems import skeleton
from reinflect.adpositions.markers.texts import VerseText, clean_reference, read_verses, split_verse
from reinflect.adpositions.markers.tokens import NO_GROUND, ZERO
from reinflect.files import read_text
from reinflect.processes import cores
from reinflect.report.tables import Table, print_table

# Table 5 of the paper, in the script and the spelling of each translation here.
TABLE_5 = {
    "deu": ("in", "aus", "auf"),
    "fin": ("-an", "-sta", "-ssa"),
    "ind": ("di", "dari", "ke"),
    "som": ("ku", "ka", "soo"),
    "eus": ("-an", "-tic", "-ra"),
    "mal": ("-ിൽ", "-ക്കു", "നിന്നു"),
    "nld": ("in", "uit", "op"),
    "pes": ("از", "به", "در"),
    "spa": ("en", "de", "a"),
    "vie": ("từ", "trên", "ở"),
}
DEVELOPMENT_LANGUAGES = ("deu", "fin", "ind", "som")
DEVELOPMENT_BOOKS = ("MAT", "MRK")
# Strong's numbers of the words that govern a noun although Robinson tags them as adverbs or conjunctions.
IMPROPER_PREPOSITIONS = {"G891", "G1715", "G1799", "G1854", "G1883", "G2081", "G2193", "G3360"}


def rows_of(path: Path) -> list[dict[str, str]]:
    header, *rows = (line.split("\t") for line in read_text(path).splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def run_systems(
    english: VerseText, target: VerseText, seeds: Sequence[Seed], options: argparse.Namespace
) -> dict[str, list[str]]:
    """Each system's marker cell for every seed."""
    systems = {
        "RUIMTE, VORM": Settings(),
        "RUIMTE, VORM, no merging": Settings(merge=False),
        "RUIMTE, no segmentation": Settings(segmentation="none"),
        **({"RUIMTE, Morfessor": Settings(segmentation="morfessor")} if options.morfessor else {}),
        "Conceptualizer": Settings("conceptualizer"),
        "Conceptualizer, bare": Settings("conceptualizer-bare"),
        "most frequent marker": Settings("frequent"),
    }
    with tempfile.TemporaryDirectory() as folder:
        if options.eflomal:
            bitext, links = Path(folder, "bitext"), Path(folder, "links")
            bitext.write_text(format_bitext(english, target, seeds, Settings()), "utf-8")
            subprocess.run([options.eflomal, "-i", bitext, "-f", links], check=True)
            systems["eflomal, VORM"] = Settings(alignments=links)
        return {
            name: extract_from(english, target, seeds, settings).tokens["markers"].tolist()
            for name, settings in systems.items()
        }


def print_scores(title: str, gold: dict[int, str], systems: dict[str, list[str]]) -> None:
    scores = {
        name: score_cells([*gold.values()], [cells[i] for i in gold]) for name, cells in systems.items()
    }
    print_table(score_table(title, "system", scores))


def greek_gold(bibles: Path, english: VerseText, seeds: Sequence[Seed]) -> dict[int, str]:
    """The Greek prepositions linked to each seed's preposition, by Strong's number; without any, a zero."""
    linked = defaultdict(list)
    for row in rows_of(bibles / "gold/kjv-greek.links.tsv.xz"):
        words = zip(row["strong"].split(), row["morph"].split(), strict=False)
        markers = [strong for strong, tag in words if tag == "PREP" or strong in IMPROPER_PREPOSITIONS]
        linked[row["ref"]] += [(word, markers) for word in split_verse(row["english"]).words]
    gold = {}
    for index, seed in enumerate(seeds):
        words = linked[seed.ref]
        if tuple(word for word, _ in words) == english.verses[seed.ref].words:
            length = 2 if seed.preposition in ("out", "off") else 1  # with its `of`
            phrase = words[seed.position - 1 : seed.position - 1 + length]
            gold[index] = " ".join(sorted({marker for _, markers in phrase for marker in markers})) or ZERO
    return gold


def greek(bibles: Path, options: argparse.Namespace) -> None:
    english = read_verses(bibles / "eng-kjv.tsv.xz")
    seeds = derive_seeds(english)
    gold = greek_gold(bibles, english, seeds)
    systems = run_systems(english, read_verses(bibles / "grc-tr.tsv.xz"), seeds, options)
    tuned = {index: cell for index, cell in gold.items() if seeds[index].ref[:3] in DEVELOPMENT_BOOKS}
    print_scores("King James to Greek: Matthew and Mark (development)", tuned, systems)
    if not options.dev:
        rest = {index: cell for index, cell in gold.items() if index not in tuned}
        print_scores("King James to Greek: the other books (test)", rest, systems)


def prince(bibles: Path, options: argparse.Namespace) -> None:
    pairs = {
        clean_reference(row["sentence"]): row for row in rows_of(bibles / "gold/prince-en-zh.text.tsv.xz")
    }
    english, chinese = (
        VerseText(
            side, side, {ref: verse for ref, row in pairs.items() if (verse := split_verse(row[side])).words}
        )
        for side in ("english", "chinese")
    )
    labelled, seeds, gold = rows_of(bibles / "gold/prince-en-zh.seeds.tsv.xz"), [], {}
    for row in labelled:
        reference = clean_reference(row["sentence"])
        before = pairs[reference]["english"].split()[: int(row["en_position"]) - 1]
        verse, at = english.verses[reference], len(split_verse(" ".join(before)).words)
        if (ground := ground_of(verse, at)) is not None:
            seed = automatic_seed(reference, verse, at, ground)
            role = row["scene"].lower().removeprefix("p.")
            gold[len(seeds)] = " ".join(dict.fromkeys(row["zh_markers"].split())) or ZERO
            seeds.append(replace(seed, dynamicity="static" if role == "locus" else role))
    systems = run_systems(english, chinese, seeds, options)
    print(f"{len(seeds)} of the {len(labelled)} labelled adpositions have a noun after them.")
    print(f"RUIMTE finds no translation for {systems['RUIMTE, VORM'].count(NO_GROUND)} of those nouns.")
    print_scores("The Little Prince: no link counts as a zero", gold, systems)
    print_scores(
        "The Little Prince: linked seeds only", {i: c for i, c in gold.items() if c != ZERO}, systems
    )


def is_form_of(wanted: str, form: str) -> bool:
    """Whether a form is the wanted marker, perhaps as a suffix after linking letters, as -etic is -tic."""
    if form.startswith("-") and (wanted.startswith("-") or not wanted.isascii()):
        return skeleton(form).endswith(skeleton(wanted))
    return skeleton(form) == skeleton(wanted)


def table5(bibles: Path, options: argparse.Namespace) -> None:
    codes = DEVELOPMENT_LANGUAGES if options.dev else tuple(TABLE_5)
    paths = [next(bibles.rglob(f"{code}-*.tsv.xz")) for code in codes]
    rows = []
    for code, result in zip(codes, extract(bibles / "eng-web.tsv.xz", paths, jobs=options.jobs), strict=True):
        top = result.markers.head(5)
        labels, forms = {skeleton(label) for label in top["marker"]}, top["allomorphs"].explode()
        exact = sum(skeleton(wanted) in labels for wanted in TABLE_5[code])
        missed = [wanted for wanted in TABLE_5[code] if not any(is_form_of(wanted, form) for form in forms)]
        part = "dev" if code in DEVELOPMENT_LANGUAGES else "test"
        rows.append((code, part, exact, 3 - len(missed), " ".join(top["marker"]), " ".join(missed)))
    rows.append(("all", "", sum(row[2] for row in rows), sum(row[3] for row in rows), "", ""))
    columns = ("language", "part", "by label", "by any form", "our top five", "missed")
    print_table(Table("Table 5's three commonest markers among our top five", columns, rows))


def speed(bibles: Path, options: argparse.Namespace) -> None:
    runs = {
        "Finnish": [bibles / "fin-1938.tsv.xz"],
        "Malayalam": [bibles / "mal-1910.tsv.xz"],
        "every translation in the folder": [bibles],
    }
    rows = []
    for name, targets in runs.items():
        command = [sys.executable, "-m", "reinflect", "-q", "markers", "extract", bibles / "eng-web.tsv.xz"]
        started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([*command, *targets, "--json"], check=True, stdout=subprocess.DEVNULL)
        rows.append(
            (
                name,
                time.perf_counter() - started,
                sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used,
            )
        )
    print_table(
        Table("reinflect markers extract, with VORM", ("input", "seconds", "CPU seconds"), rows, decimals=1)
    )


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (greek, prince, table5, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("data", nargs="?", default=os.environ.get("REINFLECT_DATA"))
    parser.add_argument("--eflomal", metavar="PROGRAM", help="the path of eflomal-align, to measure it too")
    parser.add_argument("--morfessor", action="store_true", help="also segment with Morfessor, which is slow")
    parser.add_argument("--dev", action="store_true", help="leave out the test books and languages")
    parser.add_argument("--jobs", type=int, default=cores())
    options = parser.parse_args()
    if options.data is None:
        parser.error("name the data folder, or set REINFLECT_DATA")
    benchmarks[options.benchmark](Path(options.data, "bibles"), options)


if __name__ == "__main__":
    main()
