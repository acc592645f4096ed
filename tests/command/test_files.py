"""Files as people save them give what the clean file gives."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from numpy.testing import assert_allclose
from scipy.io import savemat


def csv(table, **options):
    return table.to_csv(**{"index": False} | options)


def stamped(table, name, stamps):
    return csv(pd.concat([pd.Series(stamps, name=name), table], axis=1))


TEXTS = {
    "semicolons": lambda t: csv(t, sep=";", decimal=","),
    "quoted decimal commas": lambda t: csv(t, decimal=","),
    "tabs": lambda t: csv(t, sep="\t"),
    "aligned": lambda t: t.to_string(index=False),
    "spaces after commas": lambda t: csv(t).replace(",", ", "),
    "all quoted": lambda t: csv(t, quoting=1),
    "Excel": lambda t: "\ufeff" + csv(t, lineterminator="\r\n") + ",,\r\n",
    "title": lambda t: "Bench run 3\n\n" + csv(t),
    "no header": lambda t: csv(t, header=False),
    "comments": lambda t: "# logger\n" + csv(t).replace("\n", "\n\n# pause\n", 3),
    "pandas index": lambda t: csv(t, index=True),
    "seconds": lambda t: stamped(t, "Time (s)", np.arange(300) / 50),
    "dates": lambda t: stamped(t, "when", pd.date_range("2024-01-30", periods=300, freq="h")),
    "exponents": lambda t: csv(t, float_format="%+.6E"),
    "LIBSVM": lambda t: "".join(f"{y} 1:{a} 2:{b}\n" for a, b, y in t.to_numpy()),
}


@pytest.mark.parametrize("form", TEXTS)
def test_text(run, table, plain_lms, form):
    Path("saved.txt").write_bytes(TEXTS[form](table).encode())
    flags, lms = plain_lms
    assert_allclose(
        run.predictions(f"run saved.txt {flags}"),
        lms(table[["a", "b"]].to_numpy(), table.y),
        atol=1e-12,
    )


@pytest.mark.parametrize("threads", [1, 3])
def test_unusual_lines_anywhere_in_a_long_file(run, rng, plain_lms, threads):
    values = rng.normal(size=(30_000, 3)).round(5)
    forms = ["{},{},{}\n", '"{}",{},{}\n', "# note\n{},{},{}\n", "\n{},{},{}\r\n"]
    chosen = rng.choice(forms, len(values), p=[0.997, 0.001, 0.001, 0.001])
    text = "a,b,y\n" + "".join(form.format(*row) for form, row in zip(chosen, values, strict=True))
    Path("long.csv").write_bytes(text.encode())
    flags, lms = plain_lms
    line = f"run long.csv {flags} --threads {threads}"
    assert_allclose(run.predictions(line), lms(values[:, :2], values[:, 2]), atol=1e-12)

    Path("long.csv").write_bytes((text + "1,oops,3\n" + "1,2,3\n" * 5000).encode())
    assert f"line {len(text.splitlines()) + 1}, column 2" in run(line, 1).stderr


BINARIES = {
    "rows.npy": lambda path, t: np.save(path, np.ascontiguousarray(t)),
    "columns.npy": lambda path, t: np.save(path, np.asfortranarray(t, ">f8")),
    "matrix.mat": lambda path, t: savemat(path, {"data": t.to_numpy()}),
    "vectors.mat": lambda path, t: savemat(
        path, {k: t[k].to_numpy() for k in t}, do_compression=True
    ),
    "channels.wav": lambda path, t: soundfile.write(path, t.to_numpy(), 8000, "DOUBLE"),
}


@pytest.mark.parametrize("name", BINARIES)
def test_binary(run, table, plain_lms, name):
    BINARIES[name](name, table)
    flags, lms = plain_lms
    assert_allclose(
        run.predictions(f"run {name} {flags}"),
        lms(table[["a", "b"]].to_numpy(), table.y),
        atol=1e-12,
    )


@pytest.mark.parametrize(
    "files", ["parts.csv", "numpy.csv", "matlab.csv", "both.npy", "x.cf32 y.sigmf-meta"]
)
def test_complex(run, rng, plain_lms, files):
    x = (rng.normal(size=200) + 1j * rng.normal(size=200)).astype(np.complex64)
    both = np.c_[x, x * np.complex64(1 - 2j)].astype(complex)
    np.savetxt(
        "parts.csv", both.view(float), delimiter=",", header="x_re,x_im,y_re,y_im", comments=""
    )
    np.savetxt("numpy.csv", both, delimiter=",")
    Path("matlab.csv").write_text(
        re.sub("[ ()]", "", Path("numpy.csv").read_text()).replace("j", "i")
    )
    np.save("both.npy", both)
    x.tofile("x.cf32")
    both[:, 1].astype(np.complex64).tofile("y.sigmf-data")
    Path("y.sigmf-meta").write_text(json.dumps({"global": {"core:datatype": "cf32_le"}}))
    flags, lms = plain_lms
    answers = run.table(f"run {files} {flags}")
    assert_allclose(answers.prediction_re + 1j * answers.prediction_im, lms(*both.T), atol=1e-12)


def test_an_echo_is_cancelled_between_two_recordings(run, rng):
    far = 0.1 * rng.normal(size=8000)
    soundfile.write("far.flac", far, 8000)
    soundfile.write("mic.wav", np.convolve(far, [0, 0, 0, 0.5, -0.2])[:7000], 8000)
    assert "7000" in run("run far.flac mic.wav --out residual.wav").stderr
    residual, rate = soundfile.read("residual.wav")
    assert (len(residual), rate) == (7000, 8000)
    assert np.std(residual[3000:]) < 1e-4
    soundfile.write("mic.wav", far, 16000)
    assert "16000" in run("run far.flac mic.wav", 1).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "a,y\n" + "1.5,2\n" * 3 + "1.5,oops\n" + "1.5,2\n" * 9,
            r"bad.csv, line 5, column 2.*oops",
        ),
        ("a,y\n" + "1.5,2\n" * 9 + "1.5,2e-3 V\n", "line 11.*not a number"),
        ("a,b,y\n" + "1.5,2,3\n" * 9 + "1.5,2\n", "line 11: expected 3"),
        ("1,5\n2,5\n3,1\n", "decimal comma"),
        ("a,y\n", "no rows"),
        ("1.5," * 70_000 + "1\n", "limit"),
        ("1" * (17 << 20), "limit"),
    ],
    ids=["cell", "unit", "short row", "ambiguous", "empty", "columns", "line"],
)
def test_what_cannot_be_read_is_named(run, text, message):
    Path("bad.csv").write_text(text)
    assert re.search(message, run("run bad.csv", 1).stderr)


@pytest.mark.parametrize("shape", [b")3, 2)", b"(3, x)", b"(9, 2)"])
def test_a_damaged_array_is_refused(run, shape):
    np.save("bad.npy", np.ones((3, 2)))
    Path("bad.npy").write_bytes(Path("bad.npy").read_bytes().replace(b"(3, 2)", shape))
    assert re.search("bad.npy: .*(shape|truncated)", run("run bad.npy", 1).stderr)
