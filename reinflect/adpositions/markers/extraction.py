"""From files to markers: one language, or many in parallel."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from reinflect.adpositions.folders import Paths, as_paths, corpus_name, files_left_out, is_incidental
from reinflect.adpositions.markers import baselines
from reinflect.adpositions.markers.equivalents import Translator
from reinflect.adpositions.markers.postprocessing import (
    find_allomorphs,
    find_layers,
    relabel,
    seeds_by_marker,
)
from reinflect.adpositions.markers.ruimte import Markings, run_ruimte
from reinflect.adpositions.markers.seed_files import load_seeds
from reinflect.adpositions.markers.seeds import SEED_TYPES, Seed, group_names, seed_table
from reinflect.adpositions.markers.segments import Segmentation, read_segmentation
from reinflect.adpositions.markers.texts import Bitext, VerseText, pair, read_verses
from reinflect.adpositions.markers.tokens import NO_GROUND, NO_VERSE, ZERO
from reinflect.adpositions.markers.vorm import segment_with_vorm
from reinflect.corpus.left_out import LeftOut, announce, as_json
from reinflect.corpus.tables.grid import Source
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.processes import parallel_map
from reinflect.progress import log, progress
from reinflect.validation import OneOf, Range, check_arguments, check_constructor, unknown_name

METHODS = ("ruimte", "frequent", "conceptualizer", "conceptualizer-bare")
SEGMENTERS = ("vorm", "morfessor", "none")
# In real translations, over nine ground nouns in ten are found.
_FEW_GROUNDS = 0.5


@check_constructor
@dataclass(frozen=True)
class ExtractionOptions:
    """The defaults are the paper's best model."""

    method: Annotated[str, OneOf(METHODS)] = "ruimte"
    segmentation: PathLike = "vorm"  # one of SEGMENTERS, or a file
    seed_type: Annotated[str, OneOf(SEED_TYPES)] = "prp"
    merge: bool = True
    layer: bool = False
    alignments: PathLike | None = None  # read instead of running a method
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.segmentation not in SEGMENTERS and not os.path.lexists(self.segmentation):
            raise unknown_name("segmenter or file", str(self.segmentation), SEGMENTERS)
        if self.alignments is not None and self.method != METHODS[0]:
            raise ReinflectError("`alignments` is a method of its own; leave `method` out")

    @property
    def files(self) -> list[PathLike]:
        return [path for path in (self.segmentation, self.alignments) if path and path not in SEGMENTERS]


Settings = ExtractionOptions  # the name that the manual gives it here


@dataclass(frozen=True)
class Extraction:
    """One language's result."""

    language: str
    markers: pd.DataFrame  # marker, count, allomorphs, layer; commonest first
    tokens: pd.DataFrame  # the token table: a row a seed
    left_out: list[LeftOut]

    def count(self, cell: str) -> int:
        return int((self.tokens["markers"] == cell).sum())

    def summary(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "seeds": len(self.tokens),
            "seed_source": " and ".join(sorted(set(self.tokens["source"]))),
            "zeros": self.count(ZERO),
            "no_ground": self.count(NO_GROUND),
            "no_verse": self.count(NO_VERSE),
            "markers": self.markers.to_dict("records"),
            "left_out": as_json(self.left_out),
        }


@check_arguments
def extract(
    english: PathLike,
    targets: Paths,
    seeds: Source | None = None,
    settings: ExtractionOptions | None = None,
    jobs: Annotated[int, Range(1)] = 1,
) -> list[Extraction]:
    """The markers of each translation. A target may be a folder of them."""
    settings = settings or ExtractionOptions()
    paths = find_targets(english, targets)
    if len(paths) > 1 and settings.files:
        raise ReinflectError("belongs to one language, so give one translation with it", settings.files[0])
    text = read_verses(english, settings.encoding)
    chosen, left_out = load_seeds(text, seeds, settings.encoding)
    left_out += files_left_out(targets, [*paths, Path(english)], "translations are .tsv or .txt files")
    announce(left_out)
    extractions = []
    with progress("Extracting markers", len(paths)) as update:
        for extraction in parallel_map(partial(_extract_file, text, chosen, settings), paths, jobs):
            announce(extraction.left_out)
            _note_gaps(extraction)
            extractions.append(replace(extraction, left_out=left_out + extraction.left_out))
            update(len(extractions), extraction.language)
    return extractions


def find_targets(english: PathLike, targets: Paths) -> list[Path]:
    paths = []
    for target in as_paths(targets):
        if not target.is_dir():
            paths.append(target)
            continue
        inside = [
            path
            for path in sorted(target.iterdir())
            if {".tsv", ".txt"} & set(path.suffixes)
            and not is_incidental(path)
            and path.resolve() != Path(english).resolve()
        ]
        if not inside:
            raise ReinflectError("holds no translations, which are .tsv or .txt files", target)
        paths += inside
    names = Counter(map(corpus_name, paths))
    for path in paths:
        if not path.exists() and str(path) != "-":
            raise ReinflectError("does not exist", path)
        if names[corpus_name(path)] > 1:
            raise ReinflectError(
                "has the same name up to its first dot as another translation. Rename one", path
            )
    return paths


def _note_gaps(extraction: Extraction) -> None:
    language, missing = extraction.language, extraction.count(NO_VERSE)
    shared, lost = len(extraction.tokens) - missing, extraction.count(NO_GROUND)
    if missing:
        log.info("%s lacks the verses of %s seeds, which are marked %s", language, f"{missing:,}", NO_VERSE)
    if lost > _FEW_GROUNDS * shared:
        log.warning(
            "%s: the ground noun of %s of %s seeds has no translation that the counts can find. "
            "The text may be too short, or its verses may not line up with the English",
            *(language, f"{lost:,}", f"{shared:,}"),
        )
    elif extraction.markers.empty:
        log.warning(
            "%s: no marker is significant. The text may be too short to tell them from zeros", language
        )


def _extract_file(
    english: VerseText, seeds: Sequence[Seed], settings: ExtractionOptions, path: Path
) -> Extraction:
    return extract_from(english, read_verses(path, settings.encoding), seeds, settings)


def _segment(
    settings: ExtractionOptions, bitext: Bitext, translator: Translator | None = None
) -> tuple[Segmentation, list[LeftOut]]:
    if settings.segmentation == "none":
        return {}, []
    if settings.segmentation == "vorm":
        return segment_with_vorm(translator or Translator(bitext)), []
    if settings.segmentation == "morfessor":
        from reinflect.adpositions.markers.flatcat import segment_with_morfessor

        return segment_with_morfessor(bitext.target.vocabulary), []
    segmentation, left_out = read_segmentation(settings.segmentation, settings.encoding)
    if segmentation.keys().isdisjoint(bitext.target.vocabulary):
        raise ReinflectError(
            "segments no word of the translation. Write each word, a tab, and its morphs",
            settings.segmentation,
        )
    return segmentation, left_out


def _find(
    english: VerseText, bitext: Bitext, seeds: Sequence[Seed], settings: ExtractionOptions
) -> tuple[Markings, list[LeftOut]]:
    names = group_names(seeds, settings.seed_type)
    if settings.method.startswith("conceptualizer"):
        markings = baselines.conceptualizer(seeds, names, bitext, bare=settings.method.endswith("bare"))
        if settings.segmentation in ("vorm", "none"):
            return markings, []
        return markings, [LeftOut("`segmentation`", "Conceptualizer searches strings of letters")]
    if settings.alignments is not None:
        segmentation, left_out = _segment(settings, bitext)
        return baselines.aligned(seeds, names, bitext, segmentation, settings.alignments), left_out
    translator = Translator(bitext)
    segmentation, left_out = _segment(settings, bitext, translator)
    markings = run_ruimte(seeds, names, english, translator, segmentation)
    if settings.method == "frequent":
        markings = baselines.most_frequent(markings, seeds, bitext)
    return markings, left_out


def _unpaired(target: VerseText, bitext: Bitext) -> list[LeftOut]:
    """What of a translation is not in the bitext."""
    alone = [reference for reference in target.verses if reference not in bitext.row]
    if not alone:
        return list(target.left_out)
    what = f"{len(alone):,} verse(s) of {target.name}, such as {alone[0]}"
    return [*target.left_out, LeftOut(what, "the English has no such reference")]


def extract_from(
    english: VerseText, target: VerseText, seeds: Sequence[Seed], settings: ExtractionOptions
) -> Extraction:
    """The markers of one translation that has been read already."""
    bitext = pair(english, target)
    if not any(seed.ref in bitext.row for seed in seeds):
        raise ReinflectError("has none of the verses that the seeds are in", target.path)
    markings, left_out = _find(english, bitext, seeds, settings)
    allomorphs = {marker: [marker] for marker in seeds_by_marker(markings)}
    if settings.merge:
        allomorphs = find_allomorphs(markings, seeds, settings.seed_type, bitext.stems)
        markings = relabel(markings, {form: label for label, forms in allomorphs.items() for form in forms})
    layers = find_layers(markings)
    if settings.layer:
        markings = relabel(markings, {marker: marker for marker in layers})
    markers = pd.DataFrame(
        [
            (marker, len(some), allomorphs[marker], layers.get(marker, 0))
            for marker, some in seeds_by_marker(markings).items()
        ],
        columns=["marker", "count", "allomorphs", "layer"],
    )
    cells = [
        (markings[index].translation, " ".join(markings[index].markers) or ZERO)
        if index in markings
        else ("", NO_GROUND if seed.ref in bitext.row else NO_VERSE)
        for index, seed in enumerate(seeds)
    ]
    tokens = seed_table(seeds).join(pd.DataFrame(cells, columns=["translation", "markers"]))
    tokens.insert(0, "language", target.name)
    return Extraction(target.name, markers, tokens, _unpaired(target, bitext) + left_out)


def format_bitext(
    english: VerseText, target: VerseText, seeds: Sequence[Seed], settings: ExtractionOptions
) -> str:
    """An aligner's input: `english ||| target`, with a line for each shared verse."""
    bitext = pair(english, target)
    names = group_names(seeds, settings.seed_type)
    segmentation, left_out = _segment(settings, bitext)
    announce(_unpaired(target, bitext) + left_out)
    sides = baselines.aligner_input(seeds, names, bitext, segmentation)
    return "".join(f"{' '.join(ours)} ||| {' '.join(theirs)}\n" for ours, theirs in zip(*sides, strict=True))
