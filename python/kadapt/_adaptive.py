"""What a bare filter and a pipeline share."""

import os
from typing import Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from kadapt import _arrays, _core
from kadapt._arrays import Array
from kadapt._options import from_settings, to_settings
from kadapt.errors import UsageError

Path: TypeAlias = str | os.PathLike[str]
A = TypeVar("A", bound="Adaptive")

#: The class for each name in the catalogue, for "auto" and for "pipeline".
CLASSES: dict[str, Any] = {}


class Adaptive(_core.Adaptive):
    """Learns a stream. The first data fix its number of inputs and, unless given, its dtype."""

    def _begin(
        self,
        source: _core.Recipe | _core.ModelFile,
        bare: bool,
        dtype: DTypeLike | None = None,
        skip_missing: bool = False,
    ) -> None:
        self._columns: list[str] = []
        self._target = ""
        if isinstance(source, _core.ModelFile):
            super().__init__(source, skip_missing)
            self._columns, self._target = source.inputs, source.target
        else:
            super().__init__(source, bare, skip_missing)
        self._asked_dtype = None if dtype is None else np.dtype(dtype)
        if dtype is not None and self._asked_dtype not in _arrays.SCALAR_NAMES:
            raise UsageError(
                f"dtype must be float32, float64, complex64 or complex128, not {dtype}"
            )
        self._bare = bare
        self._skip_missing = skip_missing

    @overload
    def run(
        self, X: ArrayLike, y: ArrayLike | None = None, *, return_variance: Literal[False] = False
    ) -> Array: ...
    @overload
    def run(
        self, X: ArrayLike, y: ArrayLike | None = None, *, return_variance: Literal[True]
    ) -> tuple[Array, Array]: ...
    def run(
        self, X: ArrayLike, y: ArrayLike | None = None, *, return_variance: bool = False
    ) -> Array | tuple[Array, Array]:
        """Learn each row in turn, and return the predictions made before learning.

        X has a row for each sample, or is one signal. With `return_variance`, the predictive
        variances come too; they are NaN for a filter that has none.
        """
        rows, targets = self._training(X, y)
        prediction = np.empty(len(rows), rows.dtype)
        variance = np.empty(len(rows)) if return_variance else None
        self._run(rows, targets, prediction, variance)
        return prediction if variance is None else (prediction, variance)

    def reset(self) -> None:
        """Forget everything but the options."""
        self._reset()
        self._columns, self._target = [], ""

    def copy(self: A) -> A:
        """An independent twin, with the whole state."""
        twin: A = _restore(*self.__reduce__()[1])
        vars(twin).update(vars(self))
        return twin

    def save(self, path: Path) -> None:
        """Write a model file, atomically, for `kadapt.load` or the command."""
        self._file().write(os.fspath(path))

    def compress(self: A, centres: int | None = None, *, tol: float | None = None) -> A:
        """A `klms` with a few freely placed centres that predicts nearly as this filter does.

        It keeps `centres` of them or, by default, as many as it takes to bring the relative
        squared error below `tol`. The error reached is the result's `compression_error`.
        """
        file, error = self._compressed(to_settings({"centres": centres, "tol": tol}))
        file.inputs, file.target = self._columns, self._target
        small: A = self._from_file(file, self._skip_missing)
        vars(small)["compression_error"] = error
        return small

    @property
    def name(self) -> str:
        """The name in the catalogue."""
        return self._recipe.filter

    @property
    def dtype(self) -> np.dtype[Any] | None:
        shape = self._shape()
        return _arrays.DTYPES[shape[0]] if shape else self._asked_dtype

    @property
    def inputs(self) -> int | None:
        """The number of inputs, once data have been seen."""
        shape = self._shape()
        return shape[1] if shape else None

    @property
    def settings(self) -> dict[str, Any]:
        """Every option as now in force; before any data, those that were given."""
        return from_settings(
            self._describe().parameters if self._shape() else self._recipe.settings
        )

    @property
    def size(self) -> int:
        """The number of centres or, for a linear filter, of weights."""
        return self._describe().size if self._shape() else 0

    @property
    def at_budget(self) -> bool:
        return self._describe().at_budget if self._shape() else False

    @property
    def centres(self) -> Array:
        """A copy, with a row for each centre."""
        centres = self._centres() if self._shape() else np.empty((0, 0))
        dtype = self.dtype
        is_complex = dtype is not None and dtype.kind == "c" and centres.size > 0
        return centres.view(np.complex128) if is_complex else centres

    @property
    def weights(self) -> Array:
        """A read-only copy: one for each centre, or each tap, newest first. Assign to set them."""
        weights = self._weights() if self._shape() else np.empty(0)
        weights.flags.writeable = False
        return weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        was_started = self._shape() is not None
        inputs = max(np.size(values) // self.settings.get("taps", 1), 1)
        try:
            self._set_weights(_arrays.vector(values, self._started(inputs, values), "the weights"))
        except UsageError:
            if not was_started:
                self._reset()
            raise

    def __reduce__(self) -> tuple[Any, ...]:
        recipe = self._recipe
        unstarted = (recipe.filter, recipe.settings, recipe.lags, recipe.scale)
        source = self._file() if self._shape() else unstarted
        return (
            _restore,
            (type(self), source, self._bare, self._asked_dtype, self._skip_missing),
            vars(self),
        )

    @staticmethod
    def _from_file(file: _core.ModelFile, skip_missing: bool = False) -> Any:
        name = _core.Adaptive(file, False)._recipe.filter
        bare = file.kind == "filter"
        cls = CLASSES[name if bare or name == "auto" else "pipeline"]
        return _restore(cls, file, bare, None, skip_missing)

    def _file(self) -> _core.ModelFile:
        file = self._to_file()
        file.inputs, file.target = self._columns, self._target
        return file

    def _started(self, inputs: int, *data: Any) -> np.dtype[Any]:
        """Starts it, if need be, to suit these data, and returns its dtype."""
        if not self._shape():
            dtype = _arrays.common_dtype(*data) if self._asked_dtype is None else self._asked_dtype
            self._start(_arrays.SCALAR_NAMES[dtype], inputs)
        return np.dtype(self.dtype)

    def _by_name(self, X: Any) -> Any:
        """A table's columns, in the order in which they were learned."""
        names = list(getattr(X, "columns", ()))
        if (
            not names
            or names == self._columns
            or len(self._columns) != self.inputs
            or not self._columns
        ):
            return X
        if missing := [name for name in self._columns if name not in names]:
            raise UsageError(f"the table lacks the columns {missing} that were learned")
        return X[self._columns]

    def _training(self, X: Any, y: Any) -> tuple[Array, Array]:
        if y is None:
            X, y = self._series(X)
        names = list(getattr(X, "columns", ()))
        if not self._shape() and names and all(isinstance(name, str) for name in names):
            self._columns, self._target = names, str(getattr(y, "name", None) or "y")
        inputs, targets = _arrays.numbers(self._by_name(X)), _arrays.numbers(y)
        if inputs.shape[:1] != targets.shape[:1] or inputs.ndim not in (1, 2):
            raise UsageError(
                f"X needs a row for each target; the shapes are {inputs.shape} and {targets.shape}"
            )
        dtype = self._started(inputs.shape[1] if inputs.ndim == 2 else 1, inputs, targets)
        return _arrays.rows(inputs, dtype), _arrays.vector(targets, dtype)

    def _series(self, values: Any) -> tuple[Any, Any]:
        """The inputs and targets of a series that was given alone."""
        raise UsageError("a filter needs targets; to forecast a series, use Auto or Pipeline")

    def _update(self, x: Any, y: Any) -> Any:
        """`update`, for a sample that has to be converted first."""
        if y is None or x is None:
            inputs, targets = self._series(np.reshape(x if y is None else y, -1))
        else:
            inputs, targets = _arrays.numbers(x).reshape(1, -1), _arrays.numbers(y).reshape(-1)
        if len(targets) != 1:
            raise UsageError("update takes one sample; run takes many")
        self._started(inputs.shape[1], *(value for value in (x, y) if value is not None))
        return self.run(inputs, targets)[0].item()


def _restore(cls: type[A], source: Any, bare: bool, dtype: Any, skip_missing: bool) -> Any:
    restored = cls.__new__(cls)
    is_file = isinstance(source, _core.ModelFile)
    restored._begin(source if is_file else _core.Recipe(*source), bare, dtype, skip_missing)
    return restored
