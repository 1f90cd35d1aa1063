"""Training a tagger into a folder, and tagging a file with it."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from reinflect.adpositions.folders import Paths, as_paths
from reinflect.adpositions.supersenses.baseline import fit_baseline
from reinflect.adpositions.supersenses.conllulex import format_conllulex, read_unlabelled
from reinflect.adpositions.supersenses.corpora import find_files, read_annotated, short_names, unread_files
from reinflect.adpositions.supersenses.hyperparameters import Hyperparameters
from reinflect.adpositions.supersenses.span_scores import dev_f1
from reinflect.adpositions.supersenses.tagger_store import (
    ENCODER_FILES,
    FORMAT_VERSION,
    MANIFEST,
    SEARCH_FILE,
    Tagger,
    load,
    store,
    tagger_folder,
)
from reinflect.adpositions.supersenses.targets import Sentence
from reinflect.corpus.left_out import LeftOut, announce
from reinflect.errors import ReinflectError, require_extra
from reinflect.files import PathLike, refuse_overwrite, write_json, write_text
from reinflect.outputs import OutputFolder
from reinflect.progress import log
from reinflect.validation import Range, check_arguments


@dataclass(frozen=True)
class StoredTagger:
    folder: Path
    dev: dict[str, dict[str, float]]  # F1 of the stored model, by dev file and role


@check_arguments
def train(
    train: Paths,
    dev: Paths,
    out: PathLike,
    settings: Hyperparameters | None = None,
    *,
    baseline: bool = False,
    search: Annotated[int, Range(0)] = 0,
    device: str = "auto",
    encoding: str = "utf-8",
    force: bool = False,
) -> StoredTagger:
    """Fine-tune one encoder on all of `train`, or with `search` the best of that many, and store it in `out`.

    With `baseline`, store each word's most frequent tag instead; `dev` may then be empty.
    """
    settings = settings or Hyperparameters()
    train_files, dev_files = find_files(train, "train"), find_files(dev, "dev")
    if baseline and search:
        raise ReinflectError("the baseline has nothing to search; drop `baseline` or `search`")
    if not train_files or not (dev_files or baseline):
        raise ReinflectError("training needs `train`, and `dev` to choose the best epoch")
    folder = tagger_folder(out, force, [*train_files, *dev_files, *Path(settings.encoder).glob("*")])
    folder.check([MANIFEST, *(() if baseline else ENCODER_FILES), *([SEARCH_FILE] if search else ())])
    announce(unread_files([*as_paths(train), *as_paths(dev)], [*train_files, *dev_files]))
    if baseline:
        changed = [
            name for name, value in asdict(settings).items() if value != getattr(Hyperparameters, name)
        ]
        announce(LeftOut(f"`{name}`", "the baseline has no encoder to train") for name in changed)
    for both in {file.resolve() for file in train_files} & {file.resolve() for file in dev_files}:
        log.warning("%s is in both `train` and `dev`, so its dev F1 is too high", both)
    sentences = [sentence for file in train_files for sentence in read_annotated(file, encoding)]
    held_out = dict(
        zip(short_names(dev_files), (read_annotated(file, encoding) for file in dev_files), strict=True)
    )
    origin = {"train": short_names(train_files)}

    if not baseline:
        return StoredTagger(
            Path(out), _fine_tune(sentences, held_out, settings, search, device, folder, origin)
        )
    tagger = fit_baseline(sentences)
    store(tagger, folder, origin)
    scores = {
        name: dev_f1(gold, tagger.tag([each.words for each in gold])) for name, gold in held_out.items()
    }
    return StoredTagger(Path(out), scores)


def _fine_tune(
    sentences: list[Sentence],
    dev: dict[str, list[Sentence]],
    settings: Hyperparameters,
    trials: int,
    device: str,
    folder: OutputFolder,
    origin: dict[str, Any],
) -> dict[str, dict[str, float]]:
    require_extra("adpositions", "torch", "transformers", *(["optuna"] if trials else []))
    from reinflect.adpositions.supersenses.fine_tuning import History, fine_tune

    kept: list[History] = []
    folder = replace(folder, renew=True)  # a search replaces its own earlier models

    def keep(tagger: Tagger, history: History) -> None:
        store(tagger, folder, {**origin, "best_epoch": history.best.number, **asdict(history)})
        kept.append(history)

    if not trials:
        keep(*fine_tune(sentences, dev, settings, device))
    else:
        from reinflect.adpositions.supersenses.trials import search

        # Both files are written as the search goes, so stopping a long one loses only the trial in hand.
        finished = []
        for trial in search(sentences, dev, settings, trials, device, keep):
            finished.append(asdict(trial))
            with OutputFolder(folder.path, renew=True, force=folder.force).writing() as scratch:
                write_json(scratch / SEARCH_FILE, {"format_version": FORMAT_VERSION, "trials": finished})
    return kept[-1].best.dev


@check_arguments
def predict(
    model: Tagger | PathLike,
    source: PathLike,
    out: PathLike | None = None,
    *,
    device: str = "auto",
    encoding: str = "utf-8",
    force: bool = False,
) -> str:
    """Tag CoNLL-U or tokenised text. Return CoNLL-U-Lex, and write it to `out` if that is given."""
    if out is not None:
        if Path(out).is_dir():
            raise ReinflectError("is a folder; name the file to write", out)
        stored = (
            [] if isinstance(model, Tagger) else [Path(model, name) for name in (MANIFEST, *ENCODER_FILES)]
        )
        refuse_overwrite(out, force, [source, *stored])
    blocks = read_unlabelled(source, encoding)
    opened = model if isinstance(model, Tagger) else load(model, device)
    text = format_conllulex(blocks, opened.tag([block.sentence.words for block in blocks]))
    if out is not None:
        write_text(out, text)
    return text
