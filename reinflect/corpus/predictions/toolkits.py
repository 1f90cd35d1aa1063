"""Output without lemmas and tags, as toolkits write it. Each form takes its key from a gold row."""

import re
from collections.abc import Sequence

import pandas as pd

from reinflect.corpus.limits import MAX_WORD_LENGTH
from reinflect.corpus.predictions.ranked import from_lists
from reinflect.corpus.tables.columns import TITLES
from reinflect.corpus.tables.headers import name_columns
from reinflect.corpus.words import column, look_segmented
from reinflect.errors import ReinflectError
from reinflect.progress import log

# With a smaller share of its rows matching, a file was made for something else.
ALMOST_NONE = 0.1

Answer = tuple[int, list[str]]  # a line, and its forms with the best first

_HEAD_LINES = 200
_SCORE = r"(?:[-+]?(?:[0-9]+\.[0-9]*(?:e[-+]?[0-9]+)?|[0-9]e-[0-9]+|inf|nan))"
_BEAM_LINE = re.compile(rf"[^\t]*\t{_SCORE}(\t[^\t]*\t{_SCORE})*\t*")
_FAIRSEQ_LINE = re.compile(r"^([SH])-([0-9]{1,12})\t(?:[^\t\n]*\t)?(.*)$", re.MULTILINE)
_HYPOTHESIS = re.compile(rf"^H-[0-9]+\t{_SCORE}(\t|$)", re.MULTILINE)
_QUOTED = re.compile(r'"[^\\]*"')
_SYMBOL = re.compile(r"([^ ]+| )(?: |$)")
_SPACE_SYMBOLS = ("<space>", "<sp>", "<s>", "▁", "_")


def from_toolkit(text: str, gold: pd.DataFrame, place: str) -> pd.DataFrame | None:
    """The predictions in a text whose lines end with line feeds. None if it is a table of another kind."""
    lines = [line for line in text.split("\n", _HEAD_LINES)[:_HEAD_LINES] if line.strip()]
    if not lines or "\0" in text:
        return None
    # fairseq may log many kilobytes before its first hypothesis.
    logged = not all("\t" in line for line in lines[:5]) and _HYPOTHESIS.search(text)
    if logged or any(map(_HYPOTHESIS.match, lines)):
        return _from_fairseq(text, gold, place)
    if lines[0].rstrip().split("\t") == ["prediction", "target", "loss", "dist"]:
        return _from_transducer(text, gold, place)
    if all(map(_BEAM_LINE.fullmatch, lines[:-1] or lines)):
        return _from_lines([line.rstrip("\t").split("\t")[::2] for line in text.split("\n")], gold, place)
    separated = [line for line in lines if "\t" in line.rstrip() or line.count(",") + line.count(";") > 1]
    titles = re.split("[,;]", lines[0])
    if 5 * len(separated) < len(lines) and not (len(titles) > 1 and _is_title(titles)):
        return _from_bare_forms(text.split("\n"), gold, place)
    return None


def _is_title(cells: Sequence[str]) -> bool:
    return not name_columns(cells, TITLES).keys().isdisjoint(("prediction", "output", "form"))


def _from_bare_forms(lines: list[str], gold: pd.DataFrame, place: str) -> pd.DataFrame:
    forms = [line.rstrip("\t") for line in lines]
    if all(map(_QUOTED.fullmatch, filter(None, forms))) and not gold["lemma"].str.startswith('"').all():
        forms = [form[1:-1].replace('""', '"') for form in forms]  # a CSV file of one column
    bundles = set(gold["tags"].unique())
    sample = [form.split() for form in forms[:200] if form.strip()]
    if 2 * sum(len(words) > 1 and not bundles.isdisjoint(words[1:]) for words in sample) > len(sample):
        raise ReinflectError("has spaces between lemma, form and tags. Separate them with tabs", place)
    if _is_spelled_out(forms) and not _is_in_segments(gold):
        forms = _join_symbols(forms, gold)
    return _from_lines([[form] for form in forms], gold, place)


def _is_in_segments(gold: pd.DataFrame) -> bool:
    """Then predictions keep their spaces."""
    return any(look_segmented(column(gold, name)) for name in ("lemma", "form"))


def _is_spelled_out(forms: list[str]) -> bool:
    symbols = " ".join(forms[:200]).split()
    return sum(len(symbol) == 1 for symbol in symbols) > 0.9 * len(symbols) > len(forms[:200])


def _join_symbols(spelled: Sequence[str], gold: pd.DataFrame) -> list[str]:
    """`a b _ c` is `ab c`, unless gold has words with an underscore."""
    if _is_in_segments(gold):
        return list(spelled)
    words = "\n".join([*gold["lemma"].unique(), *gold["form"].tolist()])
    spaces = {symbol: " " for symbol in _SPACE_SYMBOLS if symbol not in words}
    joined = ["".join([spaces.get(symbol, symbol) for symbol in _SYMBOL.findall(line)]) for line in spelled]
    return [form.replace("▁", " ").strip(" ") for form in joined] if "▁" in spaces else joined


def _from_lines(lines: list[list[str]], gold: pd.DataFrame, place: str, first_line: int = 1) -> pd.DataFrame:
    """A file's lines may include blank ones, which are empty predictions if they fit."""
    rows = list(enumerate(lines, first_line))
    if rows and rows[-1][1] == [""]:
        rows.pop()  # what follows the last line feed
    filled = [row for row in rows if "".join(row[1]).strip()]
    if len(rows) > len(gold) and len(filled) != len(gold) and filled and _is_title(filled[0][1][:1]):
        rows, filled = rows[filled[0][0] - first_line + 1 :], filled[1:]
    while len(rows) > len(gold) and not "".join(rows[-1][1]).strip():
        rows.pop()
    return by_position(filled if len(rows) != len(gold) == len(filled) else rows, gold, place)


def by_position(answers: Sequence[Answer], gold: pd.DataFrame, place: str) -> pd.DataFrame:
    if len(answers) != len(gold):
        raise ReinflectError(
            f"has {len(answers):,} forms, and gold has {len(gold):,} rows. Forms without lemma and tags are "
            "matched by position, so give one for each gold row, in order",
            place,
        )
    for line, forms in answers:
        for form in forms:
            if len(form) > MAX_WORD_LENGTH:
                wrong = f"the form is longer than the limit of {MAX_WORD_LENGTH:,} characters"
                raise ReinflectError(wrong, place, line)
            if "\t" in form or "\n" in form or "\r" in form:
                raise ReinflectError("has a tab or a line break within one form. Remove it", place, line)
    rows = gold[["lemma", "form", "tags"]].reset_index(drop=True).assign(line=[line for line, _ in answers])
    try:
        return from_lists(rows, [forms for _, forms in answers])
    except UnicodeError:
        raise ReinflectError("has a form that is not valid Unicode", place) from None


def _from_transducer(text: str, gold: pd.DataFrame, place: str) -> pd.DataFrame:
    cells = [(line + "\t").split("\t") for line in text.strip("\n").split("\n")[1:]]
    table = _from_lines([[form] for form in _join_symbols([row[0] for row in cells], gold)], gold, place, 2)
    targets = _join_symbols([row[1] for row in cells if row[1]], gold)
    answers = gold["form"].tolist()
    if any(answers) and sum(map(str.__eq__, targets, answers, strict=False)) < ALMOST_NONE * len(gold):
        log.warning("%s: its targets are not the gold forms; check that it decodes this test set", place)
    return table


def _from_fairseq(text: str, gold: pd.DataFrame, place: str) -> pd.DataFrame:
    """Each id's hypotheses, which come best first. T- lines are never read: they hide unknown symbols."""
    found: dict[str, dict[int, Answer]] = {"S": {}, "H": {}}
    for number, line in enumerate(text.split("\n"), 1):
        if match := _FAIRSEQ_LINE.match(line):
            if int(match[2]) >= len(gold):
                wrong = f"has the id {match[2]}, and gold has {len(gold):,} rows. Check language and split"
                raise ReinflectError(wrong, place, number)
            found[match[1]].setdefault(int(match[2]), (number, []))[1].append(match[3])
    lemmas = gold["lemma"].tolist()
    # Symbols that the model never saw are <unk> in the source, and the notation of tags varies.
    fitting = [
        "<unk>" in source or _letters(lemmas[row]) in _letters(source)
        for row, (_, (source, *_)) in found["S"].items()
    ]
    if sum(fitting) < len(fitting) / 2:
        raise ReinflectError(
            f"only {sum(fitting):,} of its {len(fitting):,} sources hold the lemma of the gold row with "
            "their id. Check the language, the split, and that gold is in the order that fairseq was given",
            place,
        )
    ids = sorted(found["H"])
    joined = iter(_join_symbols([form for row in ids for form in found["H"][row][1]], gold))
    answers = [(line, [next(joined) for _ in forms]) for line, forms in map(found["H"].__getitem__, ids)]
    return by_position(answers, gold.iloc[ids], place)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, re.sub("<[a-z]+>", "", text)))
