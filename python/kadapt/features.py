"""Fixed feature maps, and least squares on them over shards of data."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from kadapt import _arrays, _core
from kadapt._arrays import Array
from kadapt._options import call_text, from_settings, to_settings
from kadapt.errors import SampleError, UsageError

if TYPE_CHECKING:
    from kadapt.estimators import GLM


class FeatureMap:
    """A map of the catalogue, such as "nystrom" or "fourier+taps", fitted to the rows of X."""

    def __init__(self, name: str, X: ArrayLike, **options: Any) -> None:
        self._map = _core.Transform.fit(to_settings({"map": name, **options}), _arrays.rows(X))

    def __call__(self, X: ArrayLike) -> Array:
        """A row of features for each row."""
        rows = _arrays.rows(X)
        features = np.empty((len(rows), self.width))
        self._map.apply(rows, features)
        return features

    @property
    def width(self) -> int:
        return self._map.width

    @property
    def settings(self) -> dict[str, Any]:
        return from_settings(self._map.settings)

    @property
    def centres(self) -> Array:
        return self._map.centres

    def __repr__(self) -> str:
        return call_text("FeatureMap", **self.settings)


def fit_shards(
    shards: Iterable[Any],
    features: FeatureMap | None = None,
    *,
    alpha: float = 1e-6,
    client: Any = None,
) -> "GLM":
    """Ridge regression on fixed features, from data that need never be in one place.

    A shard is a pair `(X, y)`, a function that loads one, or a Dask future or delayed value of
    one. Only its means and scatter travel, and those merge into what `GLM` gives on all the rows.
    """
    from kadapt.estimators import GLM  # noqa: PLC0415 - it imports scikit-learn, which is slow

    if client is None:
        found: Iterable[_core.Moments] = (_moments(shard, features) for shard in shards)
    else:
        import dask  # noqa: PLC0415 - optional

        found = client.compute(
            [dask.delayed(_moments)(shard, features) for shard in shards], sync=True
        )
    parts = iter(found)
    if (first := next(parts, None)) is None:
        raise UsageError("there are no shards")
    whole = functools.reduce(_core.Moments.merged, parts, first)
    settings = {"alpha": repr(float(alpha)), **(features._map.settings if features else {})}
    return GLM._from_model(
        _core.BatchModel.from_moments(
            settings, whole, features._map.to_file() if features else None
        )
    )


def _moments(shard: Any, features: FeatureMap | None) -> _core.Moments:
    block = 8192  # rows whose features are held at once
    X, y = shard() if callable(shard) else shard
    rows, targets = _arrays.rows(X), _arrays.vector(y)
    if len(rows) != len(targets):
        raise UsageError(f"a shard has {len(rows)} rows but {len(targets)} targets")

    def of_block(first: int) -> _core.Moments:
        part = slice(first, first + block)
        try:
            return _core.Moments.of(features(rows[part]) if features else rows[part], targets[part])
        except SampleError as error:
            row = first + error.row
            raise SampleError(f"row {row} of a shard:{str(error).partition(':')[2]}", row) from None

    return functools.reduce(_core.Moments.merged, map(of_block, range(0, max(len(rows), 1), block)))
