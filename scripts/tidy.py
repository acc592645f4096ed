"""Usage: tidy.py BUILD. Runs clang-tidy on every unit of ours in a configured build folder."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Versions from 21 on pass over system headers, and take a fraction of the time.
TIDY = shutil.which("clang-tidy-22") or "clang-tidy"
# One instruction set is enough: the source is the same for all.
FLAGS = ["--quiet", "--extra-arg=-DHWY_COMPILE_ONLY_STATIC", "--extra-arg=-w"]
# Only the system's own Clang has omp.h.
CLANG = subprocess.check_output(["clang", "-print-resource-dir"], text=True).strip()
FLAGS += [f"--extra-arg=-idirafter{CLANG}/include"]


def check(arguments: list[str]) -> bool:
    done = subprocess.run([TIDY, *FLAGS, *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main(build: Path) -> bool:
    commands = json.loads((build / "compile_commands.json").read_text())
    units = [entry["file"] for entry in commands if "/nanobind/" not in entry["file"]]
    jobs = [["--config-file=.clang-tidy", f"-p={build}", unit] for unit in reversed(units)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, jobs)))


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) else 1)
