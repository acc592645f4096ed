"""Checks that includes point one way, and that each library stays in its own folders."""

import re
import sys
from pathlib import Path

LAYERS = [
    ["core"],
    ["simd"],
    ["linalg"],
    ["parts"],
    ["linear"],
    ["kernel", "batch"],
    ["catalogue"],
    ["pipeline", "io"],
    ["formats"],
    ["cli", "python"],
]
RANKS = {folder: rank for rank, folders in enumerate(LAYERS) for folder in folders}
LIBRARIES = {
    "hwy": {"simd"},
    "Eigen": {"linalg"},
    "nlohmann": {"formats", "cli"},
    "CLI": {"cli"},
    "nanobind": {"python"},
}


def folder_of(path: str) -> str:
    return path.removeprefix("kadapt/").split("/")[0]


def faults(source: Path) -> list[str]:
    found = []
    for file in sorted(source.rglob("*.?pp")):
        own = folder_of(file.relative_to(source).as_posix())
        for included in re.findall(r'#include ["<](.+?)[">]', file.read_text(encoding="utf-8")):
            other = folder_of(included)
            points_up = other != own and RANKS.get(other, -1) >= RANKS[own]
            if points_up or own not in LIBRARIES.get(other, {own}):
                found.append(f"{file}: {own} must not include {included}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).parents[1] / "src")) or 0)
