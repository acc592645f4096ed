"""The catalogue's classes, as Python users meet them."""

import copy
import inspect
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import kadapt


@pytest.fixture
def data(rng):
    X = rng.normal(size=(400, 3))
    return X, np.sin(X[:, 0]) + X[:, 1] * X[:, 2]


def plain_klms(X, y, step, sigma):
    weights, predictions = np.zeros(len(X)), np.zeros(len(X))
    for n, x in enumerate(X):
        predictions[n] = weights @ np.exp(-((X - x) ** 2).sum(axis=1) / (2 * sigma**2))
        weights[n] = step * (y[n] - predictions[n])
    return predictions, weights


def test_klms_is_the_plain_recursion(data):
    expected, weights = plain_klms(*data, 0.5, 1.2)
    f = kadapt.KLMS(step=0.5, sigma=1.2)
    assert_allclose(f.run(*data), expected, atol=1e-12)
    assert_allclose(f.weights, weights, atol=1e-12)
    assert_allclose(f.centres, data[0])


@pytest.mark.parametrize("name", kadapt.names())
def test_every_filter_has_a_class_that_updates_runs_and_pickles_alike(name, data, tmp_path):
    X, y = data[0][:, 0], data[1] / 4
    whole = kadapt.make(name, taps=4, warmup=50).run(X, y)
    f = kadapt.make(name, taps=4, warmup=50)
    first = [f.update(x, target) for x, target in zip(X[:100], y[:100], strict=True)]
    f.save(tmp_path / "model")
    for twin in (pickle.loads(pickle.dumps(f)), copy.deepcopy(f), kadapt.load(tmp_path / "model")):
        assert type(twin) is type(f)
        assert_allclose(np.r_[first, twin.run(X[100:], y[100:])], whole, atol=1e-6)
    assert "warmup" in inspect.signature(type(f)).parameters
    assert (
        f"class {type(f).__name__}(" in Path(kadapt.__file__).with_name("filters.pyi").read_text()
    )


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda a: a.astype(np.int16),
        lambda a: a.astype(">f8"),
        lambda a: np.repeat(a, 2, axis=0)[::2],
        lambda a: a[::-1].copy()[::-1],
        lambda a: np.repeat(a, 2, axis=-1)[..., ::2],
        lambda a: pd.DataFrame(a) if a.ndim == 2 else pd.Series(a),
    ],
)
def test_any_layout_gives_the_same_result(convert, data):
    X, y = (np.round(10 * part) for part in data)
    expected, _ = plain_klms(X, y, 0.5, 10)
    assert_allclose(
        kadapt.KLMS(step=0.5, sigma=10).run(convert(X), convert(y)), expected, atol=1e-9
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
def test_the_type_that_goes_in_comes_out(dtype, rng):
    turn = 1j if np.dtype(dtype).kind == "c" else 1
    u = (rng.normal(size=2000) + turn * rng.normal(size=2000)).astype(dtype)
    taps = np.array([1, 0.5 * turn, -0.25])
    f = kadapt.make("nlms", taps=3)
    assert f.run(u, np.convolve(u, taps)[:2000].astype(dtype)).dtype == dtype
    assert_allclose(f.weights, taps, atol=1e-4)


@given(st.lists(st.integers(0, 300), max_size=5))
def test_cuts_do_not_matter(cuts):
    u, d = kadapt.generate("wiener", 300)
    f = kadapt.NysKLMS(taps=3, warmup=100)
    parts = [
        f.run(*part)
        for part in zip(np.split(u, sorted(cuts)), np.split(d, sorted(cuts)), strict=True)
    ]
    assert_allclose(np.concatenate(parts), kadapt.NysKLMS(taps=3, warmup=100).run(u, d), atol=1e-9)


def test_weights_can_be_set_and_reset_forgets_them():
    f = kadapt.LMS(step=0.1)
    f.weights = [1.0, 2.0]
    assert f.predict([3.0, 4.0]) == 11
    f.reset()
    assert f.predict([[3.0, 4.0]]) == [0]


def test_columns_are_matched_by_name(data):
    table = pd.DataFrame(data[0], columns=["a", "b", "c"])
    f = kadapt.RLS()
    f.run(table, data[1])
    assert_array_equal(f.predict(table[["c", "a", "b"]]), f.predict(data[0]))


def test_a_bad_sample_names_its_row_and_changes_nothing(data):
    X, y = data
    f = kadapt.NLMS(step=0.5)
    f.run(X, y)
    before = f.weights
    y[7] = np.nan
    with pytest.raises(kadapt.SampleError) as refusal:
        f.run(X, y)
    assert refusal.value.row == 7
    with pytest.raises(kadapt.SampleError):
        f.update(X[0], np.inf)
    assert_array_equal(f.weights, before)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: kadapt.make("klsm"), "klms"),
        (lambda: kadapt.KLMS(sigam=1), "sigma"),
        (lambda: kadapt.KLMS(step=-1), "step"),
        (lambda: kadapt.KLMS().run([[1, 2]], [1, 2]), "shapes"),
        (lambda: kadapt.KLMS().run([["a"]], [1]), "numbers"),
        (lambda: kadapt.LMS(step=50).run(*kadapt.generate("wiener")), "diverge"),
    ],
)
def test_mistakes_name_their_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_two_threads_on_one_filter_lose_no_sample(data):
    f = kadapt.KLMS(sigma=1.0, step=0.1)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (f.run(*data), f.update(data[0][0], 1.0)), range(8)))
    assert f.size == 8 * 401


@pytest.mark.parametrize(
    "work", ["kadapt.KLMS(sigma=1.0, budget=10**6).run(X, y)", "kadapt.SVC(C=1e6).fit(X, y > 0)"]
)
def test_ctrl_c_interrupts(work):
    code = f"""
import kadapt.estimators, numpy as np
X, y = np.random.rand(10**6, 8), np.random.randn(10**6)
print(flush=True)
{work}
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
        finally:
            child.kill()


def test_compression_keeps_the_error_of_a_large_klms():
    series = kadapt.generate("mackey-glass", 4010, noise=0.02)
    X, y = np.lib.stride_tricks.sliding_window_view(series[:-1], 10), series[10:]
    f = kadapt.KLMS(step=0.2, sigma=0.7)
    f.run(X[:3000], y[:3000])
    small = f.compress(100)
    errors = [np.mean((y[3000:] - model.predict(X[3000:])) ** 2) for model in (f, small)]
    assert (f.size, small.size) == (3000, 100)
    assert 10 * np.log10(errors[1] / errors[0]) < 0.5


def test_theory_gives_the_wiener_solution():
    correlation = np.array([[2.0, 0.5], [0.5, 1.0]])
    assert_allclose(
        kadapt.LMSTheory(correlation).wiener_solution([1, 0]), np.linalg.solve(correlation, [1, 0])
    )
