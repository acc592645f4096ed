"""Reads what the C++ benchmark measures."""

import functools
import os
import subprocess
from dataclasses import replace

from measure import Ratio, duration, ratios, table


def records(only: str, **environment: str) -> list[list[str]]:
    text = subprocess.check_output(["kadapt_bench", only], text=True, env=os.environ | environment)
    return [line.split("\t") for line in text.splitlines()]


def races(only: str, **environment: str) -> list[Ratio]:
    """Times for one row, in the races whose names start with `only`."""
    return [
        Ratio(work, peer, float(ours) * 1e-9, float(theirs) * 1e-9, float(target))
        for _, work, peer, ours, theirs, target, _ in records(f"race {only}", **environment)
    ]


@functools.cache
def peak() -> float:
    """Floating-point operations a second."""
    return float(records("peak")[0][1])


def filters() -> str:
    return ratios(races(""))


def narrower() -> str:
    names = (
        "klms f64, 8 inputs, 8000",
        "nys-klms f64, 8",
        "nlms f32, 256",
        "rls f64, 256",
        "hybrid",
    )
    results = (result for name in names for result in races(name, KADAPT_SIMD="avx2"))
    return ratios(replace(result, target=None) for result in results)


def hot_loops() -> str:
    rows = [
        [name, f"{float(rate) / 1e9:.0f}", f"{float(rate) / peak():.0%}"]
        for _, name, rate in records("rate")
    ]
    return table(["Work", "GFLOP/s", "Share of the peak"], rows)


def _times(kind: str) -> list[list[str]]:
    return [
        [name, *(duration(float(t) * 1e-9) for t in times)] for _, name, *times in records(kind)
    ]


def costs() -> str:
    return table(
        ["Filter", "Small, f64", "Large, f64", "Large, f32", "Large, c128"], _times("cost")
    )


def latency() -> str:
    return table(["Filter", "Median", "99.9th percentile"], _times("latency"))
