"""Timing and tables, for the benchmarks that are written in Python."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Work = Callable[[], Any]


@dataclass(frozen=True)
class Ratio:
    """Two times in seconds, and how many times faster ours is meant to be."""

    work: str
    peer: str
    ours: float
    theirs: float
    target: float | None

    @property
    def missed(self) -> bool:
        return self.target is not None and self.theirs / self.ours < self.target

    def cells(self) -> list[str]:
        ratio = f"{self.theirs / self.ours:.3g}×"
        times = [duration(self.ours), duration(self.theirs)]
        target = "" if self.target is None else f"{self.target:g}×"
        return [self.work, self.peer, *times, f"**{ratio}**" if self.missed else ratio, target]


def timed(work: Work) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def best_time(work: Work, rounds: int = 3) -> float:
    return min(timed(work)[0] for _ in range(rounds))


def race(
    work: str, peer: str, target: float | None, ours: Work, theirs: Work, tolerance: float | None
) -> Ratio:
    """The best time of each, taken in turns. Their results must agree within any `tolerance`."""
    best, spent, rounds = [math.inf, math.inf], 0.0, 0
    while rounds < 2 or (spent < 2 and rounds < 30):
        (first, a), (second, b) = timed(ours), timed(theirs)
        best = [min(best[0], first), min(best[1], second)]
        spent, rounds = spent + first + second, rounds + 1
    if tolerance is not None:
        np.testing.assert_allclose(a, b, rtol=0, atol=tolerance, err_msg=f"{work} beside {peer}")
    return Ratio(work, peer, best[0], best[1], target)


def problem(rows: int, inputs: int, dtype: Any = float) -> tuple[Any, Any]:
    """The same kind of data as in problem.hpp."""
    rng = np.random.default_rng(1)
    X = rng.normal(size=(rows, inputs))
    y = X[:, 0] / (1 + X[:, 0] ** 2) + X[:, -1] + 0.1 * rng.normal(size=rows)
    return X.astype(dtype), y.astype(dtype)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def ratios(results: Iterable[Ratio]) -> str:
    header = ["Work", "Peer", "kadapt", "Peer's time", "Ratio", "Aim"]
    return table(header, (result.cells() for result in results))
