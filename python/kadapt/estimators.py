"""Batch kernel methods, as scikit-learn estimators."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kadapt import _core
from kadapt._arrays import Array
from kadapt._estimator import (
    BatchEstimator,
    ClassifierMixin,
    OpenOptions,
    RegressorMixin,
    check_classification_targets,
)
from kadapt._options import from_text
from kadapt.errors import UsageError

__all__ = ["GLM", "SVC", "SVR", "KernelRidge", "LocalRegression"]


class LocalRegression(RegressorMixin, BatchEstimator):  # type: ignore[misc]
    """Kernel smoothing: at each point, a polynomial fitted to the rows nearby.

    Parameters
    ----------
    span : the share of the rows in each neighbourhood
    bandwidth : a fixed width instead; one, or one for each input
    degree : 0 to 3; 0 is Nadaraya-Watson
    kernel : "tricube", "epanechnikov", "gaussian", or "uniform" for a nearest-neighbour mean
    robust_iterations : refits with outliers weighted down
    family : "normal" or, for local likelihood, "bernoulli", "poisson" or "gamma"
    adaptive : with neither span nor bandwidth, whether a span is chosen or else a fixed width
    criterion : "loo" or "gcv", which that choice is made by

    The width in force is `span_` or `bandwidth_`.
    """

    _method = "local"

    def __init__(
        self,
        span: float | None = None,
        *,
        bandwidth: float | Sequence[float] | None = None,
        degree: int = 1,
        kernel: str = "tricube",
        robust_iterations: int = 0,
        family: str = "normal",
        adaptive: bool = True,
        criterion: str = "loo",
    ) -> None:
        self.span = span
        self.bandwidth = bandwidth
        self.degree = degree
        self.kernel = kernel
        self.robust_iterations = robust_iterations
        self.family = family
        self.adaptive = adaptive
        self.criterion = criterion

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> "LocalRegression":
        if any(
            width is not None and np.any(np.less_equal(width, 0))
            for width in (self.span, self.bandwidth)
        ):
            raise UsageError("span and bandwidth must be above 0, or None to be chosen")
        self._fit(*self._training(X, y, y_numeric=True), sample_weight)
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The smooth at each row and, with `return_std`, its standard error."""
        values = self._ask(X)[:, 0]
        return (values, self._ask(X, _core.Query.standard_error)[:, 0]) if return_std else values

    def derivative(self, X: ArrayLike, order: int = 1) -> Array:
        """Of the local polynomial, with a column for each input."""
        return self._ask(X, _core.Query.derivative, order)

    @classmethod
    def _parameters(cls, options: dict[str, Any]) -> dict[str, Any]:
        return options | {key: options[key] or None for key in ("span", "bandwidth")}

    def _read_findings(self, found: dict[str, Array]) -> None:
        self.span_ = found["span"].item() if "span" in found else None
        self.bandwidth_ = found["bandwidth"][0] if "bandwidth" in found else None


class GLM(OpenOptions, RegressorMixin, BatchEstimator):  # type: ignore[misc]
    """A generalised linear model, by maximum likelihood or MAP.

    Parameters
    ----------
    family : "normal", "bernoulli", "poisson" or "gamma"
    alpha : the prior precision of each weight; it minimises deviance + alpha * |coef|^2
    link : for gamma, "inverse" in place of the logarithm
    map : a feature map such as "nystrom", for kernel logistic or Poisson regression
    **options : those of the map

    A fit gives `coef_`, `intercept_`, `standard_errors_`, `intercept_standard_error_`,
    `deviance_`, `dispersion_`, `rank_` and `n_iter_`.
    """

    _method = "glm"

    def __init__(
        self,
        family: str = "normal",
        *,
        alpha: float = 0.0,
        link: str = "standard",
        fit_intercept: bool = True,
        max_iter: int = 100,
        map: str | None = None,
        **options: Any,
    ) -> None:
        self.family = family
        self.alpha = alpha
        self.link = link
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter
        self.map = map
        self._options = options

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> "GLM":
        self._fit(*self._training(X, y, y_numeric=True), sample_weight, offset)
        return self

    def predict(
        self, X: ArrayLike, offset: ArrayLike | None = None, return_std: bool = False
    ) -> Any:
        """The mean, which for labels is a probability; with `return_std`, its standard error."""
        mean = self._ask(X, offset=offset)[:, 0]
        return (
            (mean, self._ask(X, _core.Query.standard_error, offset=offset)[:, 0])
            if return_std
            else mean
        )

    def linear_predictor(self, X: ArrayLike, offset: ArrayLike | None = None) -> Array:
        return self._ask(X, _core.Query.decision, offset=offset)[:, 0]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.family in ("poisson", "gamma")
        tags.input_tags.pairwise = self._options.get("kernel") == "precomputed"
        return tags

    def _read_findings(self, found: dict[str, Array]) -> None:
        self.coef_, self.standard_errors_ = found["coef"][0], found["standard_errors"][0]
        self.intercept_ = found["intercept"].item()
        self.intercept_standard_error_ = found["intercept_standard_error"].item()
        self.deviance_, self.dispersion_ = found["deviance"].item(), found["dispersion"].item()
        self.rank_, self.n_iter_ = int(found["rank"].item()), max(int(found["n_iter"].item()), 1)


class _KernelMachine(BatchEstimator):
    kernel: str

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags


class _SupportVectorMachine(_KernelMachine):
    max_iter: int

    @property
    def coef_(self) -> Array:
        """The weight of each input, for the linear kernel."""
        if self.kernel != "linear":
            raise AttributeError("coef_ is only for the linear kernel")
        probes = np.vstack([np.zeros(self.n_features_in_), np.eye(self.n_features_in_)])
        values = self._margins(self._model.predict(probes, _core.Query.decision, 1, None))
        weights: Array = (values[1:] - values[0]).T
        return weights

    def _margins(self, decisions: Array) -> Array:
        return decisions

    def _library_options(self) -> dict[str, Any]:
        return super()._library_options() | ({"max_iter": 10**15} if self.max_iter == -1 else {})

    def _read_findings(self, found: dict[str, Array]) -> None:
        self.support_ = found["support"][0].astype(np.int32)
        self.support_vectors_ = found["support_vectors"]
        self.n_support_ = found["n_support"][0].astype(np.int32)
        self.dual_coef_ = self._margins(found["dual_coef"]).T
        self.intercept_ = self._margins(found["intercept"])[0]
        self.n_iter_ = found["n_iter"][0].astype(np.int64)
        self.gamma_ = found["gamma"].item()


class SVC(ClassifierMixin, _SupportVectorMachine):  # type: ignore[misc]
    """The support vector classifier, one class against another, with scikit-learn's parameters.

    `kernel` is "linear", "poly", "rbf", "sigmoid" or "precomputed". `max_iter` is finite by
    default, and a fit that reaches it warns; -1 lifts the limit.
    """

    _method = "svc"

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Mapping[Any, float] | str | None = None,
        max_iter: int = 10_000_000,
        decision_function_shape: str = "ovr",
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape

    def fit(self, X: ArrayLike, y: ArrayLike) -> "SVC":
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise UsageError("decision_function_shape must be 'ovr' or 'ovo'")
        rows, labels = self._training(X, y)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self._fit(rows, codes)
        return self

    def predict(self, X: ArrayLike) -> Array:
        codes = self._ask(X)[:, 0]
        labels: Array = self.classes_[np.searchsorted(self._codes, codes)]
        return labels

    def decision_function(self, X: ArrayLike) -> Array:
        """As scikit-learn's: for two classes, positive for the second."""
        margins = self._margins(self._ask(X, _core.Query.decision))
        count = len(self.classes_)
        if count == 2 or self.decision_function_shape == "ovo":
            return margins[:, 0] if count == 2 else margins
        # Votes, with ties broken by the summed margins, squeezed so that they outweigh no vote.
        first, second = (np.eye(count)[side] for side in np.triu_indices(count, 1))
        sums = margins @ (first - second)
        scores: Array = (
            (margins >= 0) @ first + (margins < 0) @ second + sums / (3 * (np.abs(sums) + 1))
        )
        return scores

    def _margins(self, decisions: Array) -> Array:
        return -decisions if len(self._codes) == 2 else decisions

    def _library_options(self) -> dict[str, Any]:
        options = super()._library_options()
        del options["decision_function_shape"]
        if isinstance(self.class_weight, Mapping):
            classes = self.classes_.tolist()
            if (unknown := set(self.class_weight) - set(classes)) and set(classes) - set(
                self.class_weight
            ):
                raise UsageError(f"class_weight names classes that are not in y: {unknown}")
            options["class_weight"] = [self.class_weight.get(label, 1) for label in classes]
        return options

    @classmethod
    def _parameters(cls, options: dict[str, Any]) -> dict[str, Any]:
        return options | ({"class_weight": None} if options["class_weight"] == "none" else {})

    def _read_findings(self, found: dict[str, Array]) -> None:
        self._codes = found["classes"][0]
        super()._read_findings(found)

    def _file(self) -> _core.ModelFile:
        file = super()._file()
        file.classes = [str(label) for label in self.classes_]
        return file


class SVR(RegressorMixin, _SupportVectorMachine):  # type: ignore[misc]
    """Support vector regression, which ignores errors within `epsilon`; otherwise as `SVC`."""

    _method = "svr"

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        cache_size: float = 200,
        max_iter: int = 10_000_000,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.cache_size = cache_size
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike) -> "SVR":
        self._fit(*self._training(X, y, y_numeric=True))
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self._ask(X)[:, 0]

    def _read_findings(self, found: dict[str, Array]) -> None:
        super()._read_findings(found)
        self.n_iter_ = self.n_iter_.item()


class KernelRidge(RegressorMixin, _KernelMachine):  # type: ignore[misc]
    """Kernel ridge regression, for one target or several, with scikit-learn's parameters."""

    _method = "kernel-ridge"

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        kernel: str = "linear",
        gamma: float | str | None = None,
        degree: int = 3,
        coef0: float = 1.0,
    ) -> None:
        self.alpha = alpha
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> "KernelRidge":
        rows, targets = self._training(X, y, y_numeric=True, multi_output=True)
        self._target_shape = targets.shape
        self._fit(rows, targets, sample_weight)
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self._ask(X).reshape(-1, *self.dual_coef_.shape[1:])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _library_options(self) -> dict[str, Any]:
        return super()._library_options() | ({"gamma": "auto"} if self.gamma is None else {})

    def _read_findings(self, found: dict[str, Array]) -> None:
        support, weights = found["support"][0].astype(int), found["dual_coef"]
        columns = weights.shape[1:] if weights.shape[1] > 1 else ()
        shape = getattr(self, "_target_shape", (support.max(initial=0) + 1, *columns))
        self.dual_coef_ = np.zeros(shape)
        self.dual_coef_[support] = weights.reshape(len(support), *shape[1:])


def from_file(file: _core.ModelFile) -> BatchEstimator:
    model = _core.BatchModel.from_file(file)
    classes: list[type[BatchEstimator]] = [LocalRegression, GLM, SVC, SVR, KernelRidge]
    estimator = next(cls for cls in classes if cls._method == model.name)._from_model(model)
    if file.target and len(file.inputs) == model.inputs:
        estimator.feature_names_in_ = np.array(file.inputs, dtype=object)
    if isinstance(estimator, SVC):
        numbers = [from_text(label) for label in file.classes] or estimator._codes.astype(
            int
        ).tolist()
        are_numbers = all(isinstance(number, int | float) for number in numbers)
        same_text = [str(number) for number in numbers] == file.classes or not file.classes
        estimator.classes_ = np.array(numbers if are_numbers and same_text else file.classes)
        if isinstance(estimator.class_weight, list):
            estimator.class_weight = dict(
                zip(estimator.classes_.tolist(), estimator.class_weight, strict=True)
            )
    return estimator
