"""run, predict, compare, tune, list and generate."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import kadapt


def test_a_named_filter_is_the_plain_recursion_and_is_scored_as_stated(run, table, plain_lms):
    flags, lms = plain_lms
    expected = lms(table[["a", "b"]].to_numpy(), table.y)
    answers = run.table(f"run data.csv {flags}")
    assert_allclose(answers.prediction, expected, atol=1e-12)
    assert_allclose(answers.error, table.y - expected, atol=1e-12)
    summary = run.json(f"run data.csv {flags} --skip 100")
    mse = np.mean((table.y - expected)[100:] ** 2)
    assert (summary["rows"], summary["size"]) == (300, 2)
    assert summary["rmse"] == pytest.approx(np.sqrt(mse))
    assert summary["nmse_db"] == pytest.approx(10 * np.log10(mse / np.var(table.y[100:])))


def test_lags_are_newest_first_with_zeros_before_the_start(run, table, plain_lms):
    flags, lms = plain_lms
    X = np.transpose([table.b.shift(1), table.b.shift(2), table.a.shift(1)])
    found = run.predictions(
        f"run data.csv {flags} --target a --inputs b --lags 1:2 --target-lags 1:1"
    )
    assert_allclose(found, lms(np.nan_to_num(X), table.a), atol=1e-12)


@pytest.mark.parametrize("cut", [1, 40, 1300])
@pytest.mark.parametrize(
    "flags", ["", "--filter nys-klms --lags 0:3", "--filter rls --precision f32"]
)
def test_a_run_that_is_cut_and_resumed_equals_the_uncut_run(run, cut, flags):
    header, *rows = run("generate wiener --rows 2000").stdout.splitlines(keepends=True)
    for name, part in {"all": rows, "first": rows[:cut], "rest": rows[cut:]}.items():
        Path(f"{name}.csv").write_text(header + "".join(part))
    first = run.predictions(f"run first.csv {flags} --save model")
    rest = run.predictions("run rest.csv --load model")
    assert_allclose(np.r_[first, rest], run.predictions(f"run all.csv {flags}"), atol=1e-5)


def test_models_pass_between_the_command_and_python(run, table):
    run("run data.csv --filter klms --save model")
    assert_allclose(kadapt.load("model").predict(table), run.predictions("predict model data.csv"))
    f = kadapt.KLMS(sigma=1.0)
    f.run(table[["b", "a"]], table.y)
    f.save("model")
    assert_allclose(run.predictions("predict model data.csv"), f.predict(table))


def test_a_series_is_forecast_past_its_end(run):
    wave = np.sin(0.3 * np.arange(605))
    np.savetxt("wave.csv", wave[:500])
    np.savetxt("more.csv", wave[500:600])
    run("run wave.csv --save model")
    assert_allclose(
        run.json("predict model more.csv --horizon 5")["forecast"], wave[600:], atol=0.01
    )


def test_compare_ranks_and_tune_improves(run):
    run("generate channel --rows 2000 --out channel.csv")
    ranking = run("compare channel.csv --filter nlms,klms --lags 0:2 --skip 1000").stdout
    assert ranking.index("klms") < ranking.index("nlms")
    tuned = run.json("tune channel.csv --filter klms --lags 0:2")["flags"]
    errors = [
        run.json(f"run channel.csv {flags} --skip 1000")["nmse_db"]
        for flags in (tuned, "--filter klms --lags 0:2")
    ]
    assert errors[0] < errors[1] + 0.1


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("rnu data.csv", 2, "run"),
        ("run data.csv --filter klsm", 2, "klms"),
        ("run data.csv --filter klms --set sigam=1", 2, "sigma"),
        ("run data.csv --target z", 2, "column"),
        ("run data.csv --target-lags 0:2", 2, "lag"),
        ("run data.csv --lags 0:100000000", 2, "lag"),
        ("run data.csv --filter ald-krls --set budget=1e9", 2, "budget"),
        ("run absent.csv", 1, "absent.csv"),
        ("run data.csv --filter lms --set step=50", 1, r"line \d+.*step"),
    ],
)
def test_mistakes_name_their_cause(run, table, line, status, message):
    assert re.search(message, run(line, status).stderr)


def test_the_report_shows_its_plots_and_keeps_names_as_text(run, table, rendered):
    table.rename(columns={"y": "<script>document.title='run'</script>"}).to_csv(
        "data.csv", index=False
    )
    run("run data.csv --report page.html")
    page = rendered("page.html")
    assert page.count("<svg") == 4
    assert "&lt;script&gt;" in page
    assert not re.search("<script|src=|href=|nan", page)


def test_the_report_stays_small_for_many_rows(run, rng):
    np.save("long.npy", rng.normal(size=(10**7, 2)).astype(np.float32))
    run("run long.npy --filter nlms --report page.html")
    assert Path("page.html").stat().st_size < 200_000
    Path("long.npy").unlink()


def test_skipped_rows_stay_aligned(run, table):
    table.loc[[50, 90], ["a"]] = np.nan
    table.to_csv("data.csv", index=False)
    assert "line 52, column 1" in run("run data.csv", 1).stderr
    assert run.json("run data.csv --missing skip")["skipped"] == 2
    errors = run.table("run data.csv --filter rls --missing skip").error
    assert (len(errors), list(errors.index[pd.isna(errors)])) == (300, [50, 90])
