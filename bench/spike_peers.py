"""Spike recovery in plain NumPy and SciPy. Both methods use that a Gaussian is separable."""

from typing import Any

import numpy as np
from scipy import ndimage, optimize


def profiles(size: int, centres: Any, sigma: float) -> Any:
    """A row for each centre."""
    return np.exp(-0.5 * ((np.arange(size) - centres[:, None]) / sigma) ** 2)


def render(size: int, positions: Any, amplitudes: Any, sigma: float) -> Any:
    rows, columns = (profiles(size, axis, sigma) for axis in positions.T)
    return (rows.T * amplitudes) @ columns


def sliding_frank_wolfe(image: Any, sigma: float, penalty: float) -> float:
    """The objective reached, with positive amplitudes."""
    size, pixels = len(image), np.arange(len(image))
    grid = np.arange(0, size - 0.9, 0.25)
    fine = profiles(size, grid, sigma)

    def objective(flat: Any) -> tuple[float, Any]:
        a, x, y = flat.reshape(3, -1)
        rows, columns = profiles(size, x, sigma), profiles(size, y, sigma)
        residual = image - (rows.T * a) @ columns
        down, across = (columns @ residual.T) * rows, (rows @ residual) * columns
        slopes = [
            penalty - down.sum(axis=1),
            -a * (down * (pixels - x[:, None])).sum(axis=1) / sigma**2,
            -a * (across * (pixels - y[:, None])).sum(axis=1) / sigma**2,
        ]
        return 0.5 * np.sum(residual**2) + penalty * a.sum(), np.concatenate(slopes)

    spikes = np.empty((3, 0))
    while True:
        fit = fine @ (image - render(size, spikes[1:].T, spikes[0], sigma)) @ fine.T
        i, j = np.unravel_index(fit.argmax(), fit.shape)
        if fit[i, j] <= penalty * (1 + 1e-3):
            return objective(spikes.ravel())[0]
        start = [(fit[i, j] - penalty) / (np.pi * sigma**2), grid[i], grid[j]]
        spikes = np.column_stack([spikes, start])
        bounds = [(0, None)] * spikes.shape[1] + [(0, size - 1)] * (2 * spikes.shape[1])
        done = optimize.minimize(
            objective, spikes.ravel(), jac=True, bounds=bounds, options={"ftol": 1e-12}
        )
        spikes = done.x.reshape(3, -1)
        spikes = spikes[:, spikes[0] > 0]


def grid_lasso(image: Any, sigma: float, penalty: float, zoom: int = 4) -> tuple[Any, Any]:
    """Non-negative LASSO on a finer grid, by FISTA. Touching cells are merged into one spike."""
    fine = profiles(len(image), np.arange((len(image) - 1) * zoom + 1) / zoom, sigma)
    step = np.linalg.norm(fine, 2) ** -4
    weights = ahead = np.zeros((len(fine), len(fine)))
    for k in range(5000):
        slope = fine @ (fine.T @ ahead @ fine - image) @ fine.T + penalty
        last, weights = weights, np.maximum(ahead - step * slope, 0)
        ahead = weights + k / (k + 3) * (weights - last)
    labels, count = ndimage.label(weights > 0, np.ones((3, 3)))
    each = np.arange(1, count + 1)
    centres = np.reshape(ndimage.center_of_mass(weights, labels, each), (-1, 2))
    return centres / zoom, ndimage.sum_labels(weights, labels, each)
