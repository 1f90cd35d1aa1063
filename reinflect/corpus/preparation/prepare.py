"""Raw tables to train, dev and test, by the steps of the SIGMORPHON 2021 task."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.corpus.preparation.cleaning import Cleaned, clean
from reinflect.corpus.preparation.splits import Splitting, divide
from reinflect.corpus.retagging import TagMap, read_mapping
from reinflect.corpus.tables.reader import Reading, Source, source_name
from reinflect.corpus.tables.writer import COVERED, TRIPLE, write_triples
from reinflect.corpus.tasks.layouts import Dataset, find_datasets, select
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, atomic_folder, read_versioned_json, refuse_overwrite, sha256, write_json
from reinflect.progress import log
from reinflect.version import __version__

MANIFEST = "manifest.json"
FORMAT_VERSION = 1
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

    def __getitem__(self, language: str) -> PreparedLanguage:
        return self.languages[language]


def prepare(
    sources: Source | Sequence[Source],
    out: PathLike | None = None,
    *,
    split: str = "form",
    seed: int = 0,
    cap: int | None = 100_000,
    ratios: Sequence[float] = (70, 10, 20),
    parts_of_speech: Sequence[str] | None = None,
    unseen_lemmas: float = 0.5,
    unseen_bundles: float = 0.5,
    train_sizes: Sequence[int] = (),
    mapping: TagMap = None,
    strict: bool = False,
    languages: Iterable[str] | None = None,
    name: str | None = None,
    reading: Reading = Reading(),
    force: bool = False,
) -> Prepared:
    """Clean and split each language of the sources, and write the parts to `out` if it is given.

    With `name`, all sources are the one language of that name. docs/data.md describes the other options.
    """
    splitting = Splitting(split, seed, cap or None, tuple(map(float, ratios)), unseen_lemmas, unseen_bundles)
    if any(size < 1 for size in train_sizes):
        raise ReinflectError("--train-size must be at least 1")
    wanted = _parts_of_speech(parts_of_speech)
    renames = read_mapping(mapping, reading.encoding)
    grouped = _by_language(sources, languages, name, reading)
    earlier = {} if out is None else _claim(Path(out), grouped, force)
    settings = asdict(splitting) | {"parts_of_speech": wanted, "mapping": renames}
    prepared, failures = {}, []
    for language, files in grouped.items():
        cleaned = clean(files, reading, renames, wanted, strict)
        try:
            prepared[language] = _split(
                language, cleaned, splitting, {"settings": settings, "inputs": _inputs(files)}
            )
        except ReinflectError as error:
            failures.append(f"{source_name(files[0])}: {error}")
    if not prepared:
        raise ReinflectError("\n".join(failures) + ". Nothing was written")
    for failure in failures:
        log.warning("left out %s", failure)
    if out is None:
        return Prepared(prepared, [])
    return Prepared(prepared, _write(prepared, Path(out), sorted(set(train_sizes)), earlier))


def _parts_of_speech(given: Sequence[str] | None) -> list[str] | None:
    listed = [given] if isinstance(given, str) else given or ()
    return sorted({name.strip().upper() for names in listed for name in names.split(",")}) or None


def _by_language(
    sources: Source | Sequence[Source], languages: Iterable[str] | None, name: str | None, reading: Reading
) -> dict[str, list[Source]]:
    if name is not None and not re.fullmatch(r"[^\s./\\][^./\\]*", name):
        raise ReinflectError(f"--name {name} must do as a file's name, and have no dot")
    listed = sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    grouped: dict[str, list[Source]] = defaultdict(list)
    datasets = []
    for source in listed:
        if isinstance(source, pd.DataFrame):
            grouped[name or "data"].append(source)
        else:
            datasets += find_datasets(source, reading=reading)
    taken = set()
    for dataset in select(datasets, languages, None):
        for path in dataset.files:
            if (path != dataset.covered or len(dataset.files) == 1) and path.resolve() not in taken:
                taken.add(path.resolve())
                grouped[name or dataset.language].append(path)
    if not grouped:
        raise ReinflectError("there is nothing to prepare. Name a raw file or a folder")
    return dict(sorted(grouped.items()))


def _claim(out: Path, grouped: dict[str, list[Source]], force: bool) -> dict[str, Any]:
    """Fail early if a file of these languages is in the way. Gives the languages that `out` has already."""
    if out.exists() and not out.is_dir():
        raise ReinflectError("is a file, and --out names a folder", out)
    inputs = [path for files in grouped.values() for path in files if not isinstance(path, pd.DataFrame)]
    for path in _outputs_in(out, grouped):
        refuse_overwrite(path, force, inputs)
    if not (out / MANIFEST).exists():
        return {}
    earlier = read_versioned_json(out / MANIFEST, "a manifest", FORMAT_VERSION).get("languages")
    return earlier if isinstance(earlier, dict) else {}


def _outputs_in(out: Path, languages: Iterable[str]) -> list[Path]:
    names = "|".join(map(re.escape, languages))
    pattern = re.compile(rf"({names})((_[0-9]+)?\.train|\.dev|\.test|\.test\.covered|\.unfilled)")
    return [path for path in sorted(out.glob("*")) if pattern.fullmatch(path.name)]


def _inputs(sources: Sequence[Source]) -> list[dict[str, str | None]]:
    paths = [Path(source) for source in sources if not isinstance(source, pd.DataFrame)]
    return [{"name": path.name, "sha256": sha256(path) if path.is_file() else None} for path in paths]


def describe_dropped(dropped: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {REASONS[reason]}" for reason, count in dropped.items() if count)


def _split(language: str, cleaned: Cleaned, splitting: Splitting, record: dict[str, Any]) -> PreparedLanguage:
    lexicon, kept = cleaned.lexicon, cleaned.kept
    if len(kept) == 0:
        hint = ". Choose others with --pos, or --pos all" if cleaned.dropped["part_of_speech"] else ""
        raise ReinflectError(f"no rows are left after dropping {describe_dropped(cleaned.dropped)}{hint}")
    parts = divide(lexicon.lemma_ids[kept], lexicon.bundle_ids[kept], splitting)
    capped = min(len(kept), splitting.cap or len(kept))
    dropped = cleaned.dropped | {"cap": len(kept) - capped, "overlap": max(0, capped - sum(map(len, parts)))}
    train, dev, test = (lexicon.table(kept[part]) for part in parts)
    if any(dropped.values()):
        log.info("%s: of %s rows, dropped %s", language, f"{len(lexicon.forms):,}", describe_dropped(dropped))
    if len(cleaned.ambiguous):
        lemma, form, bundle = cleaned.ambiguous.iloc[0]
        other = cleaned.ambiguous["form"].iloc[1]
        log.info("%s: for example, %s %s is both %s and %s", language, lemma, bundle, form, other)
    if tidied := cleaned.notes["tidied_rows"]:
        log.info("%s: removed edge spaces or invisible marks (rows: %s)", language, f"{tidied:,}")
    rows = {"read": len(lexicon.forms), "train": len(train), "dev": len(dev), "test": len(test)}
    record = {"rows": rows, "dropped": dropped, **record, **cleaned.notes}
    return PreparedLanguage(
        train, dev, test, lexicon.table(cleaned.unfilled), cleaned.ambiguous, dropped, record
    )


def _write(
    prepared: dict[str, PreparedLanguage], out: Path, sizes: list[int], earlier: dict[str, Any]
) -> list[Dataset]:
    datasets = []
    written: set[str] = set()
    with atomic_folder(out) as scratch:
        for language, parts in prepared.items():
            trains = {language: parts.train}
            for size in sizes:
                if size > len(parts.train):
                    log.warning(
                        "%s: no training set of %d rows, as it has %d", language, size, len(parts.train)
                    )
                else:
                    trains[f"{language}_{size}"] = parts.train[:size]
            files = {f"{title}.train": table for title, table in trains.items()}
            held_out = {f"{language}.dev": parts.dev, f"{language}.test": parts.test}
            files |= held_out | {f"{language}.test.covered": parts.test}
            if len(parts.unfilled):
                files[f"{language}.unfilled"] = parts.unfilled
            for file, table in files.items():
                write_triples(
                    table, scratch / file, COVERED if file.endswith((".covered", ".unfilled")) else TRIPLE
                )
            parts.record["files"] = {
                file: {"rows": len(files[file]), "sha256": sha256(scratch / file)} for file in files
            }
            written |= files.keys()
            shared = [out / f"{language}.{suffix}" for suffix in ("dev", "test", "test.covered")]
            datasets += [
                Dataset(
                    title,
                    language,
                    out / f"{title}.train",
                    *shared,
                    condition=title.removeprefix(language)[1:],
                )
                for title in trains
            ]  # type: ignore[arg-type]
        records = earlier | {language: parts.record for language, parts in prepared.items()}
        manifest = {
            "format_version": FORMAT_VERSION,
            "reinflect": __version__,
            "languages": dict(sorted(records.items())),
        }
        write_json(scratch / MANIFEST, manifest)
    for stale in _outputs_in(out, prepared):  # an earlier split's training sets would leak into the new test
        if stale.name not in written:
            stale.unlink()
    return datasets
