"""Rarely used parts of C, C++ and OpenMP compile, and their sums are right. None of it uses MPI."""

import pytest
from rebuilding import PROGRAMS, needs_plugin, plain, rebuilt, threads

pytestmark = needs_plugin

EVERYWHERE = ["--include", "*"]
SHARED_BY_THREADS = """simd atomic_tasks target doacross array_section sections locks own_slots
    pthreads""".split()


def sums_in(done):
    assert done.stdout and not done.stderr
    lines = (line.rsplit(": ", 1) for line in done.stdout.splitlines())
    return {call.split("(")[0].removeprefix("with_"): value for call, value in lines}


@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3 -flto"])
def test_c_and_openmp(tmp_path, level):
    build = tmp_path, "gcc", *level.split(), "-g", "-fopenmp", PROGRAMS / "unusual.c"
    plain_sums = sums_in(plain(*build)(env=threads(1)))
    by_default = plain_sums | dict.fromkeys(SHARED_BY_THREADS, "100")
    for options, expected in ((), by_default), (EVERYWHERE, dict.fromkeys(plain_sums, "100")):
        app = rebuilt(*build, options=options)
        for count in (1, 3, 7):
            assert sums_in(app(env=threads(count))) == expected, (options, count)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_cpp(tmp_path, level):
    build = tmp_path, "g++", level, "-g", "-std=c++20", PROGRAMS / "unusual.cpp"
    plain_sums = sums_in(plain(*build)())
    assert sums_in(rebuilt(*build)()) == plain_sums
    assert sums_in(rebuilt(*build, options=EVERYWHERE)()) == dict.fromkeys(plain_sums, "100")


def test_parts_that_are_added_after_a_join(tmp_path):
    app = rebuilt(tmp_path, "g++", "-O2", "-pthread", PROGRAMS / "joined_threads.cpp")
    expected = dict.fromkeys(["pthreads", "threads", "futures", "buffers"], "100")
    for count in (1, 2, 5):
        assert sums_in(app(count)) == expected, count


@pytest.mark.parametrize(
    "flags", ["-O1", "-O2", "-O2 -fsanitize=undefined", "-O2 -fsanitize=thread"]
)
def test_awkward_code_compiles(tmp_path, flags):
    words = *flags.split(), "-fopenmp", "-c", PROGRAMS / "awkward.cpp"
    assert rebuilt(tmp_path, "g++", *words, output="awkward.o").said == ""
