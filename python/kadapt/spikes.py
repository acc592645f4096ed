"""Off-the-grid sparse spike recovery."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from kadapt import _arrays, _core
from kadapt._arrays import Array
from kadapt._options import to_settings
from kadapt.errors import UsageError


@dataclass(frozen=True)
class Spikes:
    """The outcome of `recover_spikes`.

    `objective` and `certificate` are those of the penalised problem, before any refit. The
    certificate is the largest correlation of the residual with a spike anywhere, over the
    penalty; the solution is optimal, and `converged`, if that is at most 1 within the tolerance.
    """

    positions: Array
    amplitudes: Array
    background: float
    penalty: float
    objective: float
    certificate: float
    converged: bool
    iterations: int
    reconstruction: Array = field(repr=False)


def recover_spikes(
    data: ArrayLike,
    sigma: float | Sequence[float] | None = None,
    *,
    penalty: float | None = None,
    fourier: bool = False,
    positive: bool = False,
    background: bool = False,
    solver: str = "frank-wolfe",
    refit: bool | None = None,
    tol: float = 1e-4,
    max_iter: int | None = None,
) -> Spikes:
    """The spikes that minimise |data - spikes|^2 / 2 + penalty * sum |amplitudes| (the BLASSO).

    Parameters
    ----------
    data : a signal, image or volume of Gaussian spots of peak 1. Positions are array indices,
        in axis order, a row for each spike.
    sigma : the width of a spot in samples; one, or one for each axis
    penalty : by default, taken from the noise in the data
    fourier : instead, `data` are the coefficients sum(a * exp(-2j * pi * k * x)) for
        k = -cutoff ... cutoff, and positions are in [0, 1)
    positive : whether every amplitude must be positive
    background : whether a constant is fitted as well
    solver : "frank-wolfe", "particles" or, for Fourier data, "semidefinite"
    refit : whether the penalty's shrinkage is undone at the end; by default, if none was given
    """
    if fourier == (sigma is not None):
        raise UsageError(
            "give sigma, the width of a spot; or fourier=True for Fourier coefficients"
        )
    if penalty is not None and not penalty > 0:
        raise UsageError("the penalty must be above 0, or None to take it from the noise")
    settings = to_settings(
        {
            "solver": solver.replace("_", "-"),
            "penalty": penalty,
            "positive": positive,
            "background": background,
            "refit": refit,
            "tol": tol,
            "max_iter": max_iter,
        }
    )
    if sigma is None:
        coefficients = _arrays.vector(data, np.complex128, "the coefficients")
        found = Spikes(**_core.recover_fourier(_arrays.parts(coefficients), settings))
        found = replace(found, reconstruction=found.reconstruction.view(np.complex128))
    else:
        image = _arrays.viewable(data)
        widths = np.ravel(sigma).astype(float).tolist()
        found = Spikes(**_core.recover_spots(np.ravel(image), image.shape, widths, settings))
        found = replace(found, reconstruction=found.reconstruction.reshape(image.shape))
    if not found.converged:
        warnings.warn(
            f"the solver stopped short of the optimum; the certificate is {found.certificate:.4f}",
            RuntimeWarning,
            stacklevel=2,
        )
    return found
