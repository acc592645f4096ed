"""The filters through Python and through the command."""

import io
import os
import subprocess
import tempfile
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import native
import numpy as np
import padasip
import pandas as pd
from measure import Ratio, best_time, duration, problem, race, ratios, table
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import SGDRegressor

import kadapt

#: Races of the C++ benchmark, with their filters, options and shapes.
_SAME_AS_NATIVE: list[tuple[str, str, dict[str, Any], tuple[Any, ...]]] = [
    ("klms f64, 8 inputs, 8000 rows", "klms", {"sigma": 2, "budget": 8000}, (8000, 8)),
    (
        "nys-klms f64, 8 inputs, 256",
        "nys-klms",
        {"sigma": 2, "budget": 256, "landmarks": "first"},
        (20_000, 8),
    ),
    ("nlms f32, 256", "nlms", {"eps": 1e-6, "taps": 256}, (100_000, 1, np.float32)),
]


def _run(name: str, options: dict[str, Any], X: Any, y: Any) -> Any:
    return kadapt.make(name, **options).run(X, y)


def _python_races() -> Iterator[Ratio]:
    for work, name, options, shape in _SAME_AS_NATIVE:
        in_cpp = native.races(work)[0]
        ours = best_time(partial(_run, name, {"step": 0.5, **options}, *problem(*shape)), 20)
        yield Ratio(f"{in_cpp.work}, a row", "kadapt in C++", ours / shape[0], in_cpp.ours, 0.95)

    x, small = np.ones(8), kadapt.NLMS(step=0.5, eps=1e-6)
    names = {"update": small.update, "dot": np.dot, "x": x}
    calls = [
        min(timeit.repeat(call, globals=names, number=100_000)) / 100_000
        for call in ("update(x, 1.0)", "dot(x, x)")
    ]
    yield Ratio("one `update` of nlms, 8 inputs", "one `np.dot`", calls[0], calls[1], 1)

    X, y = problem(20_000, 16)
    yield race(
        "nlms, 16 inputs, 20000 rows",
        "padasip",
        100,
        partial(_run, "nlms", {"step": 0.5, "eps": 1e-3}, X, y),
        lambda: padasip.filters.FilterNLMS(16, mu=0.5, eps=1e-3, w="zeros").run(y, X)[0],
        1e-9,
    )
    for landmarks in (128, 256):
        X, y = problem(50_000, 8)
        options = {"step": 0.5, "sigma": 2, "budget": landmarks, "landmarks": "first"}
        yield race(
            f"nys-klms, {landmarks} landmarks, 50000 rows",
            "scikit-learn Nystroem + SGDRegressor",
            4,
            partial(_run, "nys-klms", options, X, y),
            partial(_nystroem_sgd, X, y, landmarks),
            None,
        )


def _nystroem_sgd(X: Any, y: Any, landmarks: int) -> None:
    features = Nystroem(gamma=1 / 8, n_components=landmarks).fit(X[:landmarks])
    learner = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.5, shuffle=False)
    for first in range(0, len(X), 2000):  # pieces that stay in cache are its fastest way
        learner.partial_fit(features.transform(X[first : first + 2000]), y[first : first + 2000])


def python() -> str:
    return ratios(_python_races())


def _command(line: str, threads: int = 1) -> None:
    arguments = ["kadapt", *line.split(), f"--threads={threads}"]
    subprocess.run(arguments, capture_output=True, check=True)


def _reading(path: str, cores: int) -> Ratio:
    """pandas takes every core that it finds, so both are held to the same ones."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        ours = partial(_command, f"predict {path}.model {path}", cores)
        work = f"reading and predicting 2000000 × 9 CSV, {cores} core{'s' * (cores > 1)}"
        return race(work, "`pandas.read_csv` alone", 1, ours, partial(pd.read_csv, path), None)
    finally:
        os.sched_setaffinity(0, allowed)


def _peak_megabytes(line: str) -> str:
    """Read as the command waits at the end of its input: getrusage would count this process too."""
    *arguments, path = line.split()
    with subprocess.Popen(
        ["kadapt", *arguments, "-", "--out", os.devnull],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as child:
        assert child.stdin
        child.stdin.write(Path(path).read_bytes())
        status = Path(f"/proc/{child.pid}/status").read_text()
    return f"{int(status.partition('VmHWM:')[2].split()[0]) / 1024:.0f} MB"


def _write(path: str, rows: int) -> None:
    X, y = problem(min(rows, 200_000), 8)
    text = io.StringIO()
    np.savetxt(text, np.column_stack([X, y]), "%.9g", ",")
    Path(path).write_text("a,b,c,d,e,f,g,h,y\n" + text.getvalue() * (rows // len(y)))


def command() -> str:
    with tempfile.TemporaryDirectory() as folder:
        for rows in (10, 70_000, 200_000, 2_000_000):
            _write(f"{folder}/{rows}.csv", rows)
        _command(f"run {folder}/10.csv --filter lms --save {folder}/2000000.csv.model")
        klms = "--filter klms --scale none --set step=0.5 --set sigma=2 --set budget=70000"
        ours = best_time(partial(_command, f"run {folder}/70000.csv {klms} --out {folder}/out.csv"))
        textbook = native.races("klms f64, 8 inputs, 70000")[0].theirs * 70_000
        results = [
            Ratio("klms on 70000 rows, read and written", "textbook loop alone", ours, textbook, 3),
            *(_reading(f"{folder}/2000000.csv", cores) for cores in (1, 2)),
        ]
        jobs = [
            [
                f"`{options or 'auto'}`, {rows} rows",
                duration(best_time(partial(_command, f"run {options} {folder}/{rows}.csv"), 2)),
                _peak_megabytes(f"run {options} {folder}/{rows}.csv") if rows > 10 else "",
            ]
            for options in ("--filter lms", "")
            for rows in (10, 200_000, 2_000_000)
        ]
        for what, extra in (("a report", "--report {}/r.html"), ("a model", "--save {}/m")):
            line = f"run --filter hybrid {folder}/10.csv {extra.format(folder)}"
            jobs.append([f"10 rows and {what}", duration(best_time(partial(_command, line))), ""])
    return ratios(results) + "\n\n" + table(["`kadapt run`", "Time", "Peak memory"], jobs)


def search_cost() -> str:
    rows = []
    for name in ("channel", "wiener", "amplifier", "mackey-glass", "lorenz"):
        signals = kadapt.generate(name, 60_000, noise=0.02)
        data = signals if isinstance(signals, tuple) else (signals,)
        auto = kadapt.Auto()
        auto.run(*data)
        searching, chosen = (
            best_time(lambda a=arguments, d=data: kadapt.Pipeline(**a).run(*d))
            for arguments in ({"filter": "auto"}, auto.choice)
        )
        ratio = f"{searching / chosen:.1f}×"
        cells = [duration(searching), duration(chosen)]
        rows.append([name, auto.size, *cells, f"**{ratio}**" if searching > 5 * chosen else ratio])
    return table(["Signal", "Size chosen", "`auto`", "Its choice alone", "Ratio"], rows)
