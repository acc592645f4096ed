"""Spike recovery and convolution banks: speed and accuracy."""

from functools import partial
from typing import Any

import numpy as np
from measure import best_time, duration, race, ratios, table
from scipy import ndimage, optimize, signal
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from spike_peers import grid_lasso, render, sliding_frank_wolfe

import kadapt
from kadapt.sklearn import ConvolutionFeatures

SIGMA, NOISE, PENALTY = 1.5, 0.03, 0.3


def _frame(size: int, positions: Any, rng: np.random.Generator) -> Any:
    amplitudes = rng.uniform(0.7, 1.3, len(positions))
    return render(size, positions, amplitudes, SIGMA) + NOISE * rng.normal(size=(size, size))


def _separated(side: int) -> Any:
    rng = np.random.default_rng(1)
    cells = np.indices((side, side)).reshape(2, -1).T
    return _frame(16 * side, 16 * cells + rng.uniform(6, 10, cells.shape), rng)


def _recover(image: Any, **options: Any) -> kadapt.Spikes:
    return kadapt.recover_spikes(image, SIGMA, penalty=PENALTY, positive=True, **options)


def spike_speed() -> str:
    rng = np.random.default_rng(1)
    frames = {f"{side**2} separate spots": _separated(side) for side in (2, 5, 8)}
    frames["40 spots at random"] = _frame(64, rng.uniform(3, 60, (40, 2)), rng)
    results = [
        race(
            f"{name}, {len(image)}² pixels",
            "NumPy and SciPy",
            20,
            lambda image=image: _recover(image).objective,
            partial(sliding_frank_wolfe, image, SIGMA, PENALTY),
            0.02,
        )
        for name, image in frames.items()
    ]
    times = {side**2: best_time(partial(_recover, _separated(side))) for side in (4, 16, 64)}
    growth = [[count, duration(t), duration(t / count)] for count, t in times.items()]
    return ratios(results) + "\n\n" + table(["Separate spots", "Time", "Time a spot"], growth)


def _score(truths: list[Any], answers: list[tuple[Any, Any]]) -> list[str]:
    """The Jaccard index, and the RMS distance of the pairs."""
    distances: list[float] = []
    total = 0
    for truth, (positions, amplitudes) in zip(truths, answers, strict=True):
        gaps = np.minimum(cdist(truth, positions[amplitudes > 0.2]), 1)
        pairs = gaps[optimize.linear_sum_assignment(gaps)]
        distances += list(pairs[pairs < 1])
        total += sum(gaps.shape)
    jaccard = len(distances) / (total - len(distances))
    return [f"{jaccard:.2f}", f"{np.sqrt(np.mean(np.square(distances))):.3f}"]


def microscopy() -> str:
    rng = np.random.default_rng(1)
    rows = []
    for count in (5, 15, 30, 60):
        truths = [rng.uniform(3, 44, (count, 2)) for _ in range(10)]
        frames = [_frame(48, truth, rng) for truth in truths]
        found = [_recover(frame, refit=True) for frame in frames]
        ours = _score(truths, [(spikes.positions, spikes.amplitudes) for spikes in found])
        theirs = _score(truths, [grid_lasso(frame, SIGMA, PENALTY) for frame in frames])
        rows.append([count, ours[0], theirs[0], ours[1], theirs[1]])
    header = ["Spots a frame", "Jaccard", "Jaccard, grid", "Error, pixels", "Error, grid"]
    return table(header, rows)


def _in_scipy(volume: Any, bank: Any, method: str) -> Any:
    if method == "ndimage":
        inner = tuple(slice(size // 2, -(size // 2)) for size in bank.shape[2:])
        return [ndimage.convolve(volume, kernel[0])[inner] for kernel in bank]
    return [getattr(signal, method)(volume, kernel[0], "valid") for kernel in bank]


def convolution() -> str:
    rng = np.random.default_rng(1)
    results = []
    for shape, size in (((100_000,), 9), ((256, 256), 5), ((256, 256), 15), ((48, 48, 48), 3)):
        volume, bank = rng.normal(size=shape), kadapt.kernel_bank(16, [size] * len(shape))
        ways = {
            method: partial(_in_scipy, volume, bank, method)
            for method in ("convolve", "oaconvolve", "ndimage")
        }
        fastest = min(ways, key=lambda method, ways=ways: best_time(ways[method], 2))
        work = f"16 kernels of width {size} on {' × '.join(map(str, shape))}"
        ours = partial(kadapt.convolve, volume, bank)
        results.append(race(work, f"SciPy {fastest}", 2, ours, ways[fastest], 1e-9))
    return ratios(results)


def blobs() -> str:
    shape, count = (12, 12, 12), 1200
    grid = np.indices(shape).reshape(3, -1).T
    rows = []
    for width, peak in ((0.5, 4), (1, 2), (2, 0.8)):
        scores = np.zeros(3)
        for seed in range(5):
            rng = np.random.default_rng(seed)
            present = np.arange(count) % 2
            squares = cdist(rng.uniform(2, 9, (count, 3)), grid, "sqeuclidean")
            X = peak * present[:, None] * np.exp(-squares / (2 * width**2))
            X += rng.normal(size=X.shape)
            for column, centred in enumerate((1, 0.5, 0)):
                features = ConvolutionFeatures(volume=shape, centred=centred, random_state=seed)
                model = make_pipeline(features, StandardScaler(), LogisticRegression())
                scores[column] += model.fit(X[:600], present[:600]).score(X[600:], present[600:])
        rows.append([width, peak, *(f"{score / 5:.0%}" for score in scores)])
    header = ["Blob width", "Peak over noise", "Centre-weighted", "Half of each", "Normal"]
    return table(header, rows)
