"""Reading CoNLL-U-Lex, CoNLL-U and tokenised text, and writing CoNLL-U-Lex."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from conllu.exceptions import ParseException
from conllu.parser import parse_line

from reinflect.adpositions.supersenses.targets import NO_LABEL, PREFIX, Sentence, Target
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, numbered_lines, read_text
from reinflect.validation import check_arguments

UD_COLUMNS, LEX_COLUMNS = 10, 19
FORM, GROUP, SCENE, FUNCTION = 1, 10, 13, 14
MAX_CONSTRUALS = 4_000  # SNACS has 55 labels, so 3,025 pairs

_MEMBER = re.compile(r"(\d{1,9}):(\d{1,9})")
_ROW = re.compile(r" *\d+([-.]\d+)? *\t")


@dataclass(frozen=True)
class Block:
    """A sentence as it stands in a file."""

    sentence: Sentence
    line: int
    comments: tuple[str, ...]
    rows: tuple[str, ...]  # CoNLL-U's ten columns, with ranges and empty nodes


@dataclass(frozen=True)
class _Row:
    line: int
    is_word: bool
    cells: list[str]


@check_arguments
def read(path: PathLike, encoding: str = "utf-8") -> list[Sentence]:
    """The sentences of a CoNLL-U-Lex file, with their targets."""
    return [block.sentence for block in read_labelled(path, encoding)]


def read_labelled(path: PathLike, encoding: str = "utf-8") -> list[Block]:
    blocks = _some(list(_blocks(_lines(path, encoding), path, labelled=True)), path)
    if len({target.construal for block in blocks for target in block.sentence.targets}) > MAX_CONSTRUALS:
        raise ReinflectError(f"has more than {MAX_CONSTRUALS:,} pairs of labels in columns 14 and 15", path)
    return blocks


def read_unlabelled(path: PathLike, encoding: str = "utf-8") -> list[Block]:
    """The words of CoNLL-U, of CoNLL-U-Lex, or of text with a sentence a line and spaces between words."""
    lines = _lines(path, encoding)
    if ".conllu" in Path(path).name.lower() or any(_ROW.match(text) for _, text in lines):
        return _some(list(_blocks(lines, path, labelled=False)), path)
    return _some([_plain_block(line, text.split()) for line, text in lines if text.strip()], path)


def format_conllulex(blocks: Sequence[Block], sentences: Sequence[Sentence]) -> str:
    """Each block with the targets of its sentence. None of the labels that it came with is kept."""
    lines: list[str] = []
    for block, sentence in zip(blocks, sentences, strict=True):
        rows = [[*row.split("\t"), *[NO_LABEL] * (LEX_COLUMNS - UD_COLUMNS)] for row in block.rows]
        words = [row for row in rows if row[0].isdecimal()]
        for target in sentence.targets:
            words[target.words[0]][SCENE : FUNCTION + 1] = target.construal
        for group, target in enumerate((target for target in sentence.targets if target.words[1:]), 1):
            for position, word in enumerate(target.words, 1):
                words[word][GROUP] = f"{group}:{position}"
        lines += [comment for comment in block.comments if not comment.startswith("# mwe =")]
        lines += [*("\t".join(row) for row in rows), ""]
    return "\n".join(lines) + "\n"


def _lines(path: PathLike, encoding: str) -> list[tuple[int, str]]:
    return [(number, text.lstrip("\ufeff")) for number, text in numbered_lines(read_text(path, encoding))]


def _some(blocks: list[Block], path: PathLike) -> list[Block]:
    if not blocks:
        raise ReinflectError("has no sentences", path)
    return blocks


def _plain_block(line: int, words: list[str]) -> Block:
    rows = tuple(
        f"{number}\t{word}" + f"\t{NO_LABEL}" * (UD_COLUMNS - 2) for number, word in enumerate(words, 1)
    )
    return Block(Sentence(tuple(words)), line, (f"# text = {' '.join(words)}",), rows)


def _kind(line: tuple[int, str]) -> str:
    text = line[1].lstrip()
    return "blank" if not text else "comment" if text[0] == "#" else "row"


def _blocks(lines: list[tuple[int, str]], path: PathLike, labelled: bool) -> Iterator[Block]:
    # Numbers do not mark sentences: Gujarati's start at 0, and Japanese's start again within one.
    comments: list[str] = []
    for kind, group in groupby(lines, key=_kind):
        if kind == "comment":
            comments += [text.strip() for _, text in group]
        elif kind == "row":
            rows = [_row(text, LEX_COLUMNS if labelled else UD_COLUMNS, path, line) for line, text in group]
            words = [row for row in rows if row.is_word]
            if not words:
                raise ReinflectError(
                    "this sentence has only ranges or empty nodes, and no word", path, rows[0].line
                )
            targets = _targets(words, path) if labelled else ()
            sentence = Sentence(tuple(word.cells[FORM] for word in words), targets)
            yield Block(
                sentence,
                rows[0].line,
                tuple(comments),
                tuple("\t".join(row.cells[:UD_COLUMNS]) for row in rows),
            )
            comments = []


def _row(text: str, columns: int, path: PathLike, line: int) -> _Row:
    given = text.split("\t")
    if len(given) < columns or "".join(given[LEX_COLUMNS:]).strip():
        name = "CoNLL-U-Lex" if columns == LEX_COLUMNS else "CoNLL-U"
        problem = f"has {len(given)} column(s), and a row of {name} has {columns}, separated by tabs"
        raise ReinflectError(problem, path, line)
    cells = [cell.strip() or NO_LABEL for cell in given]
    try:
        number = parse_line("\t".join(cells), ["id"])["id"]
    except ParseException, ValueError:
        number = None
    if number is None:
        raise ReinflectError(f"column 1 must be a word's number, and is {given[0][:40]!r}", path, line)
    if not given[FORM]:
        raise ReinflectError("column 2 must hold the word, and is empty", path, line)
    cells[FORM] = given[FORM]
    return _Row(line, isinstance(number, int), cells)


def _targets(words: list[_Row], path: PathLike) -> tuple[Target, ...]:
    members = _groups(words, path)
    targets = []
    for index, word in enumerate(words):
        scene, function = word.cells[SCENE], word.cells[FUNCTION]
        if scene.startswith(PREFIX):
            group = members.get(index, [index])
            if group[0] != index:
                raise ReinflectError(
                    "only the first word of a multiword target takes labels; put _ here", path, word.line
                )
            targets.append(Target(tuple(group), scene, function))
        elif function.startswith(PREFIX):
            raise ReinflectError(
                f"has a function, and no scene role ({PREFIX}Label) in column 14", path, word.line
            )
    return tuple(targets)


def _groups(words: list[_Row], path: PathLike) -> dict[int, list[int]]:
    """For each word of a multiword expression, all the words of that expression."""
    groups: dict[str, list[int]] = defaultdict(list)
    members = {}
    for index, word in enumerate(words):
        if (cell := word.cells[GROUP]) == NO_LABEL:
            continue
        member = _MEMBER.fullmatch(cell)
        if member and member[2] == "1":  # Gujarati uses a group's number again within a sentence
            groups[member[1]] = []
        if not member or int(member[2]) != len(groups[member[1]]) + 1:
            raise ReinflectError(
                f"column 11 is {cell[:40]!r}; it must be _ or group:position, with positions counting from 1",
                path,
                word.line,
            )
        members[index] = groups[member[1]]
        members[index].append(index)
    return members
