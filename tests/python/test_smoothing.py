from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor

import kadapt
from kadapt import LocalRegression

WEIGHTINGS = {
    "tricube": lambda t: np.clip(1 - t**3, 0, None) ** 3,
    "epanechnikov": lambda t: np.clip(1 - t**2, 0, None),
    "gaussian": lambda t: np.exp(-(t**2) / 2),
    "uniform": lambda t: (t <= 1) * 1.0,
}


def column(values):
    return np.asarray(values, float)[:, None]


def plain_rows(x, at, width, degree, kernel, weights=1.0):
    """What each coefficient of the local polynomial takes from each target."""
    root = np.sqrt(WEIGHTINGS[kernel](np.abs(x - at) / width) * weights)
    basis = np.vander((x - at) / width, degree + 1, increasing=True)
    return np.linalg.pinv(basis * root[:, None]) * root / width ** np.arange(degree + 1)[:, None]


@pytest.fixture
def wave(rng):
    x = np.sort(rng.uniform(0, 10, 300))
    return x, np.sin(x) + 0.3 * rng.standard_normal(300)


@pytest.mark.parametrize(("degree", "expected"), [(0, 7.723404), (1, 10.551303), (2, 10.512070)])
def test_worked_example(degree, expected):
    model = LocalRegression(bandwidth=4, degree=degree, kernel="epanechnikov")
    model.fit(column(range(1, 9)), [1, 0, 2, 3, 3, 6, 8, 13])
    assert model.predict([[7.5]]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("span", [0.03, 0.2, 2 / 3, 1])
@pytest.mark.parametrize("iterations", [0, 3])
def test_equals_lowess(wave, span, iterations):
    x, y = wave
    y[::37] += 4
    model = LocalRegression(span, robust_iterations=iterations).fit(column(x), y)
    expected = sm.nonparametric.lowess(y, x, span, iterations, return_sorted=False)
    assert_allclose(model.predict(column(x)), expected, atol=1e-7)


@pytest.mark.parametrize(("kind", "degree"), [("lc", 0), ("ll", 1)])
@pytest.mark.parametrize("widths", [[0.4], [0.5, 30]])
def test_equals_kernelreg(rng, kind, degree, widths):
    x, new = rng.standard_normal((2, 120, len(widths))) * np.array(widths) * 2
    y = np.sin(x[:, 0]) + 0.1 * rng.standard_normal(120)
    expected, _ = sm.nonparametric.KernelReg(y, x, "c" * len(widths), kind, widths).fit(new)
    model = LocalRegression(bandwidth=widths, degree=degree, kernel="gaussian").fit(x, y)
    assert_allclose(model.predict(new), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "inputs", "options"),
    [
        ("constant", ["a"], {"span": 0.25, "degree": 0}),
        ("linear", ["a"], {"span": 0.3}),
        ("quadratic", ["a"], {"span": 0.45, "degree": 2}),
        ("wide", ["a"], {"span": 1.5, "degree": 2}),
        ("weighted", ["a"], {"span": 0.3}),
        ("robust", ["a"], {"span": 0.3, "robust_iterations": 3}),
        ("plane", ["a", "b"], {"span": 0.4}),
        ("surface", ["a", "b"], {"span": 0.6, "degree": 2}),
    ],
)
def test_equals_r_loess(name, inputs, options):
    table = pd.read_csv(Path(__file__).parent / "data" / "loess.csv")
    weights = table.w if name == "weighted" else None
    model = LocalRegression(**options).fit(table[inputs].to_numpy(), table.y, weights)
    new = table[[f"new_{key}" for key in inputs]].to_numpy()
    values, errors = model.predict(new, return_std=True)
    assert_allclose(values, table[name], atol=1e-6)
    if name not in ("weighted", "robust"):  # R estimates the noise differently in those
        assert_allclose(errors, table[f"{name}_se"], atol=1e-6)


def test_uniform_weights_give_the_nearest_neighbour_mean(wave, rng):
    x, y = wave
    new = column(rng.uniform(-1, 11, 50))
    model = LocalRegression(15 / 300, degree=0, kernel="uniform").fit(column(x), y)
    assert_allclose(model.predict(new), KNeighborsRegressor(15).fit(column(x), y).predict(new))


@given(
    seed=st.integers(0, 1000),
    degree=st.integers(0, 3),
    kernel=st.sampled_from(list(WEIGHTINGS)),
    width=st.floats(0.5, 20),
    origin=st.sampled_from([0, 1.7e9]),
)
def test_values_and_slopes_equal_a_plain_fit(seed, degree, kernel, width, origin):
    rng = np.random.default_rng(seed)
    x, weights = origin + rng.uniform(0, 10, 400), rng.uniform(0.2, 3, 400)
    y, new = rng.standard_normal(400), origin + rng.uniform(0, 10, 60)
    model = LocalRegression(bandwidth=width, degree=degree, kernel=kernel).fit(
        column(x), y, weights
    )
    plain = np.array([plain_rows(x, at, width, degree, kernel, weights) @ y for at in new])
    assert_allclose(model.predict(column(new)), plain[:, 0], atol=1e-7)
    for order, factorial in [(1, 1), (2, 2), (3, 6)][:degree]:
        found = model.derivative(column(new), order)[:, 0]
        assert_allclose(found, factorial * plain[:, order], atol=1e-6, rtol=1e-6)


@pytest.mark.parametrize("shape", ["uniform", "clustered", "heavy-tailed"])
def test_running_sums_stay_exact_over_many_rows(rng, shape):
    count = 200_000
    x = {
        "uniform": rng.uniform(size=count),
        "clustered": rng.integers(0, 5, count) * 1e3 + rng.standard_normal(count) * 1e-2,
        "heavy-tailed": rng.standard_cauchy(count),
    }[shape]
    y = rng.standard_normal(count)
    smooth = kadapt.smooth(y, x, span=0.05, degree=2)
    for i in [*rng.integers(0, count, 12), x.argmin(), x.argmax()]:
        width = np.partition(np.abs(x - x[i]), 9999)[9999]
        near = np.abs(x - x[i]) <= width
        assert smooth[i] == pytest.approx(
            plain_rows(x[near], x[i], width, 2, "tricube")[0] @ y[near], abs=1e-7
        )


@pytest.mark.parametrize("criterion", ["loo", "gcv"])
def test_the_chosen_width_minimises_its_criterion(wave, criterion):
    x, y = wave

    def score(width):
        smoother = np.array([plain_rows(x, at, width, 1, "tricube")[0] for at in x])
        leverage = np.diag(smoother) if criterion == "loo" else np.trace(smoother) / len(x)
        return np.mean(((y - smoother @ y) / (1 - leverage)) ** 2)

    chosen = LocalRegression(adaptive=False, criterion=criterion).fit(column(x), y).bandwidth_[0]
    assert score(chosen) < 1.002 * min(score(width) for width in np.geomspace(0.3, 5, 25))


def test_the_default_recovers_the_curve(wave):
    x, y = wave
    model = LocalRegression().fit(column(x), y)
    values, errors = model.predict(column(x), return_std=True)
    assert np.std(values - np.sin(x)) < 0.1
    assert np.mean(np.abs(values - np.sin(x)) < 2 * errors) > 0.8


@pytest.mark.parametrize("degree", range(4))
@pytest.mark.parametrize("iterations", [0, 3])
def test_ties_give_their_mean(degree, iterations):
    model = LocalRegression(0.4, degree=degree, robust_iterations=iterations)
    model.fit(column([0, 0, 0, 0, 1, 1, 1, 1]), range(1, 9))
    assert_allclose(model.predict([[0], [1]]), [2.5, 6.5])


@pytest.mark.parametrize("kernel", WEIGHTINGS)
@pytest.mark.parametrize("degree", range(4))
def test_an_empty_neighbourhood_gives_the_nearest_rows(kernel, degree):
    model = LocalRegression(bandwidth=0.01, degree=degree, kernel=kernel)
    model.fit(column([0, 10, 10]), [1, 4, 6])
    assert_allclose(model.predict([[-50], [2], [8], [1e6]]), [1, 1, 5, 5])


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_very_few_rows_of_a_line(count):
    x = column(range(count))
    assert_allclose(LocalRegression().fit(x, 2 * x[:, 0] + 1).predict(x), 2 * x[:, 0] + 1)


@pytest.mark.parametrize(
    ("family", "peer"),
    [("poisson", sm.families.Poisson()), ("bernoulli", sm.families.Binomial())],
)
def test_local_likelihood_is_a_weighted_glm(rng, family, peer):
    x = rng.uniform(0, 6, 400)
    mean = peer.link.inverse(np.sin(x))
    y = rng.poisson(mean) if family == "poisson" else rng.binomial(1, mean)
    model = LocalRegression(bandwidth=1.5, family=family).fit(column(x), y)
    for at in (0.5, 3, 5):
        near = np.abs(x - at) < 1.5
        weights = WEIGHTINGS["tricube"](np.abs(x[near] - at) / 1.5)
        fit = sm.GLM(y[near], sm.add_constant(x[near] - at), peer, var_weights=weights).fit()
        assert model.predict([[at]]) == pytest.approx(peer.link.inverse(fit.params[0]), abs=1e-6)
    chosen = LocalRegression(family=family).fit(column(x), y)
    assert np.mean(np.abs(chosen.predict(column(x)) - mean)) < 0.15 * mean.mean()
