"""Benchmark signals, and smoothing of a signal in one call."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kadapt import _arrays, _core
from kadapt._arrays import Array
from kadapt._options import to_settings
from kadapt.errors import UsageError


def generate(name: str, rows: int = 5000, *, noise: float | None = None, seed: int = 1) -> Any:
    """A signal of `kadapt generate`: the series "mackey-glass" or "lorenz", or the input and the
    target of "channel", "wiener" or "amplifier"."""
    if rows < 0 or seed < 0 or not (noise is None or noise >= 0):
        raise UsageError("rows, noise and seed cannot be negative")
    columns, table = _core.generate(name, rows, noise, seed)
    signals = (table.view(np.complex128) if columns[0].endswith("_re") else table).T.copy()
    return signals[0] if len(signals) == 1 else tuple(signals)


def smooth(y: ArrayLike, x: ArrayLike | None = None, **options: Any) -> Array:
    """`y` smoothed over `x`, or over time, with the options of `LocalRegression`."""
    targets = _arrays.vector(y)
    rows = _arrays.rows(np.arange(len(targets)) if x is None else x)
    model = _core.BatchModel.fit("local", to_settings(options), rows, targets, None, None)
    return model.predict(rows, _core.Query.value, 1, None)[:, 0]
