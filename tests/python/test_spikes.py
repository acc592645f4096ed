import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import kadapt


def spots(shape, positions, amplitudes, sigma):
    grid = np.moveaxis(np.indices(shape), 0, -1)
    return sum(
        a * np.exp(-(((grid - x) / sigma) ** 2).sum(axis=-1) / 2)
        for x, a in zip(np.array(positions), amplitudes, strict=True)
    )


@pytest.mark.parametrize("solver", ["frank-wolfe", "semidefinite", "particles"])
def test_every_solver_reaches_the_known_optimum(solver):
    x = 0.5 + np.array([-1, 0, 1]) * 0.7 / 6
    y = np.exp(-2j * np.pi * np.outer(np.arange(-6, 7), x)) @ [1, 1, -1]
    found = kadapt.recover_spikes(y, fourier=True, penalty=1, solver=solver)
    assert found.objective == pytest.approx(2.878078695, abs=2e-9)
    assert_allclose(found.positions[:, 0], [0.382153, 0.499621, 0.617404], atol=2e-6)
    assert_allclose(found.amplitudes, [0.903442, 0.914638, -0.938583], atol=2e-5)


@pytest.mark.parametrize("seed", range(10))
def test_two_spots_two_sigma_apart_are_located_within_a_twentieth_of_a_pixel(seed):
    rng = np.random.default_rng(seed)
    angle = rng.uniform(-1, 1)
    truth = 12 + rng.random(2) + np.outer([-1.5, 1.5], [np.cos(angle), np.sin(angle)])
    image = spots((25, 25), truth, [1, 1], 1.5) + rng.normal(size=(25, 25)) / 200
    found = kadapt.recover_spikes(image, sigma=1.5)
    strongest = np.sort(np.argsort(-found.amplitudes)[:2])
    assert np.linalg.norm(found.positions[strongest] - truth, axis=1).max() < 0.05


@pytest.mark.parametrize(
    ("shape", "sigma"), [((60,), 2.0), ((20, 40), (1.2, 2.0)), ((14, 16, 24), (2.0, 1.2, 1.2))]
)
def test_signed_spots_on_a_background(shape, sigma, rng):
    truth = np.outer([0.27, 0.71], shape)
    data = 100 + spots(shape, truth, [3, -2], np.array(sigma)) + 1e-3 * rng.normal(size=shape)
    found = kadapt.recover_spikes(data, sigma, background=True)
    assert_allclose(found.positions, truth, atol=0.01)
    assert_allclose([*found.amplitudes, found.background], [3, -2, 100], atol=0.01)


@given(st.integers(0, 10_000), st.booleans())
def test_the_certificate_holds_on_a_fine_grid(seed, positive):
    rng = np.random.default_rng(seed)
    y = spots((50,), rng.uniform(0, 49, (5, 1)), rng.normal(size=5), 2.0) + 0.02 * rng.normal(
        size=50
    )
    found = kadapt.recover_spikes(y, 2.0, penalty=0.1, positive=positive)
    residual = y - spots((50,), found.positions, found.amplitudes, 2.0)
    eta = np.exp(-((np.linspace(0, 49, 2000)[:, None] - np.arange(50)) ** 2) / 8) @ residual / 0.1
    assert (eta if positive else np.abs(eta)).max() < 1.001
    assert found.objective == pytest.approx(
        residual @ residual / 2 + 0.1 * np.abs(found.amplitudes).sum()
    )


def test_noise_and_silence_hold_next_to_no_spikes(rng):
    assert (
        sum(
            len(kadapt.recover_spikes(rng.normal(size=(40, 40)), 1.5).amplitudes) for _ in range(20)
        )
        <= 4
    )
    assert kadapt.recover_spikes(np.zeros((9, 9)), 1.5).positions.shape == (0, 2)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([1, np.nan, 0], {"sigma": 1}, "NaN"),
        ([1, 2, 3], {}, "sigma"),
        ([1, 2, 3], {"sigma": 1, "solver": "semidefinite"}, "Fourier"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(ValueError, match=message):
        kadapt.recover_spikes(data, **options)
