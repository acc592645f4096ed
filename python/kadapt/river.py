"""Any filter as a River regressor. Install `kadapt[river]`."""

import warnings
from collections.abc import Hashable, Mapping
from typing import Any

from river import base

from kadapt.pipeline import Pipeline

_KEPT_SAMPLES = 1000


class FilterRegressor(base.Regressor):  # type: ignore[misc]
    """A filter of the catalogue, learning from dictionaries.

    A feature that a sample lacks counts as 0. One that first appears within the first 1000
    samples joins the model; a later one is left out, with a warning.

    Parameters
    ----------
    filter : its name
    scale : whether inputs and target are standardised
    options : those of the filter
    """

    def __init__(
        self, filter: str = "nys-klms", scale: bool = True, options: Mapping[str, Any] | None = None
    ) -> None:
        self.filter = filter
        self.scale = scale
        self.options = options
        self._features: list[Hashable] = []
        self._known: set[Hashable] = set()
        self._kept: list[tuple[dict[Hashable, Any], float]] | None = []
        self._pipeline = Pipeline(filter, scale=scale, **{"dtype": float, **(options or {})})

    def learn_one(self, x: dict[Hashable, Any], y: float) -> None:
        if not self._known.issuperset(x):
            self._admit(x)
        if self._features:
            self._pipeline.update(self._row(x), y)
        if self._kept is not None:
            self._kept.append((dict(x), y))
            self._kept = self._kept if len(self._kept) < _KEPT_SAMPLES else None

    def predict_one(self, x: dict[Hashable, Any]) -> float:
        return float(self._pipeline.predict([self._row(x)])[0]) if self._pipeline.inputs else 0.0

    def _row(self, x: Mapping[Hashable, Any]) -> list[Any]:
        return [x.get(name, 0.0) for name in self._features]

    def _admit(self, x: Mapping[Hashable, Any]) -> None:
        new = set(x) - self._known
        self._known |= new
        if self._kept is None:
            warnings.warn(f"the features {new} came too late to join the model", stacklevel=3)
            return
        self._features = sorted(self._known, key=repr)
        self._pipeline.reset()
        if self._kept:
            self._pipeline.run(
                [self._row(old) for old, _ in self._kept], [y for _, y in self._kept]
            )
