"""The little of scikit-learn that the batch estimators need, for where it is not installed."""

import inspect
from typing import Any

import numpy as np

from kadapt import _arrays
from kadapt._options import call_text
from kadapt.errors import UsageError

__all__ = [
    "BaseEstimator",
    "ClassifierMixin",
    "ConvergenceWarning",
    "RegressorMixin",
    "check_classification_targets",
    "check_is_fitted",
    "validate_data",
]


class ConvergenceWarning(UserWarning):
    pass


class BaseEstimator:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters = inspect.signature(type(self)).parameters.values()
        return {p.name: getattr(self, p.name) for p in parameters if p.kind is not p.VAR_KEYWORD}

    def __repr__(self) -> str:
        return call_text(type(self).__name__, **self.get_params())


class RegressorMixin:
    def score(self: Any, X: Any, y: Any) -> float:
        """The coefficient of determination."""
        return float(1 - np.mean(np.mean((y - self.predict(X)) ** 2, axis=0) / np.var(y, axis=0)))


class ClassifierMixin:
    def score(self: Any, X: Any, y: Any) -> float:
        """The accuracy."""
        return float(np.mean(self.predict(X) == y))


def check_classification_targets(y: Any) -> None:
    if y.dtype.kind == "f" and not np.array_equal(y, np.round(y)):
        raise UsageError("class labels must be whole numbers or names; SVR fits amounts")


def check_is_fitted(estimator: Any) -> None:
    if not estimator.__sklearn_is_fitted__():
        raise UsageError("the model has not been fitted")


def validate_data(estimator: Any, X: Any, *y: Any, reset: bool = True, **_: Any) -> Any:
    rows = _arrays.rows(X)
    names = list(getattr(X, "columns", ()))
    if reset:
        estimator.n_features_in_ = rows.shape[1]
        vars(estimator).pop("feature_names_in_", None)
        if names and all(isinstance(name, str) for name in names):
            estimator.feature_names_in_ = np.array(names, dtype=object)
    elif names and names != list(getattr(estimator, "feature_names_in_", names)):
        raise UsageError("the columns must be those of the fit, in the same order")
    return (rows, np.asarray(y[0])) if y else rows
