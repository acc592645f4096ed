"""The command's pipeline: lags and scaling in front of a filter, or everything chosen by `Auto`."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from kadapt import _arrays, _core
from kadapt._adaptive import CLASSES, Adaptive
from kadapt._arrays import Array
from kadapt._options import call_text, from_settings, to_settings, to_text
from kadapt.errors import UsageError

Lags: TypeAlias = str | Iterable[int] | Iterable[Iterable[int]] | None
_WINDOWS = ("lags", "target_lags", "kernel_lags", "kernel_target_lags")


def _lag_text(lags: Any) -> str | None:
    if lags is None or isinstance(lags, str):
        return lags
    if not isinstance(lags, Iterable):
        raise UsageError(
            f"lags are a sequence: range({lags}) for so many, or [{lags}] for that one"
        )
    each = list(lags)
    if each and all(isinstance(item, Iterable) for item in each):
        return "/".join(str(_lag_text(item)) for item in each)
    return to_text(each) or "none"


class Pipeline(Adaptive):
    """A named filter behind delay lines and causal scaling, as `kadapt run --filter` has it.

    Parameters
    ----------
    filter : a name in the catalogue, or "auto"
    lags : such as `range(13)`, for every input; or a list with one such for each
    target_lags : past targets as inputs, from 1
    kernel_lags, kernel_target_lags : what the kernel part sees, where that differs
    scale : whether the signals are standardised; results are in their own units
    missing : "skip" passes over NaN, and keeps the delay lines in time
    dtype : by default, that of the first data
    **options : those of the filter

    `run(series)`, with no targets, learns to forecast that series.
    """

    def __init__(
        self,
        filter: str,
        *,
        lags: Lags = None,
        target_lags: Lags = None,
        kernel_lags: Lags = None,
        kernel_target_lags: Lags = None,
        scale: bool = True,
        missing: Literal["error", "skip"] = "error",
        dtype: DTypeLike | None = None,
        **options: Any,
    ) -> None:
        if missing not in ("error", "skip"):
            raise UsageError(f"missing must be 'error' or 'skip', not {missing!r}")
        windows = [
            _lag_text(window) for window in (lags, target_lags, kernel_lags, kernel_target_lags)
        ]
        recipe = _core.Recipe(filter, to_settings(options), windows, bool(scale))
        self._begin(recipe, False, dtype, missing == "skip")

    def predict(
        self, X: ArrayLike, y: ArrayLike | None = None, *, horizon: int = 1, restart: bool = False
    ) -> Array:
        """Predict each row with the weights frozen.

        A model with target lags needs `y`, and is shown the targets at least `horizon` rows old.
        The rows follow those learned or, with `restart`, zeros.
        """
        return self._frozen(X, y, horizon=horizon, restart=restart)[0]

    def variance(self, X: ArrayLike, y: ArrayLike | None = None, *, restart: bool = False) -> Array:
        """The predictive variance for each row of `predict`; NaN for a filter that has none."""
        return self._frozen(X, y, wants_variance=True, restart=restart)[1]

    def free_run(self, X: ArrayLike, initial: ArrayLike = (), *, restart: bool = False) -> Array:
        """Simulate: after the `initial` targets, its own predictions are fed back instead."""
        known = _arrays.vector(initial, self.dtype or np.complex128)
        count = len(_arrays.numbers(X))
        padded = np.concatenate([known, np.zeros(max(count - len(known), 0), known.dtype)])
        return self._frozen(X, padded, given=len(known), restart=restart)[0]

    def forecast(self, steps: int) -> Array:
        """The next values of the series that was learned."""
        if steps < 0:
            raise UsageError("the number of steps cannot be negative")
        return self._forecast(steps)

    @property
    def flags(self) -> str:
        """The command-line options that give the filter now in use."""
        return (self._describe().recipe if self._shape() else self._recipe).flags

    @property
    def choice(self) -> dict[str, Any]:
        """The same, as arguments for `Pipeline`."""
        return _arguments(self._describe().recipe if self._shape() else self._recipe)

    def __repr__(self) -> str:
        arguments = _arguments(self._recipe)
        name = arguments.pop("filter")
        arguments["missing"] = "skip" if self._skip_missing else None
        return call_text(
            type(self).__name__, *([] if isinstance(self, Auto) else [name]), **arguments
        )

    def _frozen(
        self, X: Any, y: Any, wants_variance: bool = False, **outlook: Any
    ) -> tuple[Array, Array]:
        if not self._shape():
            raise UsageError("the pipeline has seen no data yet")
        if y is None and self.inputs == 0:
            X, y = self._series(X)
        rows = _arrays.rows(self._by_name(X), self._started(0))
        targets = None if y is None else _arrays.vector(y, rows.dtype)
        prediction, variance = np.empty(len(rows), rows.dtype), np.empty(len(rows))
        self._predict(rows, targets, prediction, variance if wants_variance else None, **outlook)
        return prediction, variance

    def _series(self, values: Any) -> tuple[Any, Any]:
        return np.empty((len(values), 0)), values


class Auto(Pipeline):
    """Finds the delay, lags, width, ridge and forgetting from the stream so far.

    It takes the arguments of `Pipeline` and the options of `Hybrid`; whatever is given is held
    fixed. Past targets are used only with `target_lags`, or for a series given alone.
    """

    def __init__(
        self,
        *,
        lags: Lags = None,
        target_lags: Lags = None,
        kernel_lags: Lags = None,
        kernel_target_lags: Lags = None,
        scale: bool = True,
        missing: Literal["error", "skip"] = "error",
        dtype: DTypeLike | None = None,
        **options: Any,
    ) -> None:
        super().__init__(
            "auto",
            lags=lags,
            target_lags=target_lags,
            kernel_lags=kernel_lags,
            kernel_target_lags=kernel_target_lags,
            scale=scale,
            missing=missing,
            dtype=dtype,
            **options,
        )


CLASSES.update(auto=Auto, pipeline=Pipeline)


def _arguments(recipe: _core.Recipe) -> dict[str, Any]:
    windows = {name: text for name, text in zip(_WINDOWS, recipe.lags, strict=True) if text}
    scale = {} if recipe.scale else {"scale": False}
    return {"filter": recipe.filter, **windows, **scale, **from_settings(recipe.settings)}


def tune(
    pipeline: Pipeline, X: ArrayLike, y: ArrayLike | None = None, *, skip: int | None = None
) -> Pipeline:
    """An untrained pipeline with the best values found for the options that were left unset.

    Candidates are tried in parallel, and scored on rows not yet learned after the first `skip`,
    which is by default a quarter of them.
    """
    if not isinstance(pipeline, Pipeline) or pipeline.name == "auto":
        raise UsageError("tune takes a Pipeline with a named filter; Auto tunes itself")
    fresh = pipeline.copy()
    fresh.reset()
    rows, targets = fresh._training(X, y)
    skip = len(rows) // 4 if skip is None else skip
    if not 0 <= skip < len(rows):
        raise UsageError("skip must leave some rows to score")
    scalar = _arrays.SCALAR_NAMES[rows.dtype]
    best = _core.tune(scalar, fresh._recipe, _arrays.parts(rows), _arrays.parts(targets), skip)
    missing: Any = "skip" if fresh._skip_missing else "error"
    return Pipeline(**_arguments(best), missing=missing, dtype=fresh._asked_dtype)


def estimate_krls_t(X: ArrayLike, y: ArrayLike, **kernel: Any) -> dict[str, Any]:
    """The options of `KRLST` that maximise the marginal likelihood of the last 500 samples."""
    dtype = _arrays.common_dtype(X, y)
    rows, targets = _arrays.rows(X, dtype), _arrays.vector(y, dtype)[:, None]
    return from_settings(
        _core.estimate_krls_t(_arrays.parts(rows), _arrays.parts(targets), to_settings(kernel))
    )
