import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from numpy.testing import assert_allclose, assert_array_equal

import kadapt


@pytest.fixture
def trials(rng):
    X = rng.normal(size=(200, 300, 4))
    return X, X.sum(axis=2) + 0.1 * rng.normal(size=(200, 300))


class DiesAtItsSecondTask(WorkerPlugin):
    """Kills one worker process, once, while it holds results and has work in hand."""

    def __init__(self, token):
        self.token, self.started = token, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 2:
            try:
                os.remove(self.token)
            except FileNotFoundError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        yield client


def test_the_ensemble_curve_follows_theory(trials):
    curve = kadapt.bank(kadapt.LMS(step=0.02), *trials).learning_curve
    theory = kadapt.LMSTheory(np.eye(4)).learning_curve(0.02, np.ones(4), 0.01, 300)
    assert_allclose(
        curve.reshape(10, 30).mean(axis=1), theory.reshape(10, 30).mean(axis=1), rtol=0.15
    )


def test_members_equal_lone_filters():
    u, d = kadapt.generate("channel", 500)
    filters = [kadapt.KLMS(taps=3), kadapt.NLMS(taps=5), kadapt.Auto()]
    together = kadapt.bank(filters, u, d).predictions
    assert_allclose(together, [f.run(u, d) for f in filters], atol=1e-9)


def test_a_search_passes_over_candidates_that_diverge(trials):
    found = kadapt.search("lms", {"step": [50, 0.05, 1e-4]}, trials[0][0], trials[1][0])
    assert found.best_options == {"step": 0.05}
    assert found.mse[0] == np.inf


def test_a_cluster_that_loses_a_worker_gives_the_same_bank(client, trials, tmp_path):
    token = tmp_path / "token"
    token.touch()
    client.register_plugin(DiesAtItsSecondTask(str(token)), name="killer")
    there = kadapt.bank(kadapt.KLMS(sigma=2.0), *trials, client=client)
    client.unregister_worker_plugin("killer")
    assert not token.exists()
    assert_array_equal(there.predictions, kadapt.bank(kadapt.KLMS(sigma=2.0), *trials).predictions)


def test_a_cluster_gives_the_same_search(client):
    job = ("klms", {"sigma": [0.5, 1, 2], "step": [0.1, 0.5]}, *kadapt.generate("wiener", 500))
    assert_allclose(kadapt.search(*job, taps=3, client=client).mse, kadapt.search(*job, taps=3).mse)


@pytest.mark.parametrize("on_cluster", [False, True])
def test_shards_merge_into_the_ridge_solution(on_cluster, client, rng):
    X = rng.normal(size=(2000, 2))
    y = 100 + np.sin(X[:, 0]) * X[:, 1]
    features = kadapt.FeatureMap("nystrom", X, budget=40)
    shards = [(X[part], y[part]) for part in np.split(np.arange(2000), [3, 900])]
    model = kadapt.fit_shards(shards, features, alpha=0.1, client=client if on_cluster else None)
    centred = features(X) - features(X).mean(axis=0)
    weights = np.linalg.solve(centred.T @ centred + 0.1 * np.eye(features.width), centred.T @ y)
    assert_allclose(model.predict(X), centred @ weights + y.mean(), atol=1e-7)
