"""Whichever way a sum reaches MPI, the result is the exact one, rounded once."""

from fractions import Fraction

import numpy as np
import pytest
from rebuilding import PROGRAMS, nearest_float, needs_plugin, wrapper

pytestmark = needs_plugin

RANKS_AND_THREADS = [(1, 3), (2, 1), (3, 2), (7, 1)]
LEVELS = ["-O0", "-O2", "-O3"]


@pytest.fixture
def exact(tmp_path):
    """Writes terms whose plain sums depend on the order, and gives the exact sums by formula."""
    random = np.random.default_rng(14)
    half = random.normal(size=2400) * 2.0 ** random.integers(-30, 30, 2400)
    x = random.permutation(np.concatenate([half, -half, random.normal(size=203)]))
    x.tofile(tmp_path / "terms.bin")

    def total(terms):
        return sum(Fraction(float(term)) for term in terms)

    return {
        "sum": total(x),
        "floats": total(x.astype(np.float32)),
        "positive": total(x[x > 0]),
        "positive*0.1": total(x[x > 0]) * Fraction(0.1),
        "absolute": total(abs(x)),
        "squares": total(x * x),
        "exact_squares": sum(Fraction(term) ** 2 for term in x),
    }


def wrong_routes(output, exact):
    wrong = []
    for line in output.splitlines():
        route, formula, printed = line.split()
        rounding = nearest_float if formula.startswith("float:") else float
        if float(printed) != rounding(exact[formula.removeprefix("float:")]):
            wrong.append(route)
    return wrong


def check(app, exact, routes):
    for ranks, threads in RANKS_AND_THREADS:
        done = app(ranks=ranks, env={"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"})
        assert len(done.stdout.splitlines()) == routes
        assert (wrong_routes(done.stdout, exact), done.stderr) == ([], ""), (ranks, threads)


@pytest.mark.parametrize("level", [*LEVELS, "-Og", "-Ofast -march=native", "-O2 -flto"])
def test_c_with_a_shared_library(redscope, program, tmp_path, exact, level):
    mpicc = ["compile", "--", wrapper("mpicc"), *level.split(), "-g", "-fchecking", "-fopenmp"]
    redscope(*mpicc, "-shared", "-fPIC", PROGRAMS / "kernels.c", "-lm", "-o", "libkernels.so")
    redscope(*mpicc, "-c", PROGRAMS / "routes.c")
    redscope(*mpicc, "routes.o", tmp_path / "libkernels.so", "-lm", "-o", "app")
    check(program(tmp_path / "app"), exact, routes=33)


@pytest.mark.parametrize("level", LEVELS)
def test_cpp(redscope, program, tmp_path, exact, level):
    flags = [level, "-fchecking", "-std=c++20", "-DOMPI_SKIP_MPICXX", "-Wall", "-Wextra", "-Werror"]
    redscope("compile", "--", wrapper("mpicxx"), *flags, PROGRAMS / "routes.cpp", "-o", "app")
    check(program(tmp_path / "app"), exact, routes=9)


@pytest.mark.parametrize("level", LEVELS)
def test_fortran(redscope, program, tmp_path, exact, level):
    mpifort = ["compile", "--", wrapper("mpifort"), level, "-fchecking", "-fopenmp"]
    redscope(*mpifort, "-c", PROGRAMS / "kernels.f90")
    redscope(*mpifort, PROGRAMS / "routes.f90", "kernels.o", "-o", "app")
    check(program(tmp_path / "app"), exact, routes=10)


def test_the_plain_build_gets_these_sums_wrong(program, tmp_path, exact):
    sources = [PROGRAMS / name for name in ("routes.c", "kernels.c", "plain_blas.c")]
    program(wrapper("mpicc"))("-O2", "-fopenmp", *sources, "-lm", "-o", "app")
    runs = [program(tmp_path / "app")(ranks=ranks).stdout for ranks in (1, 2, 3, 7)]
    ever_wrong = {route for output in runs for route in wrong_routes(output, exact)}
    assert ever_wrong == {line.split()[0] for line in runs[0].splitlines()}
