import pytest

from reinflect.scoring.evaluation import evaluate


@pytest.fixture
def scored(write, tmp_path):
    """Takes each language's size, and for each system the positions that it gets right in each language."""

    def run(sizes, systems, **options):
        for language, n in sizes.items():
            write(f"gold/{language}.test", *(f"w{at}|w{at}s|N;PL" for at in range(n)))
        for system, languages in systems.items():
            for language, right in languages.items():
                forms = (f"w{at}s" if at in right else f"w{at}" for at in range(sizes[language]))
                write(f"{system}/{language}.txt", *forms)
        return evaluate(tmp_path / "gold", {name: tmp_path / name for name in systems}, **options)

    return run
