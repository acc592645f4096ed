"""smooth, fit, spikes and compress."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, kernel_ridge, svm

import kadapt


@pytest.mark.parametrize("columns", [["y"], ["time", "y"], ["x", "y"]])
def test_smooth_equals_lowess(run, rng, columns):
    x = np.arange(1.0, 201) if len(columns) == 1 else np.sort(rng.uniform(0, 200, 200))
    y = np.sin(x / 20) + 0.1 * rng.normal(size=200)
    pd.DataFrame({"x": x, "time": x, "y": y})[columns].to_csv("data.csv", index=False)
    expected = sm.nonparametric.lowess(y, x, frac=0.2, it=0, return_sorted=False)
    assert_allclose(run.predictions("smooth data.csv --span 0.2 --save model"), expected, atol=1e-9)
    assert_allclose(run.predictions("predict model data.csv"), expected, atol=1e-9)


def test_smooth_gives_derivatives_and_fills_no_gap_silently(run):
    x = np.linspace(0, 1, 50)
    pd.DataFrame({"x": x, "y": np.where(np.arange(50) == 7, np.nan, x**2)}).to_csv(
        "data.csv", index=False
    )
    assert "line 9" in run("smooth data.csv", 1).stderr
    answers = run.table("smooth data.csv --degree 2 --derivative 1 --standard-error --missing skip")
    assert_allclose(answers.derivative, np.where(np.arange(50) == 7, np.nan, 2 * x), atol=1e-7)


def test_a_glm_with_weights_and_offset_equals_statsmodels(run, rng):
    t = pd.DataFrame({"a": rng.normal(size=300), "w": rng.uniform(1, 2, 300), "o": rng.random(300)})
    t.assign(n=rng.poisson(np.exp(t.a + t.o))).to_csv("data.csv", index=False)
    counts = pd.read_csv("data.csv").n
    peer = sm.GLM(
        counts, sm.add_constant(t.a), sm.families.Poisson(), offset=t.o, var_weights=t.w
    ).fit()
    found = run.json(
        "fit data.csv --model glm --set family=poisson --weights w --offset o --save model"
    )
    assert_allclose(found["intercept"] + found["coef"], peer.params, atol=1e-7)
    assert_allclose(
        run.predictions("predict model data.csv --offset o"), peer.fittedvalues, rtol=1e-6
    )


def test_separation_is_reported(run):
    Path("data.csv").write_text("x,kind\n1.5,no\n2.5,no\n3.5,yes\n7.5,yes\n")
    assert run.json("fit data.csv --set family=bernoulli")["status"] == "separation"


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("svr", svm.SVR(gamma=0.5, tol=1e-6)),
        ("kernel-ridge", kernel_ridge.KernelRidge(kernel="rbf", gamma=0.5)),
    ],
)
def test_regression_equals_scikit_learn(run, table, name, peer):
    expected = peer.fit(table[["a", "b"]], table.y).predict(table[["a", "b"]])
    assert_allclose(
        run.predictions(f"fit data.csv --model {name} --set gamma=0.5"), expected, atol=5e-3
    )


def test_classes_keep_their_names(run, rendered):
    iris = datasets.load_iris()
    names = np.array(["setosa, wild", "=versicolor", "virginica"])[iris.target]
    table = pd.DataFrame(iris.data, columns=list("abcd"))
    table.assign(species=names).to_csv("iris.csv", index=False)
    table.to_csv("new.csv", index=False)
    expected = svm.SVC().fit(iris.data, names).predict(iris.data)
    assert run.json("fit iris.csv --model svc --save model --report page.html")[
        "accuracy"
    ] == np.mean(expected == names)
    assert_array_equal(kadapt.load("model").predict(table), expected)
    assert list(run.predictions("predict model new.csv")) == [
        name.replace("=", "'=") for name in expected
    ]
    assert "<th>virginica</th>" in rendered("page.html")


@pytest.mark.parametrize("labels", [[-1, 1], ["no", "yes"], [2.0, 10.0]])
def test_a_classifier_from_python_scores_a_file(run, table, labels):
    table["y"] = np.array(labels)[(table.a > 0).astype(int)]
    table.rename(columns={"y": "kind"}).to_csv("data.csv", index=False)
    model = kadapt.SVC().fit(table[["a", "b"]].to_numpy(), table.y)
    model.save("model")
    assert run.json("predict model data.csv")["accuracy"] == model.score(
        table[["a", "b"]].to_numpy(), table.y
    )


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_files_need_not_show_every_index(run, rng, zero_based):
    X = rng.normal(size=(120, 6)) * (rng.random((120, 6)) < 0.6)
    X[100:, [0, 5]] = 0
    y = np.where(X[:, 1] + X[:, 2] > 0, 1, -1)
    datasets.dump_svmlight_file(X[:100], y[:100], "train", zero_based=zero_based)
    datasets.dump_svmlight_file(X[100:], y[100:], "test.t", zero_based=zero_based)
    run("fit train --model svc --save model")
    assert_array_equal(
        run.predictions("predict model test.t"), svm.SVC().fit(X[:100], y[:100]).predict(X[100:])
    )


@pytest.fixture
def stack(rng):
    """Five frames of one spot on a camera's offset, and where it is."""
    truth = rng.uniform(6, 18, (5, 2))
    rows, columns = np.indices((24, 40))
    frames = [100 + 3000 * np.exp(-((rows - r) ** 2 + (columns - c) ** 2) / 4.5) for r, c in truth]
    return np.round(frames + rng.normal(size=(5, 24, 40))), truth


STACKS = {
    "counts.tif": lambda path, s: tifffile.imwrite(path, s.astype(np.uint16), imagej=True),
    "tiles.tiff": lambda path, s: tifffile.imwrite(
        path, s.astype(np.float32), tile=(16, 16), compression="zlib"
    ),
    "big.tif": lambda path, s: tifffile.imwrite(
        path, s.astype(np.int32), bigtiff=True, byteorder=">", rowsperstrip=7
    ),
    "rows.npy": np.save,
    "columns.npy": lambda path, s: np.save(path, np.asfortranarray(s)),
    "first.csv": lambda path, s: np.savetxt(path, s[0], delimiter=","),
    "pandas.csv": lambda path, s: pd.DataFrame(s[0]).to_csv(path),
}


@pytest.mark.parametrize("name", STACKS)
def test_spots_are_found_in_every_frame(run, stack, name):
    frames, truth = stack
    STACKS[name](name, frames)
    found = run.table(f"spikes {name} --sigma 1.5").query("abs(amplitude) > 30")
    assert list(found.frame) == list(range(1 if name.endswith("csv") else 5))
    assert_allclose(found[["row", "column"]], truth[: len(found)], atol=0.01)


def test_the_spike_report_has_both_pictures(run, stack, rendered):
    np.save("stack.npy", stack[0])
    run("spikes stack.npy --sigma 1.5 --report page.html")
    assert rendered("page.html").count("<svg") == 2


def test_a_signal_a_volume_and_fourier_coefficients(run):
    profile = np.exp(-((np.arange(20) - 9.3) ** 2) / 4.5)
    pd.DataFrame({"t": np.arange(20), "y": profile}).to_csv("signal.csv", index=False)
    np.save("volume.npy", np.einsum("i,j,k", profile, profile, profile))
    np.save("fourier.npy", np.exp(-2j * np.pi * 0.3 * np.arange(-5, 6)))
    assert_allclose(run.table("spikes signal.csv --sigma 1.5"), [[0, 9.3, 1]], atol=1e-4)
    assert_allclose(
        run.table("spikes volume.npy --sigma 1.5 --volume"), [[0, 9.3, 9.3, 9.3, 1]], atol=1e-4
    )
    assert_allclose(run.table("spikes fourier.npy"), [[0, 0.3, 1]], atol=1e-4)


def test_images_that_cannot_be_used_are_refused(run, stack):
    tifffile.imwrite("colour.tif", np.zeros((8, 8, 3), np.uint8))
    assert "colour" in run("spikes colour.tif --sigma 1", 1).stderr
    tifffile.imwrite("cut.tif", stack[0])
    Path("cut.tif").write_bytes(Path("cut.tif").read_bytes()[:20_000])
    assert "cut.tif" in run("spikes cut.tif --sigma 1", 1).stderr


def test_a_compressed_model_predicts_nearly_the_same(run, table):
    run("run data.csv --filter klms --save model")
    assert run.json("compress model --centres 25 --save small")["size"] <= 25
    assert_allclose(
        run.predictions("predict small data.csv"),
        run.predictions("predict model data.csv"),
        atol=0.05,
    )
    run("run data.csv --filter nlms --save model")
    assert "cannot be compressed" in run("compress model", 2).stderr
