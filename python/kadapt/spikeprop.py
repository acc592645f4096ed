"""SpikeProp: networks of neurons that fire once, trained by least squares on the firing times."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kadapt import _arrays, _core
from kadapt._adaptive import Path
from kadapt._arrays import Array
from kadapt._options import call_text, from_settings, to_settings
from kadapt.errors import UsageError


class SpikeProp:
    """A feed-forward spiking network. Times are in milliseconds, and infinity is silence.

    Parameters
    ----------
    layers : the number of neurons in each, the inputs first
    terminals : weights in each connection, with delays of 1, 2, ... times `delay`
    tau : the time constant of the response to a spike
    threshold : the potential at which a neuron fires
    horizon : a neuron that has not fired by then is silent
    step : the learning rate
    l_half : the weight of the smoothed L1/2 penalty, which is smooth within `smoothing` of 0
    """

    def __init__(
        self,
        layers: Sequence[int] = (3, 5, 1),
        *,
        terminals: int = 16,
        delay: float = 1.0,
        tau: float = 7.0,
        threshold: float = 1.0,
        horizon: float = 50.0,
        step: float = 0.003,
        l_half: float = 0.0,
        smoothing: float = 0.01,
        seed: int = 1,
    ) -> None:
        options = {key: value for key, value in locals().items() if key != "self"}
        self._network = _core.Network(to_settings(options))
        #: The summed squared error after each epoch of the latest `fit`.
        self.errors: Array = np.empty(0)

    def fit(
        self, times: ArrayLike, targets: ArrayLike, *, epochs: int = 500, goal: float = 1.0
    ) -> "SpikeProp":
        """Go on training until the summed squared error of an epoch is below `goal`."""
        self._network, self.errors = self._network.trained(
            _arrays.rows(times), _arrays.rows(targets), epochs, goal
        )
        return self

    def predict(self, times: ArrayLike) -> Array:
        """The firing time of each output, with a row for each pattern."""
        return self._network.predict(_arrays.rows(times))

    def gradient(self, times: ArrayLike, targets: ArrayLike) -> list[Array]:
        """Of half the squared error on one pattern, shaped as the weights."""
        pattern = (_arrays.vector(np.ravel(values)) for values in (times, targets))
        return self._shaped(self._network.gradient(*pattern))

    @property
    def weights(self) -> list[Array]:
        """For each layer, a copy indexed by neuron, input and terminal. Assign to set them."""
        return self._shaped(self._network.weights)

    @weights.setter
    def weights(self, layers: Sequence[ArrayLike]) -> None:
        arrays = [np.atleast_1d(_arrays.viewable(layer)) for layer in layers]
        self._network = self._network.with_weights(
            [_arrays.rows(a.reshape(len(a), -1)) for a in arrays]
        )

    @property
    def settings(self) -> dict[str, Any]:
        return from_settings(self._network.settings)

    def save(self, path: Path) -> None:
        """Write a model file, atomically, for `kadapt.load`."""
        self._network.to_file().write(os.fspath(path))

    def __repr__(self) -> str:
        return call_text("SpikeProp", **self.settings)

    @classmethod
    def _from_network(cls, network: _core.Network) -> "SpikeProp":
        restored = cls()
        restored._network = network
        return restored

    def _shaped(self, layers: list[Array]) -> list[Array]:
        return [layer.reshape(len(layer), -1, self.settings["terminals"]) for layer in layers]


def population_code(
    X: ArrayLike,
    fields: int = 8,
    *,
    low: ArrayLike | None = None,
    high: ArrayLike | None = None,
    interval: float = 10.0,
) -> Array:
    """Firing times for real inputs: `fields` neurons for each, and a last one that fires at 0.

    Their Gaussian receptive fields cover `low` to `high`, by default the range of each column;
    give those for rows that are coded apart from the training rows.
    """
    rows = _arrays.rows(X)
    if len(rows) == 0:
        raise UsageError("there are no rows to code")
    bounds = (
        np.nanmin(rows, axis=0) if low is None else low,
        np.nanmax(rows, axis=0) if high is None else high,
    )
    least, most = (_arrays.vector(np.broadcast_to(bound, rows.shape[1])) for bound in bounds)
    return _core.encode(rows, least, most, fields, interval)
