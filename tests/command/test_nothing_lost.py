"""Live streams, signals, full disks and damaged models."""

import os
import resource
import signal
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import kadapt

LMS = "--filter lms --set step=0.5 --scale none"


def feed(child, rows):
    """Each answer must come before the next row is sent."""
    answers = []
    for row in range(rows):
        child.stdin.write(("x,y\n" if row == 0 else "") + "1.0,1.0\n")
        if row == 0:
            child.stdout.readline()
        answers.append(float(child.stdout.readline().split(",")[0]))
    return answers


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_live_stream_is_answered_at_once_and_saved_when_stopped(run, stop):
    with run.start(f"run - {LMS} --save model") as child:
        assert feed(child, 3) == [0, 0.5, 0.75]
        child.send_signal(stop)
        assert child.wait(30) == 0
    assert_allclose(kadapt.load("model").weights, [0.875])


def test_a_checkpoint_survives_a_kill(run):
    with run.start(f"run - {LMS} --save model --checkpoint 2") as child:
        feed(child, 3)
        child.kill()
    assert_allclose(kadapt.load("model").weights, [0.75])


def test_a_closed_pipe_ends_it_quietly(run):
    with run.start("generate lorenz --rows 100000000") as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.wait(30), child.stderr.read()) == (0, "")


@pytest.mark.parametrize("flag", ["--save", "--out", "--report"])
def test_a_write_that_fails_leaves_the_old_file(run, table, flag):
    Path("old").write_text("kept")
    message = run(
        f"run data.csv --filter klms {flag} old",
        1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    ).stderr
    assert "old" in message
    assert (Path("old").read_text(), sorted(os.listdir())) == ("kept", ["data.csv", "old"])


@pytest.mark.parametrize(
    "line",
    [
        "run data.csv --out",
        "run data.csv --save",
        "fit data.csv --report",
        "spikes data.csv --sigma 1 --out",
    ],
)
def test_an_input_is_never_overwritten(run, table, line):
    before = Path("data.csv").read_text()
    Path("link.csv").symlink_to("data.csv")
    assert "overwrite" in run(f"{line} link.csv", 2).stderr
    assert Path("data.csv").read_text() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda b: b[:-9], "truncated"),
        (lambda b: b[:200] + bytes([b[200] ^ 1]) + b[201:], "corrupted"),
        (lambda b: b[:12] + b"\x63" + b[13:], "newer"),
        (lambda b: b[:16] + b"\xff" * 6 + b[22:], "truncated"),
        (lambda _: b"a,y\n1,2\n", "not a kadapt model"),
    ],
)
def test_a_bad_model_is_refused(run, table, damage, message):
    run("run data.csv --filter klms --save model")
    Path("model").write_bytes(damage(Path("model").read_bytes()))
    assert message in run("predict model data.csv", 1).stderr
