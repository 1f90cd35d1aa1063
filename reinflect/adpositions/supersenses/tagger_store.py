"""A tagger's folder: writing it, and opening it without running any code from it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from reinflect.adpositions.folders import first_release_files
from reinflect.adpositions.supersenses.baseline import BaselineTagger
from reinflect.adpositions.supersenses.targets import Sentence
from reinflect.errors import ReinflectError, require_extra
from reinflect.files import PathLike, read_versioned_json, write_json
from reinflect.outputs import OutputFolder
from reinflect.validation import check_arguments
from reinflect.version import __version__

FORMAT_VERSION = 1
MANIFEST, SEARCH_FILE = "supersenses.json", "search.json"
ENCODER_FILES = (
    "head.safetensors",
    "encoder/config.json",
    "encoder/model.safetensors",
    "encoder/tokenizer.json",
    "encoder/tokenizer_config.json",
)


@runtime_checkable
class Tagger(Protocol):
    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Sentence]: ...

    def write(self, folder: Path) -> dict[str, Any]: ...


def tagger_folder(path: PathLike, force: bool, inputs: Sequence[PathLike]) -> OutputFolder:
    return OutputFolder(
        path,
        force=force,
        outdates=lambda name: name in (MANIFEST, SEARCH_FILE, *ENCODER_FILES) or name.startswith("encoder/"),
        unrecorded=first_release_files(path, MANIFEST, "tags")
        | first_release_files(path, MANIFEST, "construals", ENCODER_FILES)
        | first_release_files(path, SEARCH_FILE, "trials"),
        inputs=inputs,
    )


def store(tagger: Tagger, folder: OutputFolder, origin: dict[str, Any]) -> None:
    with folder.writing() as scratch:
        header = {"format_version": FORMAT_VERSION, "reinflect": __version__}
        write_json(scratch / MANIFEST, {**header, **origin, **tagger.write(scratch)})


@check_arguments
def load(folder: PathLike, device: str = "auto") -> Tagger:
    """Open a model that `train` stored. No code in the folder is run."""
    path = Path(folder) / MANIFEST
    if not path.is_file():
        raise ReinflectError(f"is not a model's folder: it has no {MANIFEST}. Train one first", folder)
    manifest = read_versioned_json(path, "a supersense model", FORMAT_VERSION)
    try:
        if manifest["system"] == "baseline":
            return BaselineTagger(
                {word: (letter, str(s), str(f)) for word, (letter, s, f) in manifest["tags"].items()}
            )
        construals = [(str(scene), str(function)) for scene, function in manifest["construals"]]
    except KeyError, TypeError, ValueError, AttributeError:
        construals = []
    if not construals:
        raise ReinflectError("is damaged; train or copy the model again", path)
    require_extra("adpositions", "torch", "transformers")
    from reinflect.adpositions.supersenses.tagger import read_tagger

    return read_tagger(path.parent, construals, device)
