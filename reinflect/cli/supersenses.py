"""`reinflect supersenses`: what adpositions and case markers mean, in SNACS labels."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from reinflect.cli.options import Device, Encoding, Force, Json, Seed
from reinflect.progress import log, printable
lazy from reinflect.adpositions import supersenses
lazy from reinflect.adpositions.supersenses import read_corpora, reports, statistics
lazy from reinflect.adpositions.supersenses.reports import REPORTS, reports_folder, write_scores
lazy from reinflect.adpositions.supersenses.result_tables import (
    dev_table,
    distance_tables,
    evaluation_tables,
    statistics_table,
)
lazy from reinflect.files import refuse_overwrite
lazy from reinflect.report.tables import Table, print_table

app = typer.Typer(
    help="Label adpositions and case markers with SNACS supersenses. Needs the extra 'adpositions'.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Corpora = Annotated[
    list[Path],
    typer.Argument(
        metavar="CORPUS...",
        help="CoNLL-U-Lex files or folders. Files named alike up to the first dot are one corpus.",
    ),
]
Labels = Annotated[bool, typer.Option("--labels", help="Show every label.")]
Report = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Also write the result as JSON, HTML, Markdown and LaTeX.")
]


class _ManyFiles(TyperCommand):
    """Lets --train and --dev take all the files that a shell pattern expands to."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelled: list[str] = []
        option = ""
        for argument in args:
            if argument.startswith("-") and argument != "-":
                option = argument.partition("=")[0]
            elif option in ("--train", "--dev") and spelled[-1] != option:
                spelled.append(option)
            spelled.append(argument)
        return super().parse_args(ctx, spelled)


def _show(content: object, tables: Iterable[Table], as_json: bool) -> None:
    if as_json:
        print(json.dumps(content, indent=1, allow_nan=False))
        return
    for number, table in enumerate(tables):
        if number:
            print()
        print_table(table)


@app.command()
def stats(corpora: Corpora, as_json: Json = False, encoding: Encoding = "utf-8") -> None:
    """Count sentences, tokens, targets and labels."""
    counted = {name: statistics(sentences) for name, sentences in read_corpora(corpora, encoding).items()}
    _show({name: asdict(each) for name, each in counted.items()}, [statistics_table(counted)], as_json)


@app.command()
def distance(
    corpora: Corpora,
    role: Annotated[
        Literal["scene", "function", "construal"], typer.Option(help="Which labels to compare.")
    ] = "function",
    supersenses_only: Annotated[
        bool, typer.Option("--supersenses-only", help="Leave out special labels, such as p.`d and p.??.")
    ] = False,
    heatmap: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a .png, .svg or .pdf.")] = None,
    labels: Labels = False,
    out: Report = None,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Compare the label distributions of corpora."""
    if folder := out and reports.reports_folder(out, force, corpora):
        folder.check([*reports.REPORTS, reports.HEAT_MAP])
    if heatmap:
        reports.check_image_name(heatmap)
        refuse_overwrite(heatmap, force, corpora)
    result = supersenses.distance(corpora, role, supersenses_only=supersenses_only, encoding=encoding)
    if folder:
        reports.write_distances(result, folder)
    if heatmap:
        reports.write_heat_map(result, heatmap)
    _show(result.to_json(), distance_tables(result, labels), as_json)


@app.command(cls=_ManyFiles)
def train(
    train: Annotated[
        list[Path], typer.Option(metavar="FILE...", help="CoNLL-U-Lex files, or a folder's NAME.train files.")
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="Folder for the model.")],
    dev: Annotated[
        list[Path] | None, typer.Option(metavar="FILE...", help="The same for dev, which chooses the epoch.")
    ] = None,
    encoder: Annotated[
        str, typer.Option(metavar="NAME", help="A Hugging Face name, or a folder.")
    ] = "FacebookAI/xlm-roberta-large",
    baseline: Annotated[
        bool, typer.Option("--baseline", help="No encoder: each word gets its most frequent tag.")
    ] = False,
    epochs: int = 10,
    freeze: Annotated[int, typer.Option(help="Keep this many lower layers fixed, which is faster.")] = 0,
    tune_embeddings: Annotated[
        bool, typer.Option("--tune-embeddings", help="Train the embeddings too, as the paper does.")
    ] = False,
    batch_size: Annotated[int, typer.Option(help="Sentences of average length in a batch.")] = 16,
    learning_rate: Annotated[float | None, typer.Option(help="Default: by the encoder's size.")] = None,
    schedule: Literal["linear", "cosine"] = "linear",
    warmup_steps: Annotated[int | None, typer.Option(help="Default: a tenth of all steps.")] = None,
    weight_decay: float = 0.01,
    search: Annotated[
        int, typer.Option(min=0, metavar="TRIALS", help="Search the five settings above on dev, with Optuna.")
    ] = 0,
    seed: Seed = 0,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Train one tagger on one or more languages."""
    settings = supersenses.Settings(
        encoder=encoder,
        epochs=epochs,
        batch_size=batch_size,
        learning_rate=learning_rate,
        schedule=schedule,
        warmup_steps=warmup_steps,
        weight_decay=weight_decay,
        freeze=freeze,
        tune_embeddings=tune_embeddings,
        seed=seed,
    )
    trained = supersenses.train(
        train,
        dev or [],
        out,
        settings,
        baseline=baseline,
        search=search,
        device=device,
        encoding=encoding,
        force=force,
    )
    log.info("The model is in %s", trained.folder)
    if trained.dev:
        _show(None, [dev_table(trained.dev)], as_json=False)


@app.command()
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder that `train` wrote.")],
    source: Annotated[
        Path,
        typer.Argument(metavar="INPUT", help="CoNLL-U, or a tokenised sentence a line. - is standard input."),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Find and label targets, and write CoNLL-U-Lex."""
    output = None if str(output) == "-" else output
    text = supersenses.predict(model, source, output, device=device, encoding=encoding, force=force)
    if output is None:
        sys.stdout.buffer.write((printable(text) if sys.stdout.isatty() else text).encode())


@app.command("eval")
def evaluate(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="A CoNLL-U-Lex file, or a folder.")],
    predictions: Annotated[Path, typer.Argument(metavar="PRED", help="The same; folders match by name.")],
    against: Annotated[
        Path | None, typer.Option(metavar="PRED", help="Another system: show the gain over it, by quartile.")
    ] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Rank the quartiles by frequency here. Default: in gold."),
    ] = None,
    labels: Labels = False,
    out: Report = None,
    as_json: Json = False,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Score predictions by span F1."""
    inputs = [path for path in (gold, predictions, against, *(train or [])) if path]
    if folder := out and reports_folder(out, force, inputs):
        folder.check(REPORTS)
    result = supersenses.evaluate(
        gold, predictions, against=against, train=train or [], seed=seed, encoding=encoding
    )
    if folder:
        write_scores(result, folder)
    _show(result.to_json(), evaluation_tables(result, labels), as_json)
