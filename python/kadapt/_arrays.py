"""Turns what users pass into arrays that the extension module can view."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from kadapt.errors import UsageError

Array: TypeAlias = NDArray[Any]

DTYPES: dict[str, np.dtype[Any]] = {
    "f32": np.dtype(np.float32),
    "f64": np.dtype(np.float64),
    "c64": np.dtype(np.complex64),
    "c128": np.dtype(np.complex128),
}
SCALAR_NAMES = {dtype: name for name, dtype in DTYPES.items()}


def numbers(values: ArrayLike) -> Array:
    """An array of any numeric type. A masked value becomes NaN, so that it cannot pass unseen."""
    array = np.asarray(values)
    if array.dtype.kind in "OUS":  # as from a table whose columns differ in type
        try:
            array = array.astype(complex)
        except (TypeError, ValueError) as error:
            raise UsageError(f"the data must be numbers: {error}") from None
        return array if array.imag.any() else array.real
    if array.dtype.kind not in "biufc":
        raise UsageError(f"the data must be numbers, not {array.dtype}")
    mask = getattr(values, "mask", None)
    return np.where(mask, np.nan, array) if isinstance(mask, np.ndarray) else array


def common_dtype(*given: Any) -> np.dtype[Any]:
    """Single precision if every array has it, and complex if any is."""
    arrays = [numbers(values) for values in given]
    # As in NumPy, a plain Python number has no say in the precision.
    voters = [
        a for a, values in zip(arrays, given, strict=True) if a.ndim or hasattr(values, "dtype")
    ]
    voters = [a for a in voters if a.size] or voters
    single = bool(voters) and all(a.dtype.char in "efF" for a in voters)
    if any(a.dtype.kind == "c" for a in arrays):
        return DTYPES["c64" if single else "c128"]
    return DTYPES["f32" if single else "f64"]


def viewable(values: ArrayLike, dtype: DTypeLike = np.float64) -> Array:
    """The values as `dtype`, with each row contiguous. They are copied only if they must be."""
    array = numbers(values)
    if array.dtype.kind == "c" and np.dtype(dtype).kind != "c":
        raise UsageError("these data are complex, but the model is real")
    if array.dtype != dtype or not array.flags.aligned:
        return array.astype(dtype, order="C")
    if array.flags.c_contiguous:
        return array
    size = array.itemsize
    rows_in_order = array.ndim == 2 and array.strides[1] == size and array.strides[0] % size == 0
    return array if rows_in_order else np.ascontiguousarray(array)


def rows(values: ArrayLike, dtype: DTypeLike = np.float64) -> Array:
    """A matrix with a row for each sample; a vector is one input."""
    array = viewable(values, dtype)
    if array.ndim not in (1, 2):
        raise UsageError(f"give a row for each sample, or one signal, not shape {array.shape}")
    return array if array.ndim == 2 else array[:, None]


def vector(values: ArrayLike, dtype: DTypeLike = np.float64, what: str = "the target") -> Array:
    """A contiguous vector, from a vector or one column."""
    array = numbers(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise UsageError(f"{what} must be one column, not shape {array.shape}")
    return viewable(array, dtype)


def maybe_vector(values: ArrayLike | None, what: str) -> Array | None:
    return None if values is None else vector(values, what=what)


def parts(array: Array) -> Array:
    """Double-precision values; complex ones as interleaved real and imaginary parts."""
    wide = np.complex128 if array.dtype.kind == "c" else np.float64
    return np.ascontiguousarray(array, wide).view(np.float64)
