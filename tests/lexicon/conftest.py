import pytest

import reinflect
from reinflect.lexicon.learning import Learner


@pytest.fixture
def brief(monkeypatch):
    """Sets how many steps each training takes. The prior learns the toy language in few."""
    fit, steps = Learner.fit, {"steps": 60, "batch_size": 16}

    def briefly(self, *rows, **options):
        return fit(self.with_settings(**steps), *rows, **options)

    monkeypatch.setattr(Learner, "fit", briefly)
    return steps


@pytest.fixture
def nouns(toy):
    """Forty lemmas of a regular language, in three cells each."""
    return reinflect.read(toy / "aaa.train")[["lemma", "form", "tags"]][:120]
