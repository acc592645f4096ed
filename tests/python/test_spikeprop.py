import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.model_selection import StratifiedKFold

import kadapt

XOR = np.array([[0, 0, 0], [0, 6, 0], [6, 0, 0], [6, 6, 0]])
XOR_TIMES = np.array([[16], [10], [10], [16]])


def test_one_neuron_has_the_known_time_and_slope():
    neuron = kadapt.SpikeProp([1, 1], terminals=1)
    neuron.weights = [[[[2.0]]]]
    time = neuron.predict([[0]]).item()
    assert time == pytest.approx(2.623727, abs=1e-6)
    assert neuron.gradient([0], [time - 1])[0].item() == pytest.approx(-1.057060, abs=1e-6)


def test_the_gradient_equals_finite_differences(rng):
    network = kadapt.SpikeProp([3, 4, 3, 2], seed=3)
    times, targets = [0, 2.3, 4.1], np.array([20, 25])
    start, gradient = network.weights, network.gradient(times, targets)
    for layer, slope in enumerate(gradient):
        direction = rng.normal(size=slope.shape)
        errors = []
        for step in (1e-7, -1e-7):
            network.weights = [
                w + step * direction if i == layer else w for i, w in enumerate(start)
            ]
            errors.append(np.sum((network.predict([times]) - targets) ** 2) / 2)
        assert np.sum(slope * direction) == pytest.approx((errors[0] - errors[1]) / 2e-7, rel=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_xor_is_learned(seed):
    network = kadapt.SpikeProp(seed=seed).fit(XOR, XOR_TIMES)
    assert_allclose(network.predict(XOR), XOR_TIMES, atol=1.5)


def test_silent_neurons_recover():
    network = kadapt.SpikeProp()
    network.weights = [w - 0.06 for w in network.weights]
    assert np.isinf(network.predict(XOR)).all()
    assert_allclose(network.fit(XOR, XOR_TIMES, epochs=3000).predict(XOR), XOR_TIMES, atol=1.5)


def test_the_penalty_makes_weights_small():
    def near_zero(l_half):
        network = kadapt.SpikeProp(l_half=l_half).fit(XOR, XOR_TIMES, goal=0)
        return sum(np.sum(np.abs(w) < 0.01) for w in network.weights)

    assert near_zero(0.01) > 2 * near_zero(0)


def test_iris_is_classified():
    X, labels = load_iris(return_X_y=True)
    right = 0
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, labels):
        times = kadapt.population_code(X, low=X[train].min(axis=0), high=X[train].max(axis=0))
        network = kadapt.SpikeProp([times.shape[1], 8, 3])
        network.fit(times[train], 17 - 5 * np.eye(3)[labels[train]], epochs=60)
        right += np.sum(network.predict(times[test]).argmin(axis=1) == labels[test])
    assert right / 150 >= 0.92


def test_a_saved_network_is_the_same(tmp_path):
    network = kadapt.SpikeProp(tau=6).fit(XOR, XOR_TIMES, epochs=5)
    network.save(tmp_path / "net")
    assert_array_equal(kadapt.load(tmp_path / "net").predict(XOR), network.predict(XOR))
