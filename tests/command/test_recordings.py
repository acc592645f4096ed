"""The defaults on measured recordings, which are not part of the project."""

import pytest


@pytest.mark.parametrize(
    ("name", "flags", "limit"),
    [
        ("santafe", "", -25),
        ("mimo_testbed", "", -11.5),
        ("santafe", "--filter nys-klms --target-lags 1:10", -15),
    ],
)
def test_streams(run, recordings, name, flags, limit):
    assert run.json(f"run {recordings}/{name}.csv {flags} --skip 1000")["nmse_db"] <= limit


@pytest.mark.parametrize(("name", "taps", "limit"), [("fullduplex", 13, -45.2), ("pa", 24, -38.7)])
def test_radios(run, recordings, name, taps, limit):
    run(f"run {recordings}/{name}_train.csv --lags 0:{taps - 1} --save model")
    assert run.json(f"predict model {recordings}/{name}_test.csv --skip {taps}")["nmse_db"] <= limit


def test_silverbox_in_free_run(run, recordings):
    run(f"run {recordings}/silverbox_train.csv --lags 0:9 --target-lags 1:10 --save model")
    for name, volts in (("multisine", 0.25e-3), ("arrow", 0.56e-3)):
        assert (
            run.json(f"predict model {recordings}/silverbox_test_{name}.csv --free-run --skip 50")[
                "rmse"
            ]
            <= volts
        )
