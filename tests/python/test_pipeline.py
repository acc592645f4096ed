import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import kadapt


def nmse_db(y, prediction):
    return 10 * np.log10(np.mean(np.abs(y - prediction) ** 2) / np.var(y))


def test_auto_finds_a_delayed_saturating_system(rng):
    u = rng.normal(size=4000)
    clean = np.tanh(lfilter([0] * 20 + [1, 0.5], 1, u))
    auto = kadapt.Auto()
    prediction = auto.run(u, clean + 0.01 * rng.normal(size=4000))
    assert nmse_db(clean[3000:], prediction[3000:]) < -35
    assert nmse_db(clean[3000:], kadapt.Pipeline(**auto.choice).run(u, clean)[3000:]) < -30


def test_a_free_run_follows_a_recursive_system(rng):
    u = rng.normal(size=1500)
    y = lfilter([1, 0.3], [1, -0.8], u)
    model = kadapt.Pipeline("rls", lags=range(2), target_lags=[1], reg=1e-9)
    model.run(u[:1000], y[:1000])
    assert_allclose(model.free_run(u[1000:]), y[1000:], atol=1e-3)


def test_a_series_is_forecast():
    wave = np.sin(0.3 * np.arange(620))
    auto = kadapt.Auto()
    auto.run(wave[:600])
    assert_allclose(pickle.loads(pickle.dumps(auto)).forecast(20), wave[600:], atol=0.01)


def test_missing_values_are_refused_or_skipped():
    u, d = kadapt.generate("wiener", 500)
    d[100] = np.nan
    with pytest.raises(kadapt.SampleError, match="100"):
        kadapt.Auto().run(u, d)
    assert np.isfinite(kadapt.Auto(missing="skip").run(u, d)[101:]).all()


def test_the_variance_covers_the_errors(rng):
    X = rng.uniform(-2, 2, (3000, 1))
    y = np.sin(2 * X[:, 0]) + 0.1 * rng.normal(size=3000)
    prediction, variance = kadapt.Pipeline("hybrid").run(X, y, return_variance=True)
    assert np.mean(((y - prediction) ** 2 < 4 * variance)[1500:]) == pytest.approx(0.954, abs=0.03)


def test_tuning_improves_on_a_poor_default(rng):
    X = rng.normal(size=(3000, 4))
    y = X.sum(axis=1) + rng.normal(size=3000)
    tuned = kadapt.tune(kadapt.Pipeline("nlms"), X, y)
    assert np.mean((y - tuned.run(X, y))[1000:] ** 2) < 1.1
