"""The tables of an experiment: splits, training sizes, variants, time and n-best lists."""

from collections.abc import Iterator, Mapping

from reinflect.phrases import counted
from reinflect.report.content.cells import language_labels, ranked_systems, side_by_side, with_spread
from reinflect.report.records import Row, by_system, records
from reinflect.report.tables import Cell, Figure, Label, Table
from reinflect.scoring.results import Evaluation
from reinflect.scoring.summaries.experiments import ALL_LANGUAGES, conditions_by_size

_MACRO = "Macro"


def _languages(evaluation: Evaluation) -> dict[str, Label]:
    """The true languages, and after them their average if there are several."""
    labels = language_labels(evaluation)
    languages = {judged.pair: labels[judged.pair] for judged in evaluation.judged}
    return languages | {ALL_LANGUAGES: Label(_MACRO)} if len(languages) > 1 else languages


def _table(
    title: str, columns: list[str], cells: Mapping[str, list[Cell]], note: str, evaluation: Evaluation
) -> Table:
    shown = {language: label for language, label in _languages(evaluation).items() if language in cells}
    rows = [[label, *cells[language]] for language, label in shown.items()]
    return Table(title, ["Language", *columns], rows, note, totals=int(ALL_LANGUAGES in shown))


def splits(evaluation: Evaluation) -> Iterator[Table]:
    systems, conditions = ranked_systems(evaluation), evaluation.splits.groupby("condition", sort=False)
    for condition, frame in conditions:
        cells: dict[str, list[Cell]] = {
            language: [*side_by_side(rows, systems)]
            for language, rows in by_system(frame, "language").items()
        }
        most = frame["splits"].max()
        size = f", training size {condition}" if len(conditions) > 1 else ""
        note = "Mean ± standard deviation over the splits."
        if fewer := dict.fromkeys(frame["system"][frame["splits"] < most]):
            note += f" Some figures of {', '.join(fewer)} rest on fewer splits."
        yield _table(f"Accuracy over {most} splits{size}", systems, cells, note, evaluation)


def curve_points(evaluation: Evaluation) -> tuple[list[str], dict[tuple[str, str], list[Row | None]]]:
    """The training sizes in order, and for each system and language its row at each."""
    sizes = conditions_by_size(evaluation.datasets)
    curves: dict[tuple[str, str], list[Row | None]] = {}
    for row in records(evaluation.curves):
        curve = curves.setdefault((row["system"], row["language"]), [None] * len(sizes))
        curve[sizes.index(row["condition"])] = row
    return [f"{int(size):,}" if size.isdecimal() else size or "full" for size in sizes], curves


def curves(evaluation: Evaluation) -> Iterator[Table]:
    sizes, points = curve_points(evaluation)
    for system in ranked_systems(evaluation):
        own = {language: rows for (name, language), rows in points.items() if name == system}
        cells: dict[str, list[Cell]] = {
            language: [with_spread(row["accuracy"], row["sd"]) if row else None for row in rows]
            for language, rows in own.items()
        }
        notes = []
        if any(row and row["splits"] > 1 for rows in own.values() for row in rows):
            notes.append("Mean ± standard deviation over the splits.")
        averaged = next(filter(None, own.get(ALL_LANGUAGES, ())), None)
        if averaged and averaged["languages"] < evaluation.extent.languages:
            notes.append(f"{_MACRO} covers the {counted(averaged['languages'], 'language')} with every size.")
        if cells:
            yield _table(f"Accuracy of {system} by training size", sizes, cells, " ".join(notes), evaluation)


def variants(evaluation: Evaluation) -> Iterator[Table]:
    scores = evaluation.mean_scores.join(evaluation.datasets["split"], on="language")
    for system, facts in evaluation.facts.items():
        options = list(dict.fromkeys(name for variant in facts.variants for name in variant.options))
        by_split = len({variant.split for variant in facts.variants}) > 1
        rows: list[list[Cell]] = []
        for variant in facts.variants:
            own = scores[scores["system"] == system]
            own = own[own["split"] == variant.split] if variant.split else own
            score = with_spread(own["accuracy"].mean() if len(own) else None, bold=True)
            row: list[Cell] = [variant.split] if by_split else []
            row += [str(variant.options.get(name, "")) for name in options]
            rows.append(
                [
                    *row,
                    with_spread(variant.dev_accuracy, bold=variant.chosen),
                    score if variant.chosen else "",
                ]
            )
        if rows:
            columns = [*(["Split"] if by_split else []), *options, "Dev", evaluation.split.capitalize()]
            note = "Only the variant that does best on dev is scored, here and in the other tables."
            yield Table(f"Variants of {system}", columns, rows, note)


def _duration(seconds: float) -> Figure:
    minutes, rest = divmod(round(seconds), 60)
    return Figure(f"{minutes // 60}:{minutes % 60:02}:{rest:02}")


def times(evaluation: Evaluation) -> Iterator[Table]:
    seconds = {name: facts.seconds for name, facts in evaluation.facts.items() if facts.seconds is not None}
    rows: list[list[Cell]] = [
        [system, seconds[system], _duration(seconds[system])]
        for system in ranked_systems(evaluation)
        if system in seconds
    ]
    if rows:
        note = "Training and predicting, summed over a system's jobs. Of a sweep, the chosen variant's."
        yield Table("Wall time", ["System", "Seconds", "h:mm:ss"], rows, note, decimals=1)


def nbest(evaluation: Evaluation) -> Iterator[Table]:
    """A table for the average, and one for each data set if there are several."""
    frames = dict(iter(evaluation.nbest.groupby("language", sort=False)))
    names = [ALL_LANGUAGES, *evaluation.languages] if len(evaluation.judged) > 1 else evaluation.languages
    for language in (name for name in names if name in frames):
        by_k = by_system(frames[language].sort_values("k"), "k")
        body: list[list[Cell]] = []
        for system in ranked_systems(evaluation):
            own = [rows.get(system) for rows in by_k.values()]
            if last := next(filter(None, reversed(own)), None):
                mrr = Figure(f"{last['mrr']:.3f}")
                body.append([system, *(row["accuracy"] if row else None for row in own), mrr])
        title = f"Accuracy of n-best lists in {language}" if language else "Macro accuracy of n-best lists"
        note = "At k, an item is right if gold is among the first k forms. MRR is the mean reciprocal rank."
        yield Table(title, ["System", *(f"At {k}" for k in by_k), "MRR"], body, note)
