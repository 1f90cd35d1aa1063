"""A system's output as a table of lemma, form and tags, whichever toolkit wrote it.

Triples go through the shared reader. Formats without keys take theirs from the gold rows.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from reinflect.corpus.limits import MAX_WORD_LENGTH
from reinflect.corpus.tables.grid import LFS_POINTER, Grid, parse_grids
from reinflect.corpus.tables.reader import Reading, Source, read, read_sheets
from reinflect.corpus.tasks.layouts import Dataset, language_of, name_of, table_files
from reinflect.errors import ReinflectError
from reinflect.files import decode, read_bytes
from reinflect.progress import log

# With a smaller share of its rows matching, a file was made for something else.
ALMOST_NONE = 0.1

_HEAD_BYTES = 16_384
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", LFS_POINTER)
_TITLES = ("prediction", "predictions", "predicted", "pred", "form", "forms", "output", "hypothesis")
_SCORE = r"(?:[-+]?(?:[0-9]+\.[0-9]*(?:e[-+]?[0-9]+)?|[0-9]e-[0-9]+|inf|nan))"
_BEAM_LINE = re.compile(rf"[^\t]*\t{_SCORE}(\t[^\t]*\t{_SCORE})*\t*")
_FAIRSEQ_LINE = re.compile(r"^([SH])-([0-9]{1,12})\t(?:[^\t\n]*\t)?(.*)$", re.MULTILINE)
_HYPOTHESIS = re.compile(rf"^H-[0-9]+\t{_SCORE}(\t|$)", re.MULTILINE)
_SYMBOL = re.compile(r"([^ ]+| )(?: |$)")
_SPACE_SYMBOLS = ("<space>", "<sp>", "<s>", "▁", "_")
_LINE_BREAK = re.compile(r"\r\n?")


def read_predictions(source: Source, gold: pd.DataFrame, place: str, reading: Reading) -> pd.DataFrame:
    """The columns lemma, form, tags and line. `place` is what messages call the source."""
    if isinstance(source, pd.DataFrame):
        if source.shape[1] == 1:
            return _by_position(source.iloc[:, 0].astype("str").fillna("").tolist(), gold, place)
        table = read(source, reading, need_forms=False)
    else:
        table = _from_bytes(read_bytes(source), gold, place, reading)
    if (table["form"].array == "").all():
        raise ReinflectError("has no predicted forms. Give the system's output, not the covered file", place)
    return table


def _from_bytes(content: bytes, gold: pd.DataFrame, place: str, reading: Reading) -> pd.DataFrame:
    def text() -> str:
        return _LINE_BREAK.sub("\n", decode(content, place, reading.encoding))

    if not content.startswith(_NOT_TEXT):
        head = text() if reading.encoding != "utf-8" else content[:_HEAD_BYTES].decode(errors="ignore")
        lines = head[:_HEAD_BYTES].lstrip("\ufeff").replace("\r", "\n").split("\n", 200)[:200]
        lines = [line for line in lines if line.strip()]
        # fairseq may log many kilobytes before its first hypothesis.
        logged = not all("\t" in line for line in lines[:5]) and _HYPOTHESIS.search(text())
        if logged or any(map(_HYPOTHESIS.match, lines)):
            return _from_fairseq(text(), gold, place)
        if lines and lines[0].split("\t")[:2] == ["prediction", "target"]:
            return _from_transducer(text(), gold, place)
        if lines and all(map(_BEAM_LINE.fullmatch, lines[:-1] or lines)):
            return _by_position([line.partition("\t")[0] for line in text().split("\n")], gold, place, 1)
        separated = [line for line in lines if "\t" in line.rstrip() or line.count(",") + line.count(";") > 1]
        if lines and 5 * len(separated) < len(lines) and b"\0" not in content[:_HEAD_BYTES]:
            return _from_bare_forms(text().split("\n"), gold, place)
    return _from_triples(parse_grids(content, place, reading.encoding), gold, reading)


def _from_triples(grids: list[Grid], gold: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """--columns may be meant for gold alone, so the order in which more keys match is the right one."""
    if reading.columns is None:
        return read_sheets(grids, reading, need_forms=False)
    tables, failures = [], []
    for order in (reading, Reading()):
        try:
            tables.append(read_sheets(grids, order, need_forms=False))
        except ReinflectError as failure:
            failures.append(failure)
    if not tables:
        raise failures[0]
    keys = [(name, gold[name].unique()) for name in ("lemma", "tags")]
    return max(tables, key=lambda table: sum(table[name].isin(known).sum() for name, known in keys))


def _from_bare_forms(lines: list[str], gold: pd.DataFrame, place: str) -> pd.DataFrame:
    forms = [line.rstrip("\t") for line in lines]
    if 2 * sum(form.endswith(" ") for form in forms) >= len(forms):
        forms = [form.rstrip(" ") for form in forms]  # the way the lines were written, not a prediction
    bundles = set(gold["tags"].unique())
    sample = [form.split() for form in forms[:200] if form.strip()]
    if 2 * sum(len(words) > 1 and not bundles.isdisjoint(words[1:]) for words in sample) > len(sample):
        raise ReinflectError("has spaces between lemma, form and tags. Separate them with tabs", place)
    if _is_spelled_out(forms) and not _is_spelled_out(gold["form"][:200].tolist()):
        forms = _join_symbols(forms, gold)
    return _by_position(forms, gold, place, 1)


def _is_spelled_out(forms: list[str]) -> bool:
    symbols = " ".join(forms[:200]).split()
    return sum(len(symbol) == 1 for symbol in symbols) > 0.9 * len(symbols) > len(forms[:200])


def _join_symbols(spelled: Sequence[str], gold: pd.DataFrame) -> list[str]:
    """`a b _ c` is `ab c`, unless gold has words with an underscore."""
    words = "\n".join([*gold["lemma"].unique(), *gold["form"].tolist()])
    spaces = {symbol: " " for symbol in _SPACE_SYMBOLS if symbol not in words}
    joined = ["".join([spaces.get(symbol, symbol) for symbol in _SYMBOL.findall(line)]) for line in spelled]
    return [form.replace("▁", " ").strip(" ") for form in joined] if "▁" in spaces else joined


def _by_position(
    forms: list[str], gold: pd.DataFrame, place: str, first_line: int | None = None
) -> pd.DataFrame:
    """A file's lines (from `first_line`) may include blank ones, which are empty predictions if they fit."""
    rows = list(enumerate(forms, first_line or 1))
    if first_line is not None:
        if rows and not rows[-1][1]:
            rows.pop()  # what follows the last line feed
        filled = [row for row in rows if row[1].strip()]
        if len(rows) > len(gold) and len(filled) != len(gold) and filled and filled[0][1].lower() in _TITLES:
            rows, filled = rows[filled[0][0] - first_line + 1 :], filled[1:]
        while len(rows) > len(gold) and not rows[-1][1].strip():
            rows.pop()
        if len(rows) != len(gold) == len(filled):
            rows = filled
    if len(rows) != len(gold):
        raise ReinflectError(
            f"has {len(rows):,} forms, and gold has {len(gold):,} rows. Forms without lemma and tags are "
            "matched by position, so give one for each gold row, in order",
            place,
        )
    return _with_gold_keys(rows, gold, place)


def _with_gold_keys(rows: list[tuple[int, str]], gold: pd.DataFrame, place: str) -> pd.DataFrame:
    for line, form in rows:
        if len(form) > MAX_WORD_LENGTH:
            raise ReinflectError(
                f"the form is longer than the limit of {MAX_WORD_LENGTH:,} characters", place, line
            )
        if "\t" in form or "\n" in form:
            raise ReinflectError("has a tab or a line break within one form. Remove it", place, line)
    return gold.assign(
        form=pd.array([form for _, form in rows], dtype="str"), line=[line for line, _ in rows]
    )


def _from_transducer(text: str, gold: pd.DataFrame, place: str) -> pd.DataFrame:
    cells = [(line + "\t").split("\t") for line in text.strip("\n").split("\n")[1:]]
    table = _by_position(_join_symbols([row[0] for row in cells], gold), gold, place, 2)
    targets = _join_symbols([row[1] for row in cells if row[1]], gold)
    if sum(map(str.__eq__, targets, gold["form"].tolist())) < ALMOST_NONE * len(gold):
        log.warning("%s: its targets are not the gold forms; check that it decodes this test set", place)
    return table


def _from_fairseq(text: str, gold: pd.DataFrame, place: str) -> pd.DataFrame:
    """Each id's first hypothesis, which is the best. T- lines are never read: they hide unknown symbols."""
    found: dict[str, dict[int, tuple[int, str]]] = {"S": {}, "H": {}}
    for number, line in enumerate(text.split("\n"), 1):
        if match := _FAIRSEQ_LINE.match(line):
            if int(match[2]) >= len(gold):
                wrong = f"has the id {match[2]}, and gold has {len(gold):,} rows. Check language and split"
                raise ReinflectError(wrong, place, number)
            found[match[1]].setdefault(int(match[2]), (number, match[3]))
    lemmas = gold["lemma"].tolist()
    # Symbols that the model never saw are <unk> in the source, and the notation of tags varies.
    fitting = [
        "<unk>" in source or _letters(lemmas[row]) in _letters(source)
        for row, (_, source) in found["S"].items()
    ]
    if sum(fitting) < len(fitting) / 2:
        raise ReinflectError(
            f"only {sum(fitting):,} of its {len(fitting):,} sources hold the lemma of the gold row with "
            "their id. Check the language, the split, and that gold is in the order that fairseq was given",
            place,
        )
    ids = sorted(found["H"])
    lines, spelled = zip(*(found["H"][row] for row in ids), strict=True) if ids else ((), ())
    rows = list(zip(lines, _join_symbols(spelled, gold), strict=True))
    return _with_gold_keys(rows, gold.iloc[ids].reset_index(drop=True), place)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, re.sub("<[a-z]+>", "", text)))


# What a prediction file's name may say after the data set's: `welsh-low-out`, `kod_predictions.tsv`.
_OUTPUT_WORDS = re.compile(r"([-_](out|output|pred|preds|predictions?|hyp|guess(es)?|test|dev))+$")
_DEV_WORD = re.compile(r"[._-](dev|valid)\b")
_NOT_OUTPUT = re.compile(r"[._-](train|trn|covered|gold|src|tgt|hall)\b")


def datasets_named_by(path: Path, datasets: Sequence[Dataset]) -> list[Dataset]:
    """The data sets that a file is named after: several for a language with several training sizes."""
    stem = path.name.partition(".")[0]
    for name in (stem, name_of(path), _OUTPUT_WORDS.sub("", stem)):
        if named := [dataset for dataset in datasets if dataset.name == name]:
            return named
    languages = (language_of(path), language_of(_OUTPUT_WORDS.sub("", stem)))
    sized = name_of(path) != language_of(path)
    return [d for d in datasets if d.language in languages and not (sized and d.name != d.language)]


def prediction_files(folder: Path, datasets: Sequence[Dataset], split: str) -> dict[str, list[Path]]:
    """For each data set's name, the files under a folder that may hold its predictions on `split`."""
    found: dict[str, list[Path]] = {}
    for path in table_files(folder):
        for dataset in datasets_named_by(path, datasets):
            found.setdefault(dataset.name, []).append(path)

    def unlikeliness(path: Path) -> tuple[bool, bool, int]:
        wrong_split = bool(_DEV_WORD.search(path.name)) != (split == "dev")
        return bool(_NOT_OUTPUT.search(path.name)), wrong_split, len(path.parts)

    return {
        name: [path for path in paths if unlikeliness(path) == min(map(unlikeliness, paths))]
        for name, paths in found.items()
    }
