"""River, matplotlib, and the package without any optional library."""

import subprocess
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose
from river import checks

import kadapt


def test_the_river_adapter_passes_rivers_checks():
    model = kadapt.river.FilterRegressor()
    for check in checks.yield_checks(model):
        check(model.clone())


def test_the_river_adapter_learns(rng):
    model = kadapt.river.FilterRegressor("rls")
    for a, b in rng.normal(size=(400, 2)):
        model.learn_one({"a": a, "b": b}, 2 * a - b)
    assert model.predict_one({"b": 1, "a": 3}) == pytest.approx(5, abs=0.1)


def test_plots_draw_the_numbers():
    y = np.tile([1.0, -1.0], 100)
    assert_allclose(kadapt.plot.learning_curve(y, 0.9 * y).lines[0].get_ydata(), -20)
    assert_allclose(kadapt.plot.prediction(y, y / 2, last=10).lines[1].get_ydata(), y[-10:] / 2)
    f = kadapt.LMS(step=0.1)
    f.weights = [3.0, 4.0]
    assert_allclose(kadapt.plot.weights(f).containers[0].markerline.get_ydata(), [3, 4])
    pyplot.close("all")


def test_numpy_alone_is_enough():
    code = """
import sys
sys.modules.update(dict.fromkeys(["sklearn", "scipy", "pandas", "matplotlib", "river", "dask"]))
import kadapt
X = [[0.0], [1.0], [2.0], [3.0]]
slope = kadapt.GLM().fit(X, [1, 3, 5, 7]).coef_[0]
print(*kadapt.SVC().fit(X, list("aabb")).predict(X), round(slope, 9))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "a a b b 2.0\n"
