"""A residual belongs to one value, and never to another that has the same bits."""

import math

import numpy as np
import pytest
from rebuilding import PROGRAMS, needs_plugin, wrapper

pytestmark = needs_plugin

LEVELS = ["-O0", "-O2", "-O3 -march=native"]
REMAINDER = 2.0**-60


def wrong_cases(output, read):
    totals = {name: read(total) for name, total in map(str.split, output.splitlines())}
    assert "kept_untouched" in totals
    return " ".join(name for name in totals if totals[name] != REMAINDER * name.startswith("kept_"))


@pytest.mark.parametrize("level", [*LEVELS, "-O2 -D_FORTIFY_SOURCE=2 -fno-strict-aliasing"])
def test_an_equal_number_does_not_inherit_a_sum(redscope, program, tmp_path, level):
    program(wrapper("mpicc"))("-O2", "-DPLAIN", "-c", PROGRAMS / "elsewhere.c", "-o", "plain.o")
    sources = [PROGRAMS / "overwritten.c", PROGRAMS / "elsewhere.c", "plain.o"]
    redscope("compile", "--", wrapper("mpicc"), *level.split(), "-fchecking", *sources)
    assert wrong_cases(program(tmp_path / "a.out")(ranks=2).stdout, float.fromhex) == ""


@pytest.mark.parametrize("level", LEVELS)
def test_nor_does_a_fortran_array(redscope, program, tmp_path, level):
    sources = [PROGRAMS / "overwritten.f90", PROGRAMS / "put_sum.f90"]
    redscope("compile", "--", wrapper("mpifort"), *level.split(), "-fchecking", *sources)
    assert wrong_cases(program(tmp_path / "a.out")(ranks=2).stdout, float) == ""


@pytest.mark.parametrize("level", LEVELS[:2])
def test_equal_partial_sums_keep_their_own_remainders(redscope, program, tmp_path, level):
    terms = np.random.default_rng(3).normal(size=(600, 40)) * REMAINDER / 8
    terms[:, 0] = [1, -1] * 300
    terms.tofile(tmp_path / "terms.bin")
    assert {abs(math.fsum(tile)) for tile in terms} == {1}
    expected = [math.fsum(terms.flat)] * 3 + [math.fsum(tile[1:]) for tile in terms]

    redscope(
        "compile",
        "--",
        wrapper("mpicc"),
        level,
        "-fchecking",
        "-fopenmp",
        PROGRAMS / "equal_parts.c",
    )
    for ranks, threads in [(2, 3), (3, 2), (5, 1)]:
        env = {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}
        printed = program(tmp_path / "a.out")(ranks=ranks, env=env).stdout
        assert list(map(float.fromhex, printed.split())) == expected
