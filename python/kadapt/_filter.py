"""A bare filter: the recursion alone, with no scaling and no choice of lags."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from kadapt import _arrays, _core
from kadapt._adaptive import CLASSES, Adaptive
from kadapt._arrays import Array
from kadapt._options import call_text, from_settings, to_settings


class Filter(Adaptive):
    """The base of the catalogue's classes, such as `KLMS`."""

    _name: ClassVar[str]

    def __init__(self, *, dtype: DTypeLike | None = None, **options: Any) -> None:
        self._begin(_core.Recipe(self._name, to_settings(options), [None] * 4, False), True, dtype)

    def predict(self, X: ArrayLike) -> Any:
        """Predict, and learn nothing: an array for rows or a signal, a number for one sample.

        With `taps`, the signal follows what was learned, and the delay line stays as it is.
        """
        is_sample = type(X) is np.ndarray and X.ndim == 1 and len(X) > 1
        prediction = self._predict_one(X) if is_sample else None
        return self._answers(X, False) if prediction is None else prediction

    def variance(self, X: ArrayLike) -> Any:
        """The predictive variance of each target; NaN for a filter that has none."""
        return self._answers(X, True)

    def __repr__(self) -> str:
        dtype = self._asked_dtype and self._asked_dtype.name
        return call_text(type(self).__name__, **from_settings(self._recipe.settings), dtype=dtype)

    def _answers(self, X: Any, wants_variance: bool) -> Any:
        values = _arrays.numbers(self._by_name(X))
        is_sample = values.ndim == 0 or (values.ndim == 1 and (self.inputs or 1) > 1)
        shaped = values.reshape(1, -1) if is_sample else values
        model = self if self._shape() else self.copy()  # predicting must not fix the shape
        rows = _arrays.rows(
            shaped, model._started(shaped.shape[1] if shaped.ndim > 1 else 1, shaped)
        )
        prediction: Array = np.empty(len(rows), rows.dtype)
        variance = np.empty(len(rows)) if wants_variance else None
        model._predict(rows, None, prediction, variance)
        answers = prediction if variance is None else variance
        return answers[0].item() if is_sample else answers


def make(name: str, **options: Any) -> Any:
    """A filter by its name in the catalogue, as in `make("klms", step=0.5)`, or "auto"."""
    if name not in CLASSES or name == "pipeline":
        _core.filter_fields(name, {})  # raises, and suggests the nearest name
    return CLASSES[name](**options)


def names() -> list[str]:
    """Every filter in the catalogue."""
    return [about.name for about in _core.catalogue()]
