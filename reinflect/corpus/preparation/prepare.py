"""Raw tables to train, dev and test, by the steps of the SIGMORPHON 2021 task."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from reinflect.corpus.left_out import LeftOut, announce, as_json
from reinflect.corpus.preparation.cleaning import Cleaned, clean
from reinflect.corpus.preparation.manifest import splits_folder, write_splits
from reinflect.corpus.preparation.splits import SPLITS, Splitting, divide
from reinflect.corpus.retagging import TagMap, read_mapping
from reinflect.corpus.tables.reader import Reading, Source, source_name
from reinflect.corpus.tasks.layouts import Dataset, select, survey
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, name_as_text, sha256
from reinflect.progress import log
from reinflect.validation import OneOf, RandomSeed, Range, check_arguments

REASONS = {
    "empty_form": "with an empty form",
    "placeholder": "with a placeholder for a form",
    "duplicate": "duplicate",
    "ambiguous": "ambiguous (several forms for one lemma and bundle)",
    "part_of_speech": "of other parts of speech",
    "cap": "over the cap",
    "overlap": "to reach the shares of unseen lemmas and bundles",
}


@dataclass(frozen=True)
class PreparedLanguage:
    train: pd.DataFrame
    dev: pd.DataFrame
    test: pd.DataFrame
    unfilled: pd.DataFrame  # the cells that the input lists without a form
    ambiguous: pd.DataFrame  # the dropped rows of keys with several forms
    dropped: dict[str, int]  # rows, by the keys of REASONS
    record: dict[str, Any]  # this language's entry of the manifest


@dataclass(frozen=True)
class Prepared:
    languages: dict[str, PreparedLanguage]
    datasets: list[Dataset]  # the written files; empty without `out`
    left_out: list[LeftOut]  # files, sheets, columns, languages and the dropped rows

    def __getitem__(self, language: str) -> PreparedLanguage:
        return self.languages[language]


@check_arguments
def prepare(
    sources: Source | Sequence[Source],
    out: PathLike | None = None,
    *,
    split: Annotated[str, OneOf(SPLITS)] = "form",
    seed: RandomSeed = 0,
    cap: Annotated[int, Range(0)] | None = 100_000,
    ratios: Sequence[float] = (70, 10, 20),
    parts_of_speech: Sequence[str] | None = None,
    unseen_lemmas: Annotated[float, Range(0, 1)] = 0.5,
    unseen_bundles: Annotated[float, Range(0, 1)] = 0.5,
    train_sizes: Sequence[Annotated[int, Range(1)]] = (),
    mapping: TagMap = None,
    strict: bool = False,
    segments: bool = False,
    languages: Sequence[str] | None = None,
    name: str | None = None,
    reading: Reading = Reading(),
    force: bool = False,
    quiet: bool = False,
) -> Prepared:
    """Clean and split each language of the sources, and write the parts to `out` if it is given.

    With `name`, all sources are the one language of that name. With `quiet`, what is left out is only
    returned, and not logged. docs/data.md describes the other options.
    """
    splitting = Splitting(split, seed, cap or None, tuple(ratios), unseen_lemmas, unseen_bundles)
    wanted = _parts_of_speech(parts_of_speech)
    renames = read_mapping(mapping, reading.encoding)
    grouped, unread = _by_language(sources, languages, name, reading)
    if split != "overlap" and not unseen_lemmas == unseen_bundles == Splitting.unseen_lemmas:
        unread.append(LeftOut("the shares of unseen lemmas and bundles", "only the overlap split has them"))
    if train_sizes and out is None:
        unread.append(LeftOut("`train_sizes`", "only `out` gets them. Each is the first rows of train"))
    inputs = [path for files in grouped.values() for path in files if not isinstance(path, pd.DataFrame)]
    if out is not None:
        splits_folder(Path(out), grouped, inputs, force)
    settings = asdict(splitting) | {"parts_of_speech": wanted, "mapping": renames, "segments": segments}
    prepared, failures = {}, []
    for language, files in grouped.items():
        cleaned = clean(files, reading, renames, wanted, strict=strict, segments=segments)
        unread += cleaned.left_out
        record = {"settings": settings, "inputs": _inputs(files), "left_out": as_json(cleaned.left_out)}
        try:
            prepared[language] = _split(cleaned, splitting, record)
        except ReinflectError as error:
            failures.append(LeftOut(source_name(files[0]), str(error)))
    if not prepared:
        raise ReinflectError(
            "\n".join(f"{each.what}: {each.why}" for each in failures) + ". Nothing was written"
        )
    dropped = [
        LeftOut(f"{language}, {count:,} of {parts.record['rows']['read']:,} rows", REASONS[reason])
        for language, parts in prepared.items()
        for reason, count in parts.dropped.items()
        if count
    ]
    if not quiet:
        announce(unread + failures)
        for language, parts in prepared.items():
            _log_cleaning(language, parts)
    datasets = [] if out is None else _write(prepared, Path(out), train_sizes, inputs, force)
    return Prepared(prepared, datasets, unread + failures + dropped)


def _log_cleaning(language: str, parts: PreparedLanguage) -> None:
    if dropped := describe_dropped(parts.dropped):
        log.info("%s: of %s rows, dropped %s", language, f"{parts.record['rows']['read']:,}", dropped)
    if len(parts.ambiguous):
        lemma, form, bundle = parts.ambiguous.iloc[0]
        other = parts.ambiguous["form"].iloc[1]
        log.info("%s: for example, %s %s is both %s and %s", language, lemma, bundle, form, other)
    if tidied := parts.record["tidied_rows"]:
        log.info("%s: removed stray spaces or invisible marks (rows: %s)", language, f"{tidied:,}")


def _parts_of_speech(given: Sequence[str] | None) -> list[str] | None:
    return sorted({name.strip().upper() for names in given or () for name in names.split(",")}) or None


def _by_language(
    sources: Source | Sequence[Source], languages: Iterable[str] | None, name: str | None, reading: Reading
) -> tuple[dict[str, list[Source]], list[LeftOut]]:
    if name is not None and not re.fullmatch(r"[^\s./\\][^./\\\x00-\x1f]*", name):
        raise ReinflectError(f"`name` {name} must do as a file's name, and have no dot or tab")
    listed = sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    grouped: dict[str, list[Source]] = defaultdict(list)
    datasets, left_out = [], []
    for source in listed:
        if isinstance(source, pd.DataFrame):
            grouped[name or "data"].append(source)
        else:
            found = survey(source, reading=reading)
            datasets += found.datasets
            left_out += found.left_out
    taken = set()
    for dataset in select(datasets, languages, None):
        covered = dataset.covered if len(dataset.files) > 1 else None
        unpooled = [dataset.covered_dev, dataset.transfer, covered]
        left_out += [LeftOut(source_name(path), "not pooled with the splits") for path in unpooled if path]
        for path in dataset.files:
            if path not in unpooled and path.resolve() not in taken:
                taken.add(path.resolve())
                grouped[name or dataset.language].append(path)
    if not grouped:
        raise ReinflectError("there is nothing to prepare. Name a raw file or a folder")
    return dict(sorted(grouped.items())), left_out


def _inputs(sources: Sequence[Source]) -> list[dict[str, str | None]]:
    paths = [Path(source) for source in sources if not isinstance(source, pd.DataFrame)]
    return [
        {"name": name_as_text(path.name), "sha256": sha256(path) if path.is_file() else None}
        for path in paths
    ]


def describe_dropped(dropped: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {REASONS[reason]}" for reason, count in dropped.items() if count)


def _split(cleaned: Cleaned, splitting: Splitting, record: dict[str, Any]) -> PreparedLanguage:
    lexicon, kept = cleaned.lexicon, cleaned.kept
    if len(kept) == 0:
        wrong = f"no rows are left after dropping {describe_dropped(cleaned.dropped)}"
        if cleaned.dropped["part_of_speech"]:
            wrong += ". Choose others with `parts_of_speech`, such as V,N or all"
        raise ReinflectError(wrong)
    parts = divide(lexicon.lemma_ids[kept], lexicon.bundle_ids[kept], splitting)
    capped = sum(map(len, parts))
    if splitting.split == "overlap":
        capped = min(len(kept), splitting.cap or len(kept))
    dropped = cleaned.dropped | {"cap": len(kept) - capped, "overlap": max(0, capped - sum(map(len, parts)))}
    train, dev, test = (lexicon.table(kept[part]) for part in parts)
    rows = {"read": len(lexicon.forms), "train": len(train), "dev": len(dev), "test": len(test)}
    record = {"rows": rows, "dropped": dropped, **record, **cleaned.notes}
    return PreparedLanguage(
        train, dev, test, lexicon.table(cleaned.unfilled), cleaned.ambiguous, dropped, record
    )


def _training_sets(language: str, train: pd.DataFrame, sizes: Iterable[int]) -> dict[str, pd.DataFrame]:
    """By their condition. They are nested, as the rows are in random order."""
    sets = {"": train}
    for size in sorted(set(sizes)):
        if size > len(train):
            log.warning("%s: no training set of %d rows, as it has %d", language, size, len(train))
        else:
            sets[str(size)] = train[:size]
    return sets


def _write(
    prepared: dict[str, PreparedLanguage],
    out: Path,
    sizes: Sequence[int],
    inputs: list[PathLike],
    force: bool,
) -> list[Dataset]:
    datasets, files = [], {}
    for language, parts in prepared.items():
        dev, test, covered = (f"{language}.{suffix}" for suffix in ("dev", "test", "test.covered"))
        tables = {}
        for condition, train in _training_sets(language, parts.train, sizes).items():
            name = f"{language}_{condition}" if condition else language
            tables[f"{name}.train"] = train
            paths = {"train": f"{name}.train", "dev": dev, "gold": test, "covered": covered}
            own: dict[str, Any] = {role: out / file for role, file in paths.items()}
            datasets.append(Dataset(name, language, condition=condition, **own))
        tables |= {dev: parts.dev, test: parts.test, covered: parts.test}
        if len(parts.unfilled):
            tables[f"{language}.unfilled"] = parts.unfilled
        files[language] = tables
    write_splits(out, files, {language: parts.record for language, parts in prepared.items()}, inputs, force)
    return datasets
