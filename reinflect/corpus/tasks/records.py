"""One record for each shared task. What it says of single languages lies in the folder facts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

UNIMORPH_CREDIT = (
    "UniMorph (Batsuren et al. 2022) and each language's annotators. Licence: CC BY-SA 3.0, unless the "
    "language's README says otherwise."
)


@dataclass(frozen=True)
class Task:
    name: str
    paper: str
    repository: str
    commit: str
    folder: str  # in the cache
    # The layout. {code} is a language, {source} the one that it learns from, {folder} where its dev lies.
    dev: str
    gold: str
    other_files: tuple[str, ...]
    conditions: tuple[str, ...] = ()  # training sizes, smallest first; each has a leaderboard of its own
    average: Literal["macro", "micro"] = "macro"  # over data sets, or over items
    exact: bool = True  # the official rule compares forms byte for byte; otherwise stripped, and under NFC
    completion: bool = False  # the covered files give some cells away, and only the others are scored
    predictions: Mapping[str, str] = field(default_factory=dict, hash=False)  # folders, by entrant
    prediction_files: tuple[str, ...] = ()  # a language's files in such a folder
    references: tuple[str, ...] = ()  # entrants whose agreement against gold makes it suspect
    # The languages or pairs that were held back at first, besides those in a folder that says so.
    surprise: tuple[str, ...] = ()
    family_folders: bool = False  # a language's folder is named after its family
    default_families: bool = False  # its families serve for data that belongs to no task

    def templates(self, entrant: str = "") -> tuple[str, ...]:
        """The files that a language may have: of the data, or of one entrant's predictions."""
        if entrant:
            return tuple(f"{self.predictions[entrant]}/{name}" for name in self.prediction_files)
        return (self.dev, self.gold, *self.other_files)

    def dataset_name(self, language: str, condition: str) -> str:
        """tur_small, or welsh-low: joined as in the name of that condition's training file."""
        joint = "_" if any(f"_{condition}" in name for name in self.other_files) else "-"
        return f"{language}{joint}{condition}"

    @property
    def credit(self) -> str:
        return f"{self.paper}, https://github.com/{self.repository}. The data comes from {UNIMORPH_CREDIT}"


_SIZES = ("low", "medium", "high")
_SIZED_TRAINING = tuple(f"{{folder}}/{{code}}-train-{size}" for size in _SIZES)

# Those that the repository gained with the task's second release of data.
_SURPRISE_2017 = (
    *("basque", "bengali", "estonian", "haida", "irish", "khaling"),
    *("kurmanji", "latin", "lithuanian", "norwegian-bokmal", "romanian", "sorani"),
)
# As an entrant's scripts list them (github.com/deep-spin/SIGMORPHON2019).
_SURPRISE_2019 = (
    *("danish--yiddish", "dutch--yiddish", "german--yiddish", "greek--bengali", "zulu--swahili"),
    *("estonian--karelian", "finnish--karelian", "hungarian--karelian", "persian--azeri", "persian--pashto"),
    *("german--middle-high-german", "german--middle-low-german"),
)

_RECORDS = (
    Task(
        name="2017",
        paper="CoNLL-SIGMORPHON 2017 Shared Task, task 1 (Cotterell et al. 2017)",
        repository="sigmorphon/conll2017",
        commit="519bb1677a7c747b3863d37069ffd395062288d8",
        folder="conll2017",
        dev="all/task1/{code}-dev",
        gold="answers/task1/{code}-uncovered-test",
        other_files=(*_SIZED_TRAINING, "{folder}/{code}-covered-test"),
        conditions=_SIZES,
        surprise=_SURPRISE_2017,
    ),
    Task(
        name="2017-paradigms",
        paper="CoNLL-SIGMORPHON 2017 Shared Task, task 2 (Cotterell et al. 2017)",
        repository="sigmorphon/conll2017",
        commit="519bb1677a7c747b3863d37069ffd395062288d8",
        folder="conll2017-paradigms",
        dev="all/task2/{code}-uncovered-dev",
        gold="answers/task2/{code}-uncovered-test",
        other_files=(*_SIZED_TRAINING, "{folder}/{code}-covered-dev", "{folder}/{code}-covered-test"),
        conditions=_SIZES,
        completion=True,
        surprise=_SURPRISE_2017,
    ),
    Task(
        name="2018",
        paper="CoNLL-SIGMORPHON 2018 Shared Task, task 1 (Cotterell et al. 2018)",
        repository="sigmorphon/conll2018",
        commit="490e2e0693241f708670d9d1c56803b754fab7cd",
        folder="conll2018",
        dev="{folder}/{code}-dev",
        gold="{folder}/{code}-test",
        other_files=(*_SIZED_TRAINING, "{folder}/{code}-covered-test"),
        conditions=_SIZES,
    ),
    Task(
        name="2019",
        paper="SIGMORPHON 2019 Shared Task, task 1 (McCarthy et al. 2019)",
        repository="sigmorphon/2019",
        commit="8e6abdb405492cf2f92ad93adbe37e9a2d3afc2d",
        folder="sigmorphon2019",
        dev="task1/{source}--{code}/{code}-dev",
        gold="{folder}/{code}-test",
        other_files=(
            "{folder}/{code}-train-low",
            "{folder}/{source}-train-high",
            "{folder}/{code}-test-covered",
        ),
        surprise=_SURPRISE_2019,
    ),
    Task(
        name="2020",
        paper="SIGMORPHON 2020 Shared Task 0 (Vylomova et al. 2020)",
        repository="sigmorphon2020/task0-data",
        commit="0d24b945ac96e08aa5a2f0080fa4de465f91b40a",
        folder="sigmorphon2020",
        dev="{folder}/{code}.dev",
        gold="GOLD-TEST/{code}.tst",
        other_files=("{folder}/{code}.trn", "{folder}/{code}.tst"),
        family_folders=True,
    ),
    Task(
        name="2021",
        paper="SIGMORPHON 2021 Shared Task on Morphological Reinflection (Pimentel, Ryskina et al. 2021)",
        repository="sigmorphon/2021Task0",
        commit="a8b31713b838bdb32a9bd84a866ee7d330a0badb",
        folder="sigmorphon2021",
        dev="{folder}/{code}.dev",
        gold="part1/ground-truth/{code}.test",
        other_files=("{folder}/{code}.train", "{folder}/{code}.test"),
        predictions={
            "BME": "part1/submissions/BME/fixed",
            "GUClasp": "part1/submissions/guclasp",
            "TRM": "part1/submissions/baseline/vanila-transformer",
            "TRM+AUG": "part1/submissions/baseline/vanila-transformer-augment",
            "CHR-TRM": "part1/submissions/baseline/wuetal-transformer",
            "CHR-TRM+AUG": "part1/submissions/baseline/wuetal-transformer-augment",
        },
        prediction_files=("{code}.test",),
        references=("TRM", "TRM+AUG", "CHR-TRM", "CHR-TRM+AUG"),
        default_families=True,
    ),
    Task(
        name="2022",
        paper="SIGMORPHON-UniMorph 2022 Shared Task 0 (Kodner et al. 2022)",
        repository="sigmorphon/2022InflectionST",
        commit="e96ceb622317930741913ecf3c31604a00aa44a6",
        folder="sigmorphon2022",
        dev="{folder}/{code}.dev",
        gold="{folder}/{code}.gold",
        other_files=("{folder}/{code}_small.train", "{folder}/{code}_large.train", "{folder}/{code}.test"),
        conditions=("small", "large"),
        average="micro",
        exact=False,
        predictions={
            "CLUZH": "predictions/cluzh/part1",
            "Flexica": "predictions/umelb/part1",
            "OSU": "predictions/osu/part1",
            "TüMorph-FST": "predictions/tuemorph/fst",
            "TüMorph-Main": "predictions/tuemorph/main",
            "UBC": "predictions/ubc/part1",
        },
        prediction_files=("{code}_small.test", "{code}_large.test"),
    ),
    Task(
        name="2023",
        paper="SIGMORPHON-UniMorph 2023 Shared Task 0 (Goldman et al. 2023)",
        repository="sigmorphon/2023InflectionST",
        commit="e7f1b325b76b41e9ead998e449b17ec1cf536a9c",
        folder="sigmorphon2023",
        dev="part1/data/{code}.dev",
        gold="{folder}/{code}.tst",
        other_files=("{folder}/{code}.trn", "{folder}/{code}.covered.dev", "{folder}/{code}.covered.tst"),
        exact=False,
        surprise=("afb", "bel", "deu", "klr", "nav", "san", "sme", "sqi"),
    ),
)
TASKS = {task.name: task for task in _RECORDS}
