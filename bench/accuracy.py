"""Errors with default settings, through the command."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from measure import table

DATA = Path(os.environ.get("KADAPT_DATA", Path(__file__).parents[2] / "shared" / "data"))


def _json(line: str) -> Any:
    done = subprocess.run(["kadapt", *line.split(), "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


def recordings() -> str:
    if not DATA.is_dir():
        return "Not measured: KADAPT_DATA did not name a folder with the recordings."
    rows = []

    def note(name: str, options: str, result: Any, aim: str) -> None:
        error = f"{1000 * result['rmse']:.3f} mV" if "mV" in aim else f"{result['nmse_db']:.2f} dB"
        rows.append([name, f"`{options}`" if options else "none", error, aim])

    note("Santa Fe laser", "", _json(f"run {DATA}/santafe.csv --skip 1000"), "-25 dB")
    note("MIMO test bed", "", _json(f"run {DATA}/mimo_testbed.csv --skip 1000"), "-11.5 dB")
    with tempfile.TemporaryDirectory() as folder:
        model, lags = f"{folder}/model", "--lags 0:9 --target-lags 1:10"
        _json(f"run {DATA}/silverbox_train.csv {lags} --save {model}")
        for part, aim in (("multisine", "0.25 mV"), ("arrow", "0.56 mV")):
            test = f"{DATA}/silverbox_test_{part}.csv --free-run --skip 50"
            note(f"Silverbox, {part}, free run", lags, _json(f"predict {model} {test}"), aim)
        for name, stem, taps, aim in (
            ("Full-duplex radio, frozen", "fullduplex", 13, "-45.2 dB"),
            ("Power amplifier, frozen", "pa", 24, "-38.7 dB"),
        ):
            lags = f"--lags 0:{taps - 1}"
            _json(f"run {DATA}/{stem}_train.csv {lags} --save {model}")
            note(name, lags, _json(f"predict {model} {DATA}/{stem}_test.csv --skip {taps}"), aim)
    return table(["Recording", "Options", "Error", "Aim"], rows)


def comparison() -> str:
    filters = "auto,hybrid,krls-t,ald-krls,nys-klms,nys-dklms,qklms,dklms,klms,rls,nlms"
    windows = {
        "channel": "--lags 0:4",
        "wiener": "--lags 0:3",
        "amplifier": "--lags 0:1",
        "mackey-glass": "--target-lags 1:10",
        "lorenz": "--target-lags 1:6",
    }
    columns = []
    with tempfile.TemporaryDirectory() as folder:
        for signal, lags in windows.items():
            data = f"{folder}/{signal}.csv"
            subprocess.run(["kadapt", "generate", signal, "--rows=6000", "--out", data], check=True)
            results = _json(f"compare {data} {lags} --filter {filters} --skip 3000")["results"]
            columns.append({result["filter"]: result["nmse_db"] for result in results})
    rows = [[name, *(f"{column[name]:.1f}" for column in columns)] for name in filters.split(",")]
    return table(["Filter", *(f"{signal}, `{lags}`" for signal, lags in windows.items())], rows)
