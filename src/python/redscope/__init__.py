"""Exact sums across MPI ranks, and how far a sum moves with its order. See docs/library.md."""

from . import _core
from ._results import Family, Result, SampleResult, load
from ._sample import sample
from ._sums import allreduce, dot, sum

__all__ = ["Family", "Result", "SampleResult", "allreduce", "dot", "load", "sample", "sum"]
__version__: str = _core.version
