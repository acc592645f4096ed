"""Adaptive filters and feature maps as scikit-learn estimators. Install `kadapt[sklearn]`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from kadapt._arrays import Array
from kadapt._estimator import OpenOptions
from kadapt.errors import UsageError
from kadapt.estimators import GLM, SVC, SVR, KernelRidge, LocalRegression
from kadapt.features import FeatureMap
from kadapt.pipeline import Pipeline

__all__ = [
    "GLM",
    "SVC",
    "SVR",
    "ConvolutionFeatures",
    "FilterRegressor",
    "KernelRidge",
    "LocalRegression",
    "Nystrom",
    "RandomFourier",
]


class FilterRegressor(OpenOptions, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Any filter of the catalogue, learning the rows in order.

    Parameters
    ----------
    filter : its name
    scale : whether inputs and target are standardised
    epochs : passes over the rows in `fit`
    **options : those of the filter, which a grid search can set by their names

    The trained `Pipeline` is `filter_`.
    """

    def __init__(
        self, filter: str = "hybrid", *, scale: bool = True, epochs: int = 1, **options: Any
    ) -> None:
        self.filter = filter
        self.scale = scale
        self.epochs = epochs
        self._options = options

    def fit(self, X: ArrayLike, y: ArrayLike) -> "FilterRegressor":
        if self.epochs < 1:
            raise UsageError("epochs must be at least 1")
        self.__dict__.pop("filter_", None)
        for _ in range(self.epochs):
            self.partial_fit(X, y)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> "FilterRegressor":
        first = not hasattr(self, "filter_")
        rows, targets = validate_data(self, X, y, reset=first, y_numeric=True)
        # Rows are independent here, so auto must not look for lags.
        options: dict[str, Any] = {
            "dtype": np.float64,
            **({"lags": [0]} if self.filter == "auto" else {}),
            **self._options,
        }
        pipeline = Pipeline(self.filter, scale=self.scale, **options) if first else self.filter_
        pipeline.run(rows, targets)
        self.filter_: Pipeline = pipeline
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        check_is_fitted(self, "filter_")
        rows = validate_data(self, X, reset=False)
        prediction = self.filter_.predict(rows)
        return (prediction, np.sqrt(self.filter_.variance(rows))) if return_std else prediction


class _Features(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    _map: str

    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        options = self.get_params()
        seed = options.pop("random_state")
        options["seed"] = seed if isinstance(seed, int) else check_random_state(seed).randint(2**31)
        self.map_ = FeatureMap(self._map, validate_data(self, X), **options)
        self._n_features_out = self.map_.width
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "map_")
        return self.map_(validate_data(self, X, reset=False))


class Nystrom(_Features):
    """Whitened kernel values at up to `budget` landmarks, whose products approximate the kernel.

    Without `sigma`, the width is half the median distance between rows. `kernel` may be
    "precomputed". Features beyond the number of distinct landmarks are 0.
    """

    _map = "nystrom"

    def __init__(
        self,
        budget: int = 256,
        *,
        kernel: str = "gaussian",
        sigma: float | None = None,
        degree: int = 3,
        offset: float = 1.0,
        landmarks: str = "kmeans",
        random_state: Any = 1,
    ) -> None:
        self.budget = budget
        self.kernel = kernel
        self.sigma = sigma
        self.degree = degree
        self.offset = offset
        self.landmarks = landmarks
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags


class RandomFourier(_Features):
    """Random Fourier features of the Gaussian kernel; `sigma` is as for `Nystrom`."""

    _map = "fourier"

    def __init__(
        self, features: int = 512, *, sigma: float | None = None, random_state: Any = 1
    ) -> None:
        self.features = features
        self.sigma = sigma
        self.random_state = random_state


class ConvolutionFeatures(_Features):
    """Reads each row as a `volume` of that shape, convolves it with a bank, rectifies and pools.

    `pool` is "max" or "mean", over `cells` along each axis. The bank is as `kadapt.kernel_bank`'s.
    """

    _map = "convolution"

    def __init__(
        self,
        kernels: int = 16,
        *,
        volume: tuple[int, ...] | None = None,
        size: int | tuple[int, ...] = 3,
        centred: float = 0.5,
        profile: str = "gaussian",
        spread: float = 1.0,
        pool: str = "max",
        cells: int = 1,
        random_state: Any = 1,
    ) -> None:
        self.kernels = kernels
        self.volume = volume
        self.size = size
        self.centred = centred
        self.profile = profile
        self.spread = spread
        self.pool = pool
        self.cells = cells
        self.random_state = random_state
