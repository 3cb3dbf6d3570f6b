"""`redscope sample` for arrays."""

import json
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import TYPE_WORDS, exact_array, exact_pair, float_type, whole_number
from ._results import Path, SampleResult

DEFAULTS = {"op": "sum", "rounding": "nearest", "sampler": "tuned"}


def sample(
    x: ArrayLike,
    y: ArrayLike | None = None,
    *,
    op: str | None = None,
    type: str | None = None,
    accumulator: str | None = None,
    rounding: str | None = None,
    family: str | Iterable[str] = (),
    ranks: int | Iterable[int] = (),
    layout: str | None = None,
    tree: Path | Iterable[Path] = (),
    serial: bool = False,
    trials: int | None = None,
    exhaustive: bool = False,
    replay: int | None = None,
    seed: int = 1,
    heights: bool = False,
    sampler: str | None = None,
    threads: int | None = None,
    name: str = "x",
) -> SampleResult:
    """Adds the values of `x` in many orders, and measures each result against the exact one.

    With `y`, it samples their dot product. The keywords are the options of `redscope sample`
    (docs/sample.md), and give its bits. `type` defaults to the array's own, and `name` goes into
    the title. Other threads run meanwhile, and Ctrl-C raises KeyboardInterrupt.
    """
    arrays = (exact_array(x),) if y is None else exact_pair(x, y)
    dtype = float_type(*arrays)
    if dtype.kind == "c":
        raise TypeError("sample takes real numbers; pass x.real or x.imag")
    if arrays[0].size == 0:
        raise ValueError("there are no numbers to sample")
    if arrays[0].size > _core.most_values:
        raise ValueError(f"sample takes at most {_core.most_values:,} values")
    if op is not None and (op == "dot") != (y is not None):
        raise ValueError('op="dot" takes two arrays, and the others one')

    options: dict[str, Any] = {
        "op": _word("op", op if y is None else "dot"),
        "type": _word("type", TYPE_WORDS[dtype.char] if type is None else type),
        "accumulator": _word("accumulator", accumulator),
        "rounding": _word("rounding", rounding),
        "family": family.split(",") if isinstance(family, str) else _listed(family),
        "ranks": [whole_number("ranks", count, 1, _core.most_ranks) for count in _listed(ranks)],
        "layout": _word("layout", layout),
        "tree": [os.fspath(path) for path in _listed(tree)],
        "serial": bool(serial),
        "trials": None if trials is None else whole_number("trials", trials, 1, 2**53),
        "exhaustive": bool(exhaustive),
        "replay": None if replay is None else whole_number("replay", replay),
        "seed": whole_number("seed", seed),
        "heights": bool(heights),
        "sampler": _word("sampler", sampler),
    }
    for word in options["family"]:
        _word("family", word)
    given = {key: value for key, value in options.items() if _is_given(value)}
    for key, other in _core.exclusive_options:
        if key in given and other in given:
            raise ValueError(f"{key} does not go with {other}")
    files = [f"{_word('name', name)}.npy", "y.npy"][: len(arrays)]
    keywords = {**options, **DEFAULTS, **given} | {
        "ranks": set(options["ranks"]),
        "threads": 0
        if threads is None
        else whole_number("threads", threads, 1, _core.most_threads),
        "cores": len(os.sched_getaffinity(0)),
        "name": name,
        "arguments": ["sample", *files, *_flags(given)],
    }
    values = [np.require(array, np.float64, ["C", "A"]) for array in arrays]
    result = _core.sample(values[0], None if y is None else values[1], keywords)
    return SampleResult(result, json.loads(result.json()))


def _word(name: str, value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r}")
    return value


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _is_given(value: object) -> bool:
    return value is not None and value is not False and value != []


def _flags(given: dict[str, Any]) -> list[str]:
    """The options with which the command repeats this sample."""
    flags = []
    for key, value in given.items():
        if key == "tree":
            flags += [word for path in value for word in ("--tree", path)]
        elif value is True:
            flags.append(f"--{key}")
        else:
            flags += [f"--{key}", ",".join(map(str, _listed(value)))]
    return flags
