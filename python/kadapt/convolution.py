"""Seeded banks of convolution kernels, in one to three dimensions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from kadapt import _arrays, _core
from kadapt._arrays import Array
from kadapt._options import to_settings
from kadapt.errors import DataError, UsageError

_MODES = ("valid", "same", "full")


def kernel_bank(
    kernels: int,
    size: Sequence[int],
    *,
    channels: int = 1,
    centred: float = 0.5,
    profile: str = "gaussian",
    spread: float = 1.0,
    seed: int = 1,
) -> Array:
    """Weights of shape (kernels, channels, *size), as PyTorch's convolutions have them.

    The first `centred` share of the kernels are a * profile(r / spread), with r the distance from
    the kernel's centre and one a, uniform on [0.5, 1], for each; this formula is our own. The rest
    are standard normal. `profile` is "gaussian", "exponential" or "inverse".
    """
    shape = np.ravel(size).tolist()
    options = {
        "kernels": kernels,
        "size": shape,
        "centred": centred,
        "profile": profile,
        "spread": spread,
        "seed": seed,
    }
    return _core.make_bank(to_settings(options), len(shape), channels).reshape(
        kernels, channels, *map(int, shape)
    )


def convolve(volume: ArrayLike, bank: ArrayLike, mode: str = "valid") -> Array:
    """The convolution with each kernel, as SciPy's, summed over the channels.

    `volume` has the kernels' axes, after one for the channels if there are several. `mode` is
    "valid", "same" or "full".
    """
    weights, values = _arrays.viewable(bank), _arrays.viewable(volume)
    axes = weights.ndim - 2
    if values.ndim == axes:
        values = values[None]
    if (
        not 1 <= axes <= 3
        or values.ndim != axes + 1
        or len(values) != weights.shape[1]
        or not weights.size
    ):
        raise UsageError(
            f"a bank of shape {weights.shape} does not fit a volume of {np.shape(volume)}"
        )
    if mode not in _MODES:
        raise UsageError(f"mode must be one of {_MODES}, not {mode!r}")
    if not (np.isfinite(values).all() and np.isfinite(weights).all()):
        raise DataError("a value is NaN or infinite")
    flat = _arrays.rows(weights.reshape(len(weights), -1))
    out = _core.convolve(
        flat, weights.shape[2:], len(values), np.ravel(values), values.shape[1:], _MODES.index(mode)
    )
    return out.reshape(len(weights), *out.shape[-axes:])
