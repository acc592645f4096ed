"""Prints docs/reference.md, from the catalogue."""

import json
import subprocess
from typing import Any

INTRODUCTION = """# Reference

<!-- Written by `make docs`, from the catalogue. -->

Every filter, feature map and batch method, as `kadapt list` has them. Give an option as
`--set meta-step=0.1`, as `meta_step=0.1` in Python, or as `{"meta-step", 0.1}` in C++. A default
that names the data is taken from the warm-up rows. A source is the customary attribution of a
method; the recursions are checked against [other programs](migration.md), not against the papers.
"""
FAMILIES = {
    "kernel": "Kernel filters",
    "linear": "Linear rules, on any vector or feature map",
    "tapped": "Linear filters on a delay line",
}
SHARED = {"kernel", "degree", "offset", "loss", "map", "taps", "seed", "sigma", "warmup"}


def table(options: list[dict[str, str]]) -> str:
    rows = [[f"`{o['name']}`", o["help"], o["allowed"], o["default"]] for o in options]
    lines = [["Option", "Meaning", "Allowed", "Default"], ["---"] * 4, *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


def section(method: dict[str, Any], shared: list[dict[str, str]]) -> str:
    about = [method["title"], method.get("source"), "class" in method and f"`{method['class']}`"]
    own = [option for option in method["options"] if option not in shared]
    also = [f"`{option['name']}`" for option in method["options"] if option in shared]
    parts = [f"### {method['name']}\n", ". ".join(filter(None, about)) + ".\n"]
    parts += [table(own)] if own else []
    parts += [f"Also {', '.join(also)}.\n"] if also else []
    return "\n".join(parts)


def main() -> None:
    listing = json.loads(subprocess.check_output(["kadapt", "list", "--json"]))
    options = [option for method in listing["filters"] for option in method["options"]]
    shared = [
        max((option for option in options if option["name"] == name), key=options.count)
        for name in sorted(SHARED)
    ]
    parts = [INTRODUCTION, "## Shared options\n", table(shared)]
    for family, heading in FAMILIES.items():
        members = [method for method in listing["filters"] if method["family"] == family]
        parts += [f"## {heading}\n", *(section(method, shared) for method in members)]
    for key, heading in (("maps", "Feature maps"), ("batch", "Batch methods")):
        parts += [f"## {heading}\n", *(section(method, []) for method in listing[key])]
    print("\n".join(parts), end="")


if __name__ == "__main__":
    main()
