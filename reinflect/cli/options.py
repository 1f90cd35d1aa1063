"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Encoding = Annotated[str, typer.Option(help="Encoding of the input files.")]
Columns = Annotated[
    str | None,
    typer.Option(help="The input's columns, such as lemma,tags,form or gloss,lemma. Default: recognised."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace earlier results.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seed of every random choice.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
Languages = Annotated[
    list[str] | None, typer.Option("--lang", metavar="CODE", help="Only this language. May be repeated.")
]
Preset = Annotated[str | None, typer.Option(help="small: a network that trains in minutes on a CPU.")]
Effort = Annotated[str | None, typer.Option(help="quick, normal or thorough: how long exemplar trains.")]
Steps = Annotated[int | None, typer.Option(help="Training steps.")]
Units = Annotated[str | None, typer.Option(help="character, or subword for the transformers.")]
Segments = Annotated[
    bool, typer.Option("--segments", help="Words are segments with spaces between them, such as g ɑː s t.")
]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any hyperparameter. May be repeated.")
]
ModelFolder = Annotated[Path, typer.Argument(help="The folder that train wrote.")]
ModelLanguage = Annotated[
    str | None, typer.Option("--lang", metavar="CODE", help="The input's language, for a multilingual model.")
]
Output = Annotated[
    Path | None, typer.Option("--out", "-o", help="The file to write. Default: standard output.")
]
