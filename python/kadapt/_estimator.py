"""The base of the batch estimators. They are scikit-learn estimators wherever that is installed."""

import os
import warnings
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from kadapt import _arrays, _core
from kadapt._adaptive import Path
from kadapt._arrays import Array
from kadapt._options import from_settings, to_settings

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError:
    if not TYPE_CHECKING:
        from kadapt._standalone import *  # noqa: F403

__all__ = [
    "BaseEstimator",
    "BatchEstimator",
    "ClassifierMixin",
    "OpenOptions",
    "RegressorMixin",
    "check_classification_targets",
]

E = TypeVar("E", bound="BatchEstimator")

_STOPPED = {
    "iteration limit": "the solver reached max_iter; raise that, or scale the inputs",
    "separation": "the targets are separable, so no finite weights are best; set alpha above 0",
}


class OpenOptions:
    """Lets an estimator's `**options` be parameters too, for `clone` and for grid searches."""

    _options: dict[str, Any]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), **self._options}  # type: ignore[misc]

    def set_params(self, **params: Any) -> Any:
        named = super().get_params(False)  # type: ignore[misc]
        self._options = self._options | {
            key: value for key, value in params.items() if key not in named
        }
        vars(self).update({key: value for key, value in params.items() if key in named})
        return self


class BatchEstimator(BaseEstimator):  # type: ignore[misc]
    """After `fit`, `status_` says why the solver stopped, and `converged_` whether that is good."""

    _method: ClassVar[str]

    def save(self, path: Path) -> None:
        """Write a model file, atomically, for `kadapt.load` or `kadapt predict`."""
        self._file().write(os.fspath(path))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @classmethod
    def _from_model(cls: type[E], model: _core.BatchModel) -> E:
        estimator = cls(**cls._parameters(from_settings(model.settings)))
        estimator.n_features_in_ = model.inputs
        estimator._take(model)
        return estimator

    @classmethod
    def _parameters(cls, options: dict[str, Any]) -> dict[str, Any]:
        """The constructor's arguments, from the library's options."""
        return options

    def _library_options(self) -> dict[str, Any]:
        return dict(self.get_params(deep=False))

    def _read_findings(self, found: dict[str, Array]) -> None:
        """Sets the fitted attributes."""

    def _training(self, X: ArrayLike, y: ArrayLike, **checks: Any) -> tuple[Array, Array]:
        self.__dict__.pop("_model", None)
        # The library looks for NaN itself, and names the row.
        rows, targets = validate_data(
            self, X, y, dtype=np.float64, ensure_all_finite=False, **checks
        )
        return _arrays.rows(rows), targets

    def _fit(
        self,
        rows: Array,
        y: ArrayLike,
        weights: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> None:
        if isinstance(weights, int | float):
            weights = np.full(len(rows), weights)
        model = _core.BatchModel.fit(
            self._method,
            to_settings(self._library_options()),
            rows,
            _arrays.rows(y),
            _arrays.maybe_vector(weights, "sample_weight"),
            _arrays.maybe_vector(offset, "the offset"),
        )
        self._take(model)
        if not self.converged_:
            warnings.warn(_STOPPED[self.status_], ConvergenceWarning, stacklevel=3)

    def _take(self, model: _core.BatchModel) -> None:
        self._model = model
        self.status_ = model.status
        self.converged_ = model.status == "converged"
        self._read_findings(model.findings())

    def _ask(
        self,
        X: ArrayLike,
        kind: _core.Query = _core.Query.value,
        order: int = 1,
        offset: ArrayLike | None = None,
    ) -> Array:
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite=False)
        return self._model.predict(
            _arrays.rows(rows), kind, order, _arrays.maybe_vector(offset, "the offset")
        )

    def _file(self) -> _core.ModelFile:
        check_is_fitted(self)
        file = self._model.to_file()
        if hasattr(self, "feature_names_in_"):
            file.inputs, file.target = list(self.feature_names_in_), "y"
        return file
