import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import kadapt
from kadapt.sklearn import ConvolutionFeatures, FilterRegressor, Nystrom, RandomFourier


@pytest.fixture
def surface(rng):
    x = rng.uniform(-2, 2, (900, 2))
    return x, np.sin(2 * x[:, 0]) * x[:, 1] + 0.05 * rng.standard_normal(900)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        FilterRegressor(),
        FilterRegressor("nys-klms", budget=64),
        Nystrom(),
        Nystrom(kernel="precomputed"),
        RandomFourier(),
        ConvolutionFeatures(size=1),
        kadapt.LocalRegression(),
        kadapt.GLM(),
        kadapt.GLM("poisson", alpha=1),
        kadapt.SVC(),
        kadapt.SVC(kernel="linear"),
        kadapt.SVR(),
        kadapt.KernelRidge(),
    ],
    ids=repr,
)
def test_passes_check_estimator(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert len(results) > 30
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


def test_a_grid_search_sets_the_filters_own_options(surface):
    pipeline = make_pipeline(StandardScaler(), FilterRegressor("klms", step=0.4))
    search = GridSearchCV(pipeline, {"filterregressor__sigma": [0.01, 0.4, 30]}, cv=3).fit(*surface)
    assert search.best_score_ > 0.9
    assert (
        search.best_estimator_[-1].filter_.settings.items() >= {"sigma": 0.4, "step": 0.4}.items()
    )


@pytest.mark.parametrize("features", [Nystrom(100), RandomFourier(300)], ids=repr)
def test_features_feed_a_linear_model(surface, features):
    grid = {f"{type(features).__name__.lower()}__sigma": [0.02, 1]}
    assert (
        GridSearchCV(make_pipeline(features, Ridge(1e-3)), grid, cv=3).fit(*surface).best_score_
        > 0.98
    )


@pytest.mark.parametrize(
    ("features", "tolerance"),
    [(Nystrom(150, sigma=1), 1e-3), (RandomFourier(20_000, sigma=1), 0.04)],
)
def test_products_of_features_approximate_the_kernel(surface, features, tolerance):
    x = surface[0][:300]
    z = features.fit_transform(x)
    assert_allclose(z @ z.T, rbf_kernel(x, gamma=0.5), atol=tolerance)


def test_precomputed_nystrom_reproduces_its_kernel(surface):
    train, new = surface[0][:60], surface[0][60:90]
    features = Nystrom(kernel="precomputed").fit(laplacian_kernel(train))
    z_train, z_new = (features.transform(laplacian_kernel(x, train)) for x in (train, new))
    assert_allclose(z_new @ z_train.T, laplacian_kernel(new, train), atol=1e-9)


@pytest.mark.parametrize("name", ["hybrid", "auto"])
def test_the_regressor_gives_honest_bands(surface, name):
    x, y = surface
    mean, spread = FilterRegressor(name).fit(x[:700], y[:700]).predict(x[700:], return_std=True)
    assert np.std(mean - y[700:]) < 0.1
    assert np.mean(np.abs(mean - y[700:]) < 2 * spread) > 0.9
