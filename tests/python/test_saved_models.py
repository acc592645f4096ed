"""Files written by earlier releases; tests/models/write.py says what each has learned."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kadapt

FOLDER = Path(__file__).parents[1] / "models"
FILES = sorted(FOLDER.glob("*/*.model"))
each_file = pytest.mark.parametrize("path", FILES, ids=lambda p: f"{p.parent.name}/{p.stem}")


def test_every_filter_has_a_file():
    assert set(kadapt.names()) <= {path.stem for path in FILES}


@each_file
def test_it_opens_whole(path, tmp_path):
    kadapt.load(path).save(tmp_path / "again")
    old, new = path.read_bytes(), (tmp_path / "again").read_bytes()
    if old[12:16] != new[12:16]:
        pytest.skip("a migration changes the bytes")
    assert new == old


@each_file
def test_it_knows_what_it_learned_and_learns_on(path):
    model = kadapt.load(path)
    if isinstance(model, kadapt.SpikeProp):
        assert_allclose(model.predict([[0, 0], [0, 6]]), [[10], [16]], atol=0.5)
        return
    x = np.tile([1.0, -1, -1, 1], 10)
    assert_allclose(model.predict(x[:, None]), x, atol=0.25)
    if hasattr(model, "run"):
        assert_allclose(model.run(x, x)[-8:], x[-8:], atol=0.25)
