"""Rarely used parts of C, C++ and OpenMP compile, and their sums are exact. None of it uses MPI."""

import pytest
from rebuilding import PROGRAMS, compiler, needs_plugin

pytestmark = needs_plugin


def wrong_sums(output):
    assert output
    return [line for line in output.splitlines() if not line.endswith(": 100")]


@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3 -flto"])
def test_c_and_openmp(redscope, program, tmp_path, level):
    flags = [*level.split(), "-g", "-fchecking", "-fopenmp"]
    redscope("compile", "--", *compiler("gcc"), *flags, PROGRAMS / "unusual.c")
    for threads in "137":
        env = {"OMP_NUM_THREADS": threads, "OMP_WAIT_POLICY": "passive"}
        done = program(tmp_path / "a.out")(env=env)
        assert (wrong_sums(done.stdout), done.stderr) == ([], "")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_cpp(redscope, program, tmp_path, level):
    flags = [level, "-g", "-fchecking", "-std=c++20"]
    redscope("compile", "--", *compiler("g++"), *flags, PROGRAMS / "unusual.cpp")
    done = program(tmp_path / "a.out")()
    assert (wrong_sums(done.stdout), done.stderr) == ([], "")
