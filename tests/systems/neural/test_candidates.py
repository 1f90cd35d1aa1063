from dataclasses import replace

import numpy as np
import pytest

import reinflect
from reinflect.systems.neural.decoding import candidates


def with_settings(folder, **values):
    model = reinflect.load(folder, "cpu")
    model.stored = replace(model.stored, settings=replace(model.settings, **values))
    return model


@pytest.mark.parametrize("sure_above", [0.75, 1])
def test_candidates_of_either_direction_have_the_mean_of_both(toy, tiny, sure_above):
    own = {"steps": 20, "ensemble": 2, "reranking": 0, "sure_above": sure_above}
    model = reinflect.train(toy / "aaa.train", toy / "aaa.dev", settings=tiny | own)
    found = model.nbest(toy / "aaa.test", 4)
    assert len(found) == 4 * 30
    scores = model.score(found[["lemma", "form", "tags"]])["log_probability"]
    assert np.log(found["probability"]).tolist() == pytest.approx(scores.tolist(), abs=1e-3)


def test_rows_with_a_sure_form_are_not_read_backwards(toy, toy_model, monkeypatch):
    read, encode = [], candidates.encode

    def counting(network, source):
        read.append(len(source.units))
        return encode(network, source)

    monkeypatch.setattr(candidates, "encode", counting)
    thorough = with_settings(toy_model, sure_above=1).predict(toy / "aaa.test")
    assert sum(read) == 60
    read.clear()
    assert with_settings(toy_model).predict(toy / "aaa.test").equals(thorough)
    assert 30 <= sum(read) < 45


def test_greedy_forms_are_those_of_float32_in_either_precision(toy, tiny, tmp_path):
    reinflect.train(
        toy / "aaa.train", toy / "aaa.dev", out=tmp_path / "unsure", settings=tiny | {"steps": 40}
    )
    plain, fast = (with_settings(tmp_path / "unsure", precision=each) for each in ("float32", "bfloat16"))
    assert fast.predict(toy / "aaa.test", beam=1).equals(plain.predict(toy / "aaa.test", beam=1))
