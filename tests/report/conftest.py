"""Small tasks whose right figures can be counted by hand."""

import pytest

from reinflect.corpus.tasks.layouts import Dataset
from reinflect.scoring.evaluation import evaluate
from reinflect.scoring.facts import DevScore, SystemFacts


@pytest.fixture
def scored(write, tmp_path):
    """Evaluate systems given as {system: {language: how many items, from the first, are right}}.

    Each language has 100 items. `seen` tells for a language how many of its first lemmas are in train.
    """

    def evaluate_counts(systems, seen=None, **options):
        for language in {language for own in systems.values() for language in own}:
            write(f"task/{language}.test", *(f"{language}{at}|{language}{at}s|N;PL" for at in range(100)))
            known = range((seen or {}).get(language, 50))
            write(f"task/{language}.train", *(f"{language}{at}|{language}{at}|N;SG" for at in known))
        for number, own in enumerate(systems.values()):
            for language, right in own.items():
                forms = (f"{language}{at}{'s' if at < right else 'en'}" for at in range(100))
                write(f"system{number}/{language}.txt", *forms)
        folders = {name: tmp_path / f"system{number}" for number, name in enumerate(systems)}
        return evaluate(tmp_path / "task", folders, **options)

    return evaluate_counts


@pytest.fixture
def experiment(write):
    """Two languages, three training sizes and two splits. `knn` gets 10 more right with each of them."""
    datasets, predictions = [], {"knn": {}, "trm": {}}
    for language in ("aa", "bb"):
        for split in (1, 2):
            words = [f"{language}{split}w{at}" for at in range(100)]
            gold = write(f"{language}{split}.test", *(f"{word}|{word}s|N;PL" for word in words))
            for size, step in {"1000": 2, "full": 3, "200": 1}.items():
                name = f"{language}_{size}_split{split}"
                train = write(f"{name}.train", *(f"x{at}|x{at}s|N;PL" for at in range(5 * step)))
                datasets.append(
                    Dataset(name=name, language=language, train=train, gold=gold, condition=size, split=split)
                )
                for system, right in {"knn": 40 + 10 * (step + split), "trm": 55 + step}.items():
                    forms = (word + ("s" if at < right else "") for at, word in enumerate(words))
                    predictions[system][name] = write(f"{system}/{name}.txt", *forms)
    variants = (DevScore("k=1", {"k": 1}, 61.5), DevScore("k=3", {"k": 3}, 70.25, chosen=True))
    facts = {
        "knn": SystemFacts(seconds=3725, variants=variants),
        "trm": SystemFacts(seconds=2, caveats=("not of its published size",)),
    }
    return evaluate(datasets, predictions, facts=facts)
