"""Takes users' arguments without changing a value."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

# The type of the real part, by NumPy's letter.
TYPE_WORDS = {"e": "f16", "f": "f32", "d": "f64", "F": "f32", "D": "f64"}
LARGEST_EXACT_INTEGER = 2**53
BLOCK = 8192  # values that are gathered at a time; they stay in the cache


def exact_array(x: ArrayLike) -> Array:
    """An array that `float_type` can hold without rounding, or a TypeError."""
    if isinstance(x, Sequence) and not isinstance(x, str | bytes | memoryview):
        _check_items(x)
    elif type(x) is not np.ndarray and isinstance(x, np.ma.MaskedArray):
        raise TypeError("a masked array is not taken; pass x.compressed() or x.filled(0)")
    array = np.asarray(x)
    if array.dtype.kind in "biu":
        if array.itemsize > 4 and array.size > 0:
            _check_integer(max(-int(array.min()), int(array.max())))
    elif array.dtype.char not in TYPE_WORDS:
        what = f"dtype {array.dtype}" if array.ndim or array is x else f"type {type(x).__name__}"
        raise TypeError(
            f"{what} cannot be summed exactly; pass an array of float16, float32, float64, "
            "complex64, complex128, or integers up to 2**53"
        )
    return array


def _check_items(items: Sequence[Any]) -> None:
    """NumPy would drop an item's mask, and round a long integer beside a float."""
    if set(map(type, items)) <= {float, complex}:  # ten times as fast as the loop
        return
    for item in items:
        if isinstance(item, int):
            _check_integer(item)
        elif not isinstance(item, float | complex):
            exact_array(item)


def _check_integer(number: int) -> None:
    if abs(number) > LARGEST_EXACT_INTEGER:
        raise TypeError("integers beyond 2**53 may round; if that is fine, convert them to float")


def exact_pair(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    left, right = exact_array(x), exact_array(y)
    if left.shape != right.shape:
        raise ValueError(f"a dot product needs equal shapes, not {left.shape} and {right.shape}")
    return left, right


def float_type(*arrays: Array) -> np.dtype[Any]:
    """The type of a result, in the machine's byte order. Integers count as float64."""
    letters = (array.dtype.char if array.dtype.kind in "fc" else "d" for array in arrays)
    return np.result_type(*letters)


def is_laid_out(array: Array, dtype: np.dtype[Any]) -> bool:
    """Whether C++ can read it as it is."""
    return array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned


def blocks(arrays: Sequence[Array], dtype: np.dtype[Any]) -> Iterable[Any]:
    """Matching stretches that are contiguous, aligned and of `dtype`, in the order of memory.

    A contiguous array comes whole and is not copied. Each stretch is valid until the next.
    """
    if all(is_laid_out(array, dtype) for array in arrays):  # nditer takes as long as 8,000 terms
        return arrays if len(arrays) == 1 else [arrays]
    layout: Any = ["readonly", "contig", "aligned", "nbo"]  # NumPy's own stubs misspell "contig"
    return np.nditer(
        [np.atleast_1d(array) for array in arrays],  # NumPy 1.24 leaves a scalar's buffer unfilled
        flags=["buffered", "external_loop", "grow_inner", "zerosize_ok"],
        op_flags=[layout] * len(arrays),
        op_dtypes=[dtype] * len(arrays),
        buffersize=BLOCK,
    )


def whole_number(name: str, value: SupportsIndex, least: int = 0, most: int = 2**64 - 1) -> int:
    """Takes 2e6 too, as the commands do."""
    if isinstance(value, float) and value.is_integer() and abs(value) <= LARGEST_EXACT_INTEGER:
        value = int(value)
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number
