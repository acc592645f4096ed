import json
import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest


class Command:
    """Runs kadapt, and requires the exit status that the test expects."""

    def __init__(self):
        self.path = shutil.which("kadapt")
        assert self.path, "kadapt is not on the PATH; make test puts it there"

    def __call__(self, line, status=0, **options):
        done = subprocess.run(
            [self.path, *line.split()],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, line):
        return json.loads(self(f"{line} --json").stdout)

    def table(self, line):
        self(f"{line} --out answers.csv")
        return pd.read_csv("answers.csv", engine="python")  # which reads numbers exactly

    def predictions(self, line):
        return self.table(line)["prediction"].to_numpy()

    def start(self, line):
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [self.path, *line.split()], stdin=pipe, stdout=pipe, stderr=pipe, text=True, bufsize=1
        )


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command()


@pytest.fixture
def table(run, rng):
    """Also saved as data.csv."""
    a, b = rng.normal(size=(2, 300)).round(4)
    frame = pd.DataFrame({"a": a, "b": b, "y": (np.tanh(a) + b / 2).round(4)})
    frame.to_csv("data.csv", index=False)
    return frame


@pytest.fixture
def plain_lms():
    """The flags for LMS, and an independent implementation of what they give."""

    def predictions(X, y):
        X, out = np.reshape(X, (len(y), -1)), []
        weights = np.zeros(X.shape[1], X.dtype)
        for x, target in zip(X, y, strict=True):
            out.append(weights @ x)
            weights = weights + 0.05 * (target - out[-1]) * x.conj()
        return np.array(out)

    return "--filter lms --set step=0.05 --scale none", predictions


@pytest.fixture
def rendered(run):
    """The document that Chromium makes of a page, with no network."""

    def document(path):
        browser = shutil.which("chromium")
        if browser is None:
            pytest.skip("chromium is not installed")
        flags = "--headless --no-sandbox --disable-gpu --user-data-dir=profile --dump-dom"
        command = [
            browser,
            *flags.split(),
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"file://{os.path.abspath(path)}",
        ]
        return subprocess.run(
            command, capture_output=True, text=True, timeout=120, check=True
        ).stdout

    return document
