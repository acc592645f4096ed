"""Many filters in one call, across threads or a Dask cluster."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kadapt import _arrays, _core
from kadapt._adaptive import Adaptive
from kadapt._arrays import Array
from kadapt._filter import make
from kadapt.errors import DivergenceError, UsageError
from kadapt.pipeline import Pipeline


@dataclass(frozen=True)
class Bank:
    """The outcome of `bank`. Its arrays have a row for each member."""

    filters: list[Adaptive]
    predictions: Array
    errors: Array

    @property
    def learning_curve(self) -> Array:
        """The squared error at each sample, averaged over the members."""
        curve: Array = np.mean(np.abs(self.errors) ** 2, axis=0)
        return curve

    def mse(self, skip: int = 0) -> Array:
        """Each member's mean squared error after the first `skip` samples."""
        errors: Array = np.nanmean(np.abs(self.errors[:, skip:]) ** 2, axis=1)
        return errors


@dataclass(frozen=True)
class Search:
    """The outcome of `search`. A candidate that diverged has an infinite error."""

    candidates: list[dict[str, Any]]
    mse: Array
    best_options: dict[str, Any]
    best: Adaptive


def bank(
    filters: Adaptive | Sequence[Adaptive], X: ArrayLike, y: ArrayLike, *, client: Any = None
) -> Bank:
    """Run copies of many filters, or of one on many streams.

    `y` is one signal for all members, or has a row for each. `X` is likewise shared, or has the
    members as its first axis; one of the same shape as `y` holds a signal for each member.
    With a Dask `client`, the members run on its workers.
    """
    inputs, targets = _arrays.numbers(X), _arrays.numbers(y)
    own_targets = targets.ndim == 2 and not (targets.shape[1] == 1 and len(targets) == len(inputs))
    own_inputs = inputs.ndim == 3 or (own_targets and inputs.shape == targets.shape)
    counts = {len(array) for array, own in ((inputs, own_inputs), (targets, own_targets)) if own}
    members = [filters] * max(counts, default=1) if isinstance(filters, Adaptive) else list(filters)
    if not members or counts - {len(members)}:
        raise UsageError(
            f"there are {len(members)} filters, but data for {sorted(counts) or 'any'}"
        )

    outcomes = _run(
        members,
        list(inputs) if own_inputs else [inputs],
        list(targets) if own_targets else [targets],
        client,
    )
    for index, (trained, _) in enumerate(outcomes):
        if isinstance(trained, DivergenceError):
            raise DivergenceError(f"member {index}, {members[index]!r}: {trained}", trained.row)
    predictions = np.stack([prediction for _, prediction in outcomes])
    errors = (targets if own_targets else targets.reshape(-1)) - predictions
    return Bank([trained for trained, _ in outcomes], predictions, errors)


def search(
    name: str,
    grid: Mapping[str, Iterable[Any]],
    X: ArrayLike,
    y: ArrayLike,
    *,
    skip: int | None = None,
    client: Any = None,
    **fixed: Any,
) -> Search:
    """Try every combination of the options in `grid`, and return the best filter, trained.

    Each is scored on rows not yet learned, after the first `skip`, which is by default a quarter
    of them. With `lags`, `target_lags` or `scale` among the options, the filters are pipelines.
    """
    candidates = [
        dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())
    ]
    piped = any(key.endswith("lags") or key in ("scale", "missing") for key in (*grid, *fixed))
    members = [(Pipeline if piped else make)(name, **fixed, **options) for options in candidates]
    targets = _arrays.numbers(y).reshape(-1)
    skip = len(targets) // 4 if skip is None else skip
    if not members or not 0 <= skip < len(targets):
        raise UsageError("a search needs at least one candidate, and some rows to score")

    outcomes = _run(members, [_arrays.numbers(X)], [targets], client)
    mse = np.array(
        [
            np.inf
            if isinstance(trained, DivergenceError)
            else np.nanmean(np.abs(targets - prediction)[skip:] ** 2)
            for trained, prediction in outcomes
        ]
    )
    winner = int(np.argmin(mse))
    best = outcomes[winner][0]
    if isinstance(best, DivergenceError):
        raise DivergenceError(f"every candidate diverged; the first at {best}", best.row)
    return Search(candidates, mse, candidates[winner], best)


def _run(
    members: Sequence[Adaptive], inputs: list[Array], targets: list[Array], client: Any
) -> list[tuple[Any, Array]]:
    """For each member: its trained copy or its divergence, and its predictions."""
    if client is None:
        return _run_here(members, inputs, targets)
    import dask  # noqa: PLC0415 - optional

    # Data go in the graph, not scattered, so that the scheduler can replace a lost worker's copy.
    shared = [
        dask.delayed(data, traverse=False) if len(data) == 1 else None for data in (inputs, targets)
    ]
    size = -(-len(members) // (4 * max(sum(client.nthreads().values()), 1)))
    tasks = []
    for first in range(0, len(members), size):
        part = slice(first, first + size)
        data = [
            own[part] if one is None else one
            for own, one in zip((inputs, targets), shared, strict=True)
        ]
        tasks.append(dask.delayed(_run_here)(members[part], *data))
    return list(itertools.chain(*client.compute(tasks, sync=True)))


def _run_here(
    members: Sequence[Adaptive], inputs: list[Array], targets: list[Array]
) -> list[tuple[Any, Array]]:
    copies = [member.copy() for member in members]
    rows: list[Array] = []
    values: list[Array] = []
    for index, member in enumerate(copies):
        # Shared data are converted once, not for each member.
        reuse = index > 0 and member.dtype == members[0].dtype
        x = rows[0] if reuse and len(inputs) == 1 else inputs[index % len(inputs)]
        y = values[0] if reuse and len(targets) == 1 else targets[index % len(targets)]
        x, y = member._training(x, y)
        rows.append(x)
        values.append(y)
    predictions = [np.empty(len(x), x.dtype) for x in rows]
    diverged = _core.Adaptive._run_all(copies, rows, values, predictions)
    return [
        (DivergenceError(*diverged[index]) if index in diverged else member, predictions[index])
        for index, member in enumerate(copies)
    ]
