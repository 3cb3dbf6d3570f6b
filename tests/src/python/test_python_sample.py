"""redscope.sample against the command, and against rational arithmetic."""

import shutil
from fractions import Fraction

import numpy as np
import pytest
from built_package import redscope as rs
from built_package import run_script
from conftest import ROOT

X, Y = np.random.default_rng(1).standard_normal((2, 300))


def without_origin(document):
    return document | {"run": document["run"]["seed"], "input": document["input"] | {"source": ""}}


@pytest.mark.parametrize(
    "arrays, keywords, flags",
    [
        ([X], {}, ""),
        ([X.astype("f4")], {"trials": 1e2, "seed": 7, "threads": 3}, "--trials 100 --seed 7"),
        ([X.astype(">f2")], {"serial": True, "heights": True}, "--serial --heights"),
        ([X], {"type": "bf16", "family": "rora,ring"}, "--type bf16 --family rora,ring"),
        ([X.reshape(20, 15).T[::-1]], {"family": ["canon", "fora"]}, "--family canon,fora"),
        ([X, Y], {"trials": 50, "serial": True}, "--op dot --trials 50 --serial"),
        ([X[:40]], {"op": "prod", "sampler": "remy"}, "--op prod --sampler remy"),
        ([X], {"ranks": [16, 3], "layout": "cyclic"}, "--ranks 3,16 --layout cyclic"),
        ([X], {"ranks": 5, "family": "exact"}, "--ranks 5 --family exact"),
        ([X], {"tree": "reveal.json"}, "--tree reveal.json"),
        ([X[:7]], {"exhaustive": True}, "--exhaustive"),
        ([X], {"type": "bf16", "accumulator": "f32"}, "--type bf16 --accumulator f32"),
        ([X, Y], {"type": "e5m2", "trials": 99}, "--op dot --type e5m2 --trials 99"),
        ([X], {"type": "e4m3", "ranks": 4}, "--type e4m3 --ranks 4"),
        ([X], {"rounding": "stochastic", "trials": 99}, "--rounding stochastic --trials 99"),
        (
            [X],
            {"rounding": "down", "family": "simd:4,numpy"},
            "--rounding down --family simd:4,numpy",
        ),
        ([X, Y], {"family": "fma,dot2,neumaier"}, "--op dot --family fma,dot2,neumaier"),
        ([X], {"replay": 0}, "--replay 0"),
        ([np.array([1, np.inf, 2])], {}, ""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_bits_of_the_command(redscope, tmp_path, monkeypatch, arrays, keywords, flags):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/fixtures/reveal.json", tmp_path)
    files = ["x.npy", "y.npy"][: len(arrays)]
    for file, array in zip(files, arrays, strict=True):
        np.save(file, array.ravel())
    ours = rs.sample(*arrays, **keywords).document
    assert without_origin(ours) == without_origin(redscope.json("sample", *files, *flags.split()))
    assert without_origin(ours) == without_origin(redscope.json(*ours["run"]["arguments"]))


@pytest.mark.parametrize(
    "x",
    [X, X.astype("f4"), np.array([0.1, 0.2, 0.3, -0.3, -0.2, -0.1]), np.float16([4e4, 4e4, 100])],
    ids=["f64", "f32", "zero", "overflow"],
)
def test_errors_are_against_the_unrounded_sum(x):
    result = rs.sample(x, trials=200)
    exact = sum(map(Fraction, x.tolist()))
    assert result.exact == rs.sum(x)
    assert {name: e.shape for name, e in result.errors.items()} == {"canon": (1,)} | dict.fromkeys(
        ["fora", "rora", "rola"], (200,)
    )
    for family in result.families.values():
        values = np.repeat(family.values, family.counts)
        expected = [float(Fraction(v) - exact) if np.isfinite(v) else v for v in values]
        np.testing.assert_allclose(family.errors, expected, rtol=1e-15)


def test_each_rank_count_has_its_families():
    result = rs.sample(X, ranks=[1, 8], family="rora", trials=100)
    assert result.by_ranks[1]["rora"].values.tolist() == [np.cumsum(X)[-1]]
    assert np.array_equal(result.by_ranks[8]["rora"].errors, result.errors["rora"])


def test_too_many_trees_are_counted_and_not_listed():
    family = rs.sample(X[:40], exhaustive=True, family="fora").families["fora"]
    assert family.counts.sum() == 680425371729975800390  # the 39th Catalan number
    with pytest.raises(ValueError, match="value_errors and counts"):
        _ = family.errors
    with pytest.raises(ValueError, match="only the extremes"):
        _ = rs.sample(X, exhaustive=True, family="fora").errors


@pytest.mark.parametrize(
    "keywords, error, cause",
    [
        ({"x": []}, ValueError, "no numbers"),
        ({"x": X * 1j}, TypeError, "real numbers"),
        ({"y": Y[1:]}, ValueError, "equal shapes"),
        ({"y": Y, "op": "sum"}, ValueError, "two arrays"),
        ({"op": "dot"}, ValueError, "two arrays"),
        ({"type": "f128"}, ValueError, "choose from f64"),
        ({"type": np.float32}, TypeError, "type must be a string"),
        ({"accumulator": "f32"}, ValueError, "f32"),
        ({"rounding": "odd"}, ValueError, "choose from nearest"),
        ({"family": "lora"}, ValueError, "no family"),
        ({"family": [1]}, TypeError, "family must be a string"),
        ({"family": "kahan", "ranks": 2}, ValueError, "use no ranks"),
        ({"trials": 0}, ValueError, "trials must be from 1"),
        ({"trials": 1.5}, TypeError, "whole number"),
        ({"ranks": [2, 0]}, ValueError, "ranks must be from 1"),
        ({"seed": -1}, ValueError, "seed must"),
        ({"threads": 0}, ValueError, "threads must"),
        ({"layout": "cyclic"}, ValueError, "goes with ranks"),
        ({"tree": "absent.json"}, ValueError, "absent.json"),
        ({"tree": ROOT / "tests/fixtures/reveal.json", "ranks": 99}, ValueError, "leave out"),
        ({"exhaustive": True}, ValueError, "at most"),
        ({"replay": 0, "trials": 5}, ValueError, "does not go with"),
        ({"x": np.broadcast_to(1.0, 10**12)}, ValueError, "at most"),
    ],
)
def test_mistakes(keywords, error, cause):
    with pytest.raises(error, match=cause):
        rs.sample(**{"x": X} | keywords)


def test_other_threads_run_and_ctrl_c_stops_it(program):
    """The sample would take years, and only a thread that gets the GIL sends the signal."""
    script = """
        import os, signal, threading, time, redscope

        def threads():
            return len(os.listdir("/proc/self/task"))

        def interrupt():
            while threads() < idle + 3:  # this one, and the sampler's two
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        idle = threads()
        threading.Thread(target=interrupt).start()
        try:
            redscope.sample(range(1000), trials=2**50, threads=2)
        except KeyboardInterrupt:
            while threads() > idle:
                time.sleep(0.01)
            print("stopped;", redscope.sample([1, 2, 3]).exact)
    """
    assert run_script(program, script) == "stopped; 6.0\n"


@pytest.mark.parametrize(
    "keywords, gigabytes",
    [({}, "4.1e+03"), ({"type": "e4m3"}, "8.19e+03"), ({"rounding": "up"}, "8.19e+03")],
)
def test_the_memory_check_knows_which_samplers_build_trees(keywords, gigabytes):
    with pytest.raises(ValueError, match="of memory") as refusal:
        rs.sample(np.zeros(10**8), threads=4096, **keywords)
    assert f"would take {gigabytes} GB" in str(refusal.value)
