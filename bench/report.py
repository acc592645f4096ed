"""Usage: report.py PAGE. Measures everything and writes the page. With names of tables instead of a
page, it prints just those."""

import os

# One thread for every library. They read these as they load.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import platform
import re
import string
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

import accuracy
import batch
import images
import interfaces
import native

import kadapt


def machine() -> str:
    def first_line(*command: str) -> str:
        return subprocess.run(command, capture_output=True, text=True).stdout.partition("\n")[0]

    cpu = dict(re.findall(r"(model name|cpu family)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    peers = (
        "numpy scipy pandas scikit-learn scikit-learn-intelex statsmodels glum fastlowess padasip"
    )
    installed = {package.name: package.version for package in metadata.distributions()}
    versions = [f"{name} {installed[name]}" for name in peers.split() if name in installed]
    for name, package in (("dlib", "libdlib-dev"), ("liquid-dsp", "libliquid-dev")):
        versions.append(
            f"{name} {first_line('dpkg-query', '-Wf', '${source:Upstream-Version}', package)}"
        )
    return (
        f"- Machine: {cpu.get('model name', platform.machine())} (family {cpu.get('cpu family')}), "
        f"{os.cpu_count()} cores, {kadapt.instruction_set()}. One core's measured peak is "
        f"{native.peak() / 1e9:.0f} GFLOP/s in f64.\n"
        f"- Compiler: {first_line('c++', '--version')}. Python {platform.python_version()}.\n"
        f"- Peers: {', '.join(versions)}."
    )


TABLES: dict[str, Callable[[], str]] = {
    function.__name__: function
    for function in (
        *(machine, native.filters, native.narrower, native.hot_loops, native.costs, native.latency),
        *(interfaces.python, interfaces.command, interfaces.search_cost),
        *(batch.smoothing, batch.glm, batch.machines),
        *(images.spike_speed, images.microscopy, images.convolution, images.blobs),
        *(accuracy.recordings, accuracy.comparison),
    )
}


def measured(name: str) -> str:
    print(f"Measuring {name}", file=sys.stderr, flush=True)
    return TABLES[name]()


if __name__ == "__main__":
    kadapt.set_thread_count(1)
    if sys.argv[1] in TABLES:
        for name in sys.argv[1:]:
            print(measured(name), end="\n\n", flush=True)
    else:
        template = string.Template(Path(__file__).with_name("performance.in.md").read_text())
        Path(sys.argv[1]).write_text(template.substitute({name: measured(name) for name in TABLES}))
