"""Plots through matplotlib. Install `kadapt[plot]`. Each draws on `ax`, or a new figure."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from kadapt._adaptive import Adaptive
from kadapt.spikes import Spikes


def _axes(ax: Axes | None, x_label: str, y_label: str) -> Axes:
    ax = ax or pyplot.subplots(layout="constrained")[1]
    ax.set(xlabel=x_label, ylabel=y_label)
    return ax


def learning_curve(
    y: ArrayLike,
    predictions: ArrayLike | Mapping[str, ArrayLike],
    *,
    window: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The squared error over the variance of `y`, in dB, averaged over `window` samples.

    `predictions` may map names to several, and each may have a row for each member of a bank.
    """
    ax = _axes(ax, "sample", "NMSE (dB)")
    targets = np.asarray(y)
    named = predictions if isinstance(predictions, Mapping) else {"": predictions}
    for name, prediction in named.items():
        errors = np.atleast_2d(np.abs(targets - np.asarray(prediction)) ** 2)
        count = errors.shape[1]
        width = min(window or max(count // (50 * min(len(errors), 10)), 1), count)
        blocks = errors[:, : count // width * width].reshape(len(errors), -1, width)
        level = np.nanmean(blocks, axis=(0, 2)) / np.nanvar(targets)
        ax.plot(
            (np.arange(len(level)) + 0.5) * width,
            10 * np.log10(np.maximum(level, 1e-300)),
            label=name,
        )
    if isinstance(predictions, Mapping):
        ax.legend()
    return ax


def prediction(
    y: ArrayLike,
    predicted: ArrayLike,
    variance: ArrayLike | None = None,
    *,
    last: int = 300,
    ax: Axes | None = None,
) -> Axes:
    """The last samples of the target and its prediction, with a band of two standard deviations."""
    ax = _axes(ax, "sample", "real part" if np.iscomplexobj(y) else "value")
    samples = np.arange(np.size(y))[-last:]
    centre = np.real(np.asarray(predicted))[samples]
    ax.plot(samples, np.real(np.asarray(y))[samples], color="0.6", label="target")
    ax.plot(samples, centre, label="prediction")
    if variance is not None:
        spread = 2 * np.sqrt(np.asarray(variance)[samples])
        ax.fill_between(samples, centre - spread, centre + spread, alpha=0.25, linewidth=0)
    ax.legend()
    return ax


def weights(model: Adaptive, *, ax: Axes | None = None) -> Axes:
    """A linear filter's taps or, for a kernel filter, its weights at the centres."""
    values, centres = np.real(model.weights), np.real(model.centres)
    if len(centres) != len(values) or not len(values):
        ax = _axes(ax, "tap", "weight")
        ax.stem(values, basefmt="k-")
    elif centres.shape[1] == 1:
        ax = _axes(ax, "centre", "weight")
        ax.stem(centres[:, 0], values, basefmt="k-")
    else:
        ax = _axes(ax, "input 0", "input 1")
        reach = np.abs(values).max()
        points = ax.scatter(
            centres[:, 0], centres[:, 1], c=values, s=14, cmap="coolwarm", vmin=-reach, vmax=reach
        )
        ax.figure.colorbar(points, ax=ax, label="weight")
    return ax


def spikes(data: ArrayLike, found: Spikes, *, ax: Axes | None = None) -> Axes:
    """Recovered spikes over their signal or image; a volume is shown by its maximum."""
    values: Any = np.asarray(data)
    if values.ndim > 1:
        ax = _axes(ax, "column", "row")
        ax.imshow(values if values.ndim == 2 else values.max(axis=0), cmap="gray")
        ax.plot(found.positions[:, -1], found.positions[:, -2], "+", color="tab:orange")
        return ax
    ax = _axes(ax, "position", "amplitude")
    if not np.iscomplexobj(found.reconstruction):
        ax.plot(values, ".", color="0.6", label="data")
        ax.plot(found.reconstruction, label="reconstruction")
    ax.vlines(
        found.positions[:, 0],
        found.background,
        found.background + found.amplitudes,
        "tab:orange",
        label="spikes",
    )
    ax.legend()
    return ax
