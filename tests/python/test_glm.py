import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge

import kadapt
from kadapt import GLM

links = sm.families.links
CASES = {
    "normal": ({"family": "normal"}, sm.families.Gaussian()),
    "bernoulli": ({"family": "bernoulli"}, sm.families.Binomial()),
    "poisson": ({"family": "poisson"}, sm.families.Poisson()),
    "gamma": ({"family": "gamma"}, sm.families.Gamma(links.Log())),
    "inverse": ({"family": "gamma", "link": "inverse"}, sm.families.Gamma()),
}
ONE_TO_EIGHT = np.arange(1.0, 9)[:, None]


def draw(case, eta, rng):
    mean = CASES[case][1].link.inverse(eta + 4 if case == "inverse" else eta)
    if case in ("gamma", "inverse"):
        return rng.gamma(5, mean / 5)
    if case == "bernoulli":
        return rng.binomial(1, mean)
    return rng.poisson(mean) if case == "poisson" else rng.normal(mean)


def test_worked_examples():
    labels = [0, 0, 1, 0, 1, 0, 1, 1]
    logistic = GLM("bernoulli").fit(ONE_TO_EIGHT, labels)
    assert_allclose([logistic.intercept_, *logistic.coef_], [-2.673380, 0.594084], atol=1e-6)
    errors = [logistic.intercept_standard_error_, *logistic.standard_errors_]
    assert_allclose([*errors, logistic.deviance_], [2.120728, 0.432242, 8.449581], atol=2e-6)
    ridge = GLM("bernoulli", alpha=1).fit(ONE_TO_EIGHT, labels)
    assert_allclose([ridge.intercept_, *ridge.coef_], [-2.280813, 0.506847], atol=2e-6)
    counts = GLM("poisson").fit(ONE_TO_EIGHT, [1, 0, 2, 3, 3, 6, 8, 13])
    assert_allclose(
        [counts.intercept_, *counts.coef_, counts.deviance_],
        [-0.845079, 0.425296, 2.626436],
        atol=1e-6,
    )


@pytest.mark.filterwarnings("ignore:The InversePower link")
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("rows", "weighted"), [(300, False), (300, True), (20_000, True)])
def test_equals_statsmodels(rng, case, rows, weighted):
    options, family = CASES[case]
    x = rng.standard_normal((rows, 5)) * [1, 100, 0.01, 1, 1] + [0, 0, 0, 2000, 0]
    weights = rng.uniform(0.5, 2, rows) if weighted else None
    offset = rng.uniform(0, 0.5, rows) if weighted else None
    y = draw(case, (x - x.mean(0)) / x.std(0) @ [0.5, -0.3, 0.2, 0.1, 0], rng)
    design = sm.add_constant(x, prepend=False)
    peer = sm.GLM(y, design, family, offset=offset, var_weights=weights).fit(
        tol=1e-13, tol_criterion="params", rtol=1e-11
    )
    model = GLM(**options).fit(x, y, weights, offset)
    assert model.converged_
    assert_allclose([*model.coef_, model.intercept_], peer.params, rtol=1e-6, atol=1e-7)
    assert_allclose([*model.standard_errors_, model.intercept_standard_error_], peer.bse, rtol=1e-6)
    assert_allclose([model.deviance_, model.dispersion_], [peer.deviance, peer.scale], rtol=1e-6)
    mean, error = model.predict(x, offset, return_std=True)
    assert_allclose(mean, peer.fittedvalues, rtol=1e-6, atol=1e-7)
    assert_allclose(error, peer.get_prediction(design, offset=offset).se_mean, rtol=1e-5)


@pytest.mark.parametrize("intercept", [True, False])
def test_ridge_priors_equal_scikit_learn(rng, intercept):
    x = rng.standard_normal((80, 6)) + 1
    y = x[:, 0] - x[:, 1] + rng.standard_normal(80)
    expected = Ridge(3, fit_intercept=intercept).fit(x, y).coef_
    assert_allclose(GLM(alpha=3, fit_intercept=intercept).fit(x, y).coef_, expected)
    peer = LogisticRegression(C=0.25, fit_intercept=intercept, solver="newton-cholesky", tol=1e-12)
    model = GLM("bernoulli", alpha=4, fit_intercept=intercept).fit(x, y > 0)
    assert_allclose(model.coef_, peer.fit(x, y > 0).coef_[0], atol=1e-7)


@pytest.mark.parametrize(
    ("family", "x", "y"),
    [
        ("bernoulli", [1, 2, 2, 3], [0, 0, 1, 1]),
        ("bernoulli", [1, 2, 3, 4], [0, 0, 1, 1]),
        ("bernoulli", [1, 2, 3, 4], [1, 1, 1, 1]),
        ("poisson", [0, 0, 1, 1], [0, 0, 3, 5]),
    ],
)
def test_separation_is_reported(family, x, y):
    with pytest.warns(ConvergenceWarning, match="separable"):
        model = GLM(family).fit(np.c_[x], y)
    assert (model.status_, model.converged_) == ("separation", False)
    assert np.isfinite(model.predict(np.c_[x])).all()


def test_a_prior_cures_separation_and_a_steep_slope_is_none(rng):
    assert GLM("bernoulli", alpha=0.01).fit(np.c_[[1, 2, 3, 4]], [0, 0, 1, 1]).converged_
    x = rng.standard_normal((3000, 1))
    assert GLM("bernoulli").fit(x, x[:, 0] + 0.01 * rng.standard_normal(3000) > 0).converged_


def test_the_iteration_limit_is_reported():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        model = GLM("poisson", max_iter=1).fit(ONE_TO_EIGHT, [1, 0, 2, 3, 3, 6, 8, 130])
    assert model.status_ == "iteration limit"


def test_a_repeated_column_changes_no_prediction(rng):
    x = rng.standard_normal((100, 2))
    y = rng.poisson(np.exp(x[:, 0]))
    wider = np.c_[x, x @ [1, 2], np.ones(100)]
    model = GLM("poisson").fit(wider, y)
    assert model.rank_ == 3
    assert_allclose(
        model.predict(wider), sm.GLM(y, sm.add_constant(x), sm.families.Poisson()).fit().mu
    )


@pytest.mark.parametrize(("family", "value"), [("bernoulli", 2), ("poisson", -1), ("gamma", 0)])
def test_an_impossible_target_names_its_row(family, value):
    with pytest.raises(kadapt.SampleError, match="row 2"):
        GLM(family).fit(np.c_[[1, 2, 3]], [1, 1, value])


@pytest.mark.parametrize("name", ["nystrom", "fourier"])
def test_kernel_logistic_regression_finds_a_ring(rng, name):
    x, new = rng.standard_normal((2, 1500, 2))
    model = GLM("bernoulli", alpha=0.01, map=name).fit(x, np.hypot(*x.T) < 1)
    assert np.mean((model.predict(new) > 0.5) == (np.hypot(*new.T) < 1)) > 0.97


@pytest.mark.parametrize("case", ["bernoulli", "poisson", "gamma"])
@pytest.mark.parametrize("name", ["rls", "nlms", "hybrid", "klms", "nys-klms"])
def test_the_likelihoods_are_losses_for_streams(rng, case, name):
    x = rng.standard_normal((6000, 2))
    eta = x @ [0.8, -0.5]
    y, family = draw(case, eta, rng), CASES[case][1]
    prediction = kadapt.make(name, loss=case).run(x, y)
    late = slice(3000, None)
    best = family.deviance(y[late], family.link.inverse(eta[late]))
    constant = family.deviance(y[late], np.full(3000, y.mean()))
    assert family.deviance(y[late], prediction[late]) < best + 0.5 * (constant - best)
