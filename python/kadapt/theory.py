"""What theory predicts of LMS."""

from numpy.typing import ArrayLike

from kadapt import _arrays, _core
from kadapt._arrays import Array
from kadapt.errors import UsageError


class LMSTheory:
    """For w += step * e * x, with real Gaussian inputs of this correlation matrix.

    Texts that write the update with 2 * mu have step = 2 * mu.
    """

    def __init__(self, correlation: ArrayLike) -> None:
        self._theory = _core.LmsTheory(_arrays.rows(correlation))

    def wiener_solution(self, cross_correlation: ArrayLike) -> Array:
        """The best weights, from E[y * x]."""
        return self._theory.wiener_solution(_arrays.vector(cross_correlation))

    def stability_limit(self) -> float:
        """The step beyond which the mean squared error grows without bound."""
        return self._theory.stability_limit()

    def safe_step(self) -> float:
        """A step that is also free of error bursts on a delay line."""
        return self._theory.safe_step()

    def misadjustment(self, step: float) -> float:
        """The excess error in the steady state, over the noise variance."""
        return self._theory.misadjustment(step)

    def learning_curve(self, step: float, wiener: ArrayLike, noise: float, count: int) -> Array:
        """The mean squared error before each of `count` updates, from zero weights."""
        if count < 0:
            raise UsageError("count cannot be negative")
        return self._theory.learning_curve(step, _arrays.vector(wiener), noise, count)

    def tracking_error(self, step: float, noise: float, drift: float) -> float:
        """The excess error when each true weight takes random steps of variance `drift`."""
        return self._theory.tracking_error(step, noise, drift)

    def best_tracking_step(self, noise: float, drift: float) -> float:
        """The step that makes that least."""
        return self._theory.best_tracking_step(noise, drift)
