"""Which files make a corpus, and the statistics of the paper's Table 1."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reinflect.adpositions.folders import Paths, as_paths, corpus_name, files_left_out
from reinflect.adpositions.supersenses.conllulex import read
from reinflect.adpositions.supersenses.targets import PREFIX, ROLES, Sentence
from reinflect.corpus.left_out import LeftOut, announce
from reinflect.errors import ReinflectError
from reinflect.files import COMPRESSIONS, PathLike, name_as_text
from reinflect.progress import log
from reinflect.validation import check_arguments

SUFFIX = ".conllulex"


@dataclass(frozen=True)
class Statistics:
    sentences: int
    tokens: int
    targets: int
    types: int  # distinct first words of targets, exactly as written
    scene_roles: int
    functions: int
    construals: int


@check_arguments
def statistics(sentences: Sequence[Sentence]) -> Statistics:
    targets = [target for sentence in sentences for target in sentence.targets]
    types = {sentence.words[target.words[0]] for sentence in sentences for target in sentence.targets}
    labels = (len({target.label(role) for target in targets}) for role in ROLES)
    tokens = sum(len(sentence.words) for sentence in sentences)
    return Statistics(len(sentences), tokens, len(targets), len(types), *labels)


def find_files(paths: Paths, split: str | None = None) -> list[Path]:
    """The files named, and of each folder its CoNLL-U-Lex files: those of `split`, if one is given."""
    found: list[Path] = []
    for path in as_paths(paths):
        if not path.is_dir():
            found.append(path)
            continue
        inside = [file for file in sorted(path.iterdir()) if _is_corpus_file(file)]
        if not (inside := [file for file in inside if split is None or split in splits_in(file)]):
            raise ReinflectError(f"has no file named like NAME{f'.{split}' if split else ''}{SUFFIX}", path)
        found += inside
    distinct: dict[object, Path] = {}
    for path in found:
        # A file and its compressed copy are one file too.
        if (first := distinct.setdefault(_uncompressed(path.resolve()), path)) is not path:
            log.warning("%s repeats %s, and counts once", path, first)
    return list(distinct.values())


def unread_files(given: Paths, used: Iterable[Path]) -> list[LeftOut]:
    others = files_left_out(given, used, f"a corpus is named like NAME{SUFFIX}")
    return [
        replace(entry, why="another corpus or split") if _is_corpus_file(Path(entry.what)) else entry
        for entry in others
    ]


def splits_in(path: Path) -> set[str]:
    """Which of train, dev and test the file's name says, as in hi.dev or streusle.ud_dev."""
    return {"train", "dev", "test"} & set(path.name.replace("_", ".").replace("-", ".").split("."))


def read_annotated(path: PathLike, encoding: str = "utf-8") -> list[Sentence]:
    sentences = read(path, encoding)
    require_targets(sentences, path)
    return sentences


def require_targets(sentences: Iterable[Sentence], path: PathLike) -> None:
    if not any(sentence.targets for sentence in sentences):
        raise ReinflectError(f"has no targets: no word has a label such as {PREFIX}Locus in column 14", path)


@check_arguments
def read_corpora(paths: Paths, encoding: str = "utf-8", at_least: int = 1) -> dict[str, list[Sentence]]:
    """Sentences by corpus: the files of one folder whose names agree up to the first dot.

    If that leaves fewer than `at_least` corpora, each file is one.
    """
    files = find_files(paths)
    announce(unread_files(paths, files))
    groups = defaultdict(list)
    for file in files:
        groups[file.with_name(corpus_name(file))].append(file)
    corpora = dict(groups) if len(groups) >= at_least else {file: [file] for file in files}
    return {
        name: [sentence for file in parts for sentence in read_annotated(file, encoding)]
        for name, parts in zip(short_names(list(corpora)), corpora.values(), strict=True)
    }


def short_names(paths: Sequence[Path]) -> list[str]:
    """File names without their format, or whole paths where those would not tell the files apart."""
    names = [_uncompressed(path).name.removesuffix(SUFFIX) for path in paths]
    return list(map(name_as_text, names if len(set(names)) == len(names) else map(str, paths)))


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix in COMPRESSIONS else path


def _is_corpus_file(path: Path) -> bool:
    return not path.name.startswith(".") and _uncompressed(path).suffix.lower() == SUFFIX
