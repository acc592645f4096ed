import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, kernel_ridge, svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.preprocessing import scale

from kadapt import SVC, SVR, KernelRidge

KERNELS = [
    {"kernel": "rbf"},
    {"kernel": "rbf", "gamma": 0.3},
    {"kernel": "linear"},
    {"kernel": "poly", "coef0": 1, "degree": 2},
    {"kernel": "sigmoid", "gamma": 0.005},
]


def bundled(name):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return scale(x), y


def test_xor_has_equal_weights():
    x = [[1, 1], [-1, -1], [1, -1], [-1, 1]]
    model = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=10, tol=1e-9).fit(x, [0, 0, 1, 1])
    assert_allclose(np.abs(model.dual_coef_), 1 / 8)
    assert model.intercept_ == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("options", KERNELS, ids=str)
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_classifier_equals_scikit_learn(name, options):
    x, y = bundled(name)
    options = options | {"tol": 1e-7, "decision_function_shape": "ovo"}
    ours, peer = (cls(**options).fit(x[::2], y[::2]) for cls in (SVC, svm.SVC))
    assert_allclose(ours.decision_function(x), peer.decision_function(x), atol=2e-3)
    assert np.mean(ours.predict(x) == peer.predict(x)) > 0.995


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
@pytest.mark.parametrize("weights", [None, "balanced", {0: 5}])
def test_fitted_attributes_equal_scikit_learn(name, weights):
    x, y = bundled(name)
    options = {"kernel": "linear", "C": 0.1, "class_weight": weights, "tol": 1e-8}
    ours, peer = (cls(**options).fit(x, y) for cls in (SVC, svm.SVC))
    assert_array_equal(ours.support_, peer.support_)
    for key in ("n_support_", "support_vectors_", "dual_coef_", "intercept_", "coef_"):
        assert_allclose(getattr(ours, key), getattr(peer, key), atol=1e-4, err_msg=key)
    assert_allclose(ours.decision_function(x), peer.decision_function(x), atol=1e-4)


@pytest.mark.parametrize("cache_size", [200, 0.05])
def test_many_rows_at_the_default_tolerance(cache_size):
    x, y = datasets.make_classification(3000, 8, flip_y=0.1, random_state=0)
    ours = SVC(C=3, cache_size=cache_size).fit(x, y)
    assert ours.converged_
    assert_allclose(
        ours.decision_function(x), svm.SVC(C=3, tol=1e-6).fit(x, y).decision_function(x), atol=5e-3
    )


@pytest.mark.parametrize("options", KERNELS, ids=str)
def test_regressors_equal_scikit_learn(options):
    x, y = bundled("diabetes")
    y = scale(y)
    ours, peer = (
        cls(**options, epsilon=0.2, tol=1e-7).fit(x[::2], y[::2]) for cls in (SVR, svm.SVR)
    )
    assert_allclose(ours.predict(x), peer.predict(x), atol=1e-3)

    targets, weights = np.c_[y, y**2], np.arange(len(y)) % 3
    ours, peer = (
        cls(0.5, **options).fit(x, targets, weights)
        for cls in (KernelRidge, kernel_ridge.KernelRidge)
    )
    assert_allclose(ours.predict(x), peer.predict(x), atol=1e-8)
    assert_allclose(ours.dual_coef_, peer.dual_coef_, atol=1e-8)


@pytest.mark.parametrize(
    ("ours", "peer"), [(SVC, svm.SVC), (SVR, svm.SVR), (KernelRidge, kernel_ridge.KernelRidge)]
)
def test_precomputed_kernels(ours, peer):
    x, y = bundled("iris")
    options = {"kernel": "precomputed"} | ({} if ours is KernelRidge else {"tol": 1e-8})
    train, test = laplacian_kernel(x[::2]), laplacian_kernel(x, x[::2])
    found, expected = (cls(**options).fit(train, y[::2]).predict(test) for cls in (ours, peer))
    assert_allclose(found, expected, atol=1e-5)


def test_labels_may_be_names():
    x, y = bundled("iris")
    names = np.array(["setosa", "versicolor", "virginica"])[y]
    assert_array_equal(SVC().fit(x, names).predict(x), svm.SVC().fit(x, names).predict(x))


def test_a_hopeless_scale_stops_by_default_and_says_so():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        model = SVC(kernel="linear").fit(np.c_[[0, 1e5, 2e5, 3e5, 4.1e5]], [0, 1, 0, 1, 0])
    assert (model.converged_, model.n_iter_[0]) == (False, model.max_iter)
