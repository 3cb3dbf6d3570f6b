"""The exact sums of the C++ library."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import (
    TYPE_WORDS,
    Array,
    blocks,
    exact_array,
    exact_pair,
    float_type,
    is_laid_out,
    whole_number,
)
from ._ranks import Together

if TYPE_CHECKING:
    from mpi4py.MPI import Comm


def sum(x: ArrayLike, comm: Comm | None = None) -> np.inexact[Any]:
    """The sum of all values of `x`, rounded once to their type.

    With `comm` it is collective: `x` is this rank's share, which may be empty, and every rank gets
    the same bits for any number of ranks and any distribution.
    """
    total = _core.Accumulator()
    with Together(comm) as ranks:
        terms = exact_array(x)
        dtype = float_type(terms)
        ranks.call = f"a sum of {dtype.type.__name__}"
        for block in blocks([terms], _working_type(dtype)):
            total.add(block)
    return _rounded(total, dtype, ranks)


def dot(x: ArrayLike, y: ArrayLike, comm: Comm | None = None) -> np.inexact[Any]:
    """The sum of the exact products of two arrays of one shape, rounded once.

    As in `numpy.vdot`, a complex `x` is conjugated, and matrices are not multiplied. `comm` is as
    for `sum`.
    """
    total = _core.Accumulator()
    with Together(comm) as ranks:
        factors = exact_pair(x, y)
        dtype = float_type(*factors)
        ranks.call = f"a dot product of {dtype.type.__name__}"
        for left, right in blocks(factors, _working_type(dtype)):
            total.add_products(left, right)
    return _rounded(total, dtype, ranks)


def allreduce(
    x: ArrayLike, comm: Comm | None = None, *, reducer: str = "exact", seed: int = 1
) -> Array:
    """A new array with the sum over the ranks of each element of `x`, rounded once.

    Another `reducer`, such as "ring" or "rora", adds in that order instead; `seed` picks a random
    family's tree. All ranks must give the same shape, type, reducer and seed.
    """
    with Together(comm) as ranks:
        terms = exact_array(x)
        dtype = float_type(terms)
        if dtype == np.float16:
            raise TypeError("allreduce does not take float16; pass x.astype(np.float32)")
        if not isinstance(reducer, str):
            raise TypeError(f"reducer must be a word, not {reducer!r}")
        _core.check_reducer(reducer)
        seed = whole_number("seed", seed)
        ranks.call = (
            f"an allreduce of {dtype.type.__name__} with shape {terms.shape}, reducer {reducer} "
            f"and seed {seed}"
        )
        sums = np.empty(terms.shape, dtype)
        if ranks.handle is None or not is_laid_out(terms, dtype):
            np.copyto(sums, terms)
            terms = sums
    if ranks.handle is not None:
        _core.allreduce(terms, sums, ranks.handle, reducer, seed)
    return sums


def _working_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return np.promote_types(dtype, np.float32)


def _rounded(total: _core.Accumulator, dtype: np.dtype[Any], ranks: Together) -> np.inexact[Any]:
    if ranks.handle is not None:
        total.merge_across(ranks.handle)
    real, imaginary = total.rounded(TYPE_WORDS[dtype.char])
    result: np.inexact[Any] = dtype.type(complex(real, imaginary) if dtype.kind == "c" else real)
    return result
