"""Whichever way a sum reaches MPI, the result is the exact one, rounded once."""

import re
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from rebuilding import LEVELS, PROGRAMS, needs_plugin, plain, rebuilt, rounded, threads, total

pytestmark = needs_plugin

RANKS_AND_THREADS = [(1, 3), (3, 2), (7, 1)]


@cache
def terms_and_sums():
    """The large terms cancel, and two doubles cannot hold the partial sums."""
    random = np.random.default_rng(14)
    half = random.normal(size=2400) * 2.0 ** random.integers(-80, 80, 2400)
    x = random.permutation(np.concatenate([half, -half, random.normal(size=203) * 2.0**-50]))
    return x, {
        "sum": total(x),
        "floats": total(x.astype(np.float32)),
        "positive": total(x[x > 0]),
        "positive*0.1": total(x[x > 0]) * Fraction(0.1),
        "absolute": total(abs(x)),
        "squares": total(x * x),
        "exact_squares": sum(Fraction(term) ** 2 for term in x),
    }


@pytest.fixture(autouse=True)
def terms_file(tmp_path):
    terms_and_sums()[0].tofile(tmp_path / "terms.bin")


@pytest.fixture
def blas(tmp_path):
    """A library that was not rebuilt."""
    words = "-O2", "-shared", "-fPIC", PROGRAMS / "plain_blas.c", "-lm"
    return plain(tmp_path, "gcc", *words, output="libblas.so").path


def wrong_routes(output):
    wrong = []
    for line in output.splitlines():
        route, formula, printed = line.split()
        real, _, formula = formula.rpartition(":")
        if float(printed) != rounded(terms_and_sums()[1][formula], real):
            wrong.append(route)
    return wrong


def check(app, routes, note=""):
    for ranks, count in RANKS_AND_THREADS:
        done = app(ranks=ranks, env=threads(count))
        assert len(done.stdout.splitlines()) == routes
        assert wrong_routes(done.stdout) == [], (ranks, count)
        assert re.fullmatch(note, done.stderr), done.stderr


@pytest.mark.parametrize("level", [*LEVELS, "-Og", "-Ofast -march=native -flto"])
def test_c_with_a_shared_library(tmp_path, blas, level):
    mpicc = tmp_path, "mpicc", *level.split(), "-g", "-fopenmp"
    library = rebuilt(*mpicc, "-shared", "-fPIC", PROGRAMS / "kernels.c", "-lm", output="libk.so")
    check(rebuilt(*mpicc, PROGRAMS / "routes.c", library.path, blas, "-lm"), routes=41)


@pytest.mark.parametrize("level", LEVELS)
def test_cpp(tmp_path, level):
    flags = level, "-g", "-std=c++20", "-DOMPI_SKIP_MPICXX", "-Wall", "-Wextra", "-Werror"
    note = r"redscope: .*\n(.*: without optimisation, .*\n)+" if level == "-O0" else ""
    check(rebuilt(tmp_path, "mpicxx", *flags, PROGRAMS / "routes.cpp"), routes=9, note=note)


@pytest.mark.parametrize("level", LEVELS)
def test_fortran(tmp_path, blas, level):
    sources = PROGRAMS / "kernels.f90", PROGRAMS / "routes.f90"
    check(rebuilt(tmp_path, "mpifort", level, "-g", "-fopenmp", *sources, blas), routes=10)


def test_the_plain_build_gets_these_sums_wrong(tmp_path, blas):
    sources = PROGRAMS / "routes.c", PROGRAMS / "kernels.c", blas
    app = plain(tmp_path, "mpicc", "-O2", "-fopenmp", *sources, "-lm")
    runs = [app(ranks=ranks, env=threads(1)).stdout for ranks in (1, 2, 3, 7)]
    ever_wrong = {route for output in runs for route in wrong_routes(output)}
    assert ever_wrong == {line.split()[0] for line in runs[0].splitlines()}
