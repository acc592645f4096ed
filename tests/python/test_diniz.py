"""The filters of Diniz's textbook, against pydaptivefiltering."""

import numpy as np
import pydaptivefiltering as peer
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import kadapt

CASES = {
    "sign-error-lms": ({"step": 0.01}, lambda: peer.SignError(3, 0.01)),
    "sign-data-lms": ({"step": 0.02}, lambda: peer.SignData(3, 0.01)),
    "dual-sign-lms": (
        {"step": 0.004, "margin": 0.3, "gain": 4},
        lambda: peer.DualSign(3, 0.3, 4, 0.002),
    ),
    "power-of-two-lms": (
        {"step": 0.02, "range": 1, "bits": 6, "floor": 0.001},
        lambda: peer.Power2ErrorLMS(3, 6, 0.001, 0.01),
    ),
    "lms-newton": (
        {"step": 0.02, "forget": 0.95, "reg": 0.5},
        lambda: peer.LMSNewton(3, 0.05, 2 * np.eye(4), 0.02),
    ),
    "td-lms": (
        {"step": 0.05, "forget": 0.9, "eps": 0.01, "prior": 1},
        lambda: peer.TDomainDCT(3, 0.01, 0.1, 1, 0.05),
    ),
    "sm-nlms": ({"margin": 0.1, "eps": 0.001}, lambda: peer.SMNLMS(3, 0.1, 0.001)),
}


@pytest.mark.parametrize("name", CASES)
def test_predictions_equal_the_peers(name, rng):
    options, make_peer = CASES[name]
    u = lfilter([1], [1, -0.5], rng.normal(size=400))
    d = lfilter([0.5, -0.4, 0.2, 0.1], 1, u) + 0.05 * rng.normal(size=400)
    expected = make_peer().optimize(u, d).outputs
    assert_allclose(kadapt.make(name, taps=4, **options).run(u, d), expected.real, atol=1e-8)


def test_set_membership_affine_projection_is_the_textbook_recursion(rng):
    # The peer's version leaves out the past rows, and so is its SM-NLMS.
    X = np.vstack([np.zeros((2, 4)), rng.normal(size=(300, 4))])
    y = X.sum(axis=1) + 0.1 * rng.normal(size=302)
    weights, expected = np.zeros(4), []
    for n in range(2, 302):
        rows = X[[n, n - 1, n - 2]]
        expected.append(weights @ X[n])
        error = y[n] - expected[-1]
        excess = np.sign(error) * max(abs(error) - 0.1, 0)
        weights += rows.T @ np.linalg.solve(rows @ rows.T + 0.01 * np.eye(3), [excess, 0, 0])
    found = kadapt.SMAP(margin=0.1, eps=0.01, order=3).run(X[2:], y[2:])
    assert_allclose(found, expected, atol=1e-9)
