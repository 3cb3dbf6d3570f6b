"""What a plain build relies on still holds, also where MPI or threads make more sums followed."""

import math
import shlex
import shutil

import numpy as np
import pytest
from rebuilding import (
    LEVELS,
    PROGRAMS,
    differing,
    needs_plugin,
    plain,
    rebuilt,
    rounded,
    threads,
    total,
)

pytestmark = needs_plugin

HERE = PROGRAMS / "no_harm"
WRAPPERS = {"gcc": "mpicc", "g++": "mpicxx", "gfortran": "mpifort"}
# Freed memory is overwritten at once, so that a later use of it shows.
STRICT_HEAP = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


@pytest.fixture(scope="module")
def surroundings(tmp_path_factory):
    """The objects that turn OpenMP on, and MPI too."""
    build = tmp_path_factory.mktemp("objects"), "mpicc", "-c", "-fopenmp", HERE / "surroundings.c"
    return [rebuilt(*build, f"-DWITH_{kind}", output=f"{kind}.o").path for kind in ("OMP", "MPI")]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("name", "source", "flags"),
    [
        ("gcc", "numbers.c", ""),
        ("gcc", "interruptions.c", ""),
        ("g++", "library_code.cpp", "-std=c++20"),
        ("gfortran", "trapping.f90", "-ffpe-trap=invalid,zero,overflow,underflow,denormal"),
    ],
    ids=["numbers", "interruptions", "library_code", "trapping"],
)
def test_it_prints_what_the_plain_build_does(
    tmp_path, surroundings, is_sanitized, name, source, flags, level
):
    if is_sanitized and source in ("interruptions.c", "library_code.cpp"):
        pytest.skip("a sanitizer objects to a program's own stacks and operator new")
    words = level, "-g", "-fopenmp", *flags.split(), HERE / source
    expected = plain(tmp_path, name, *words, "-lm")()
    rebuilt(tmp_path, name, *words, "-c", output="app.o")
    with_openmp, with_mpi = surroundings
    for linker, *objects in [name], [name, with_openmp], [WRAPPERS[name], with_mpi]:
        app = rebuilt(tmp_path, linker, "-fopenmp", "app.o", *objects, "-lm")
        done = app(env=threads(2) | STRICT_HEAP | {"REDSCOPE_QUIET": "1"})
        assert (differing(done.stdout, expected.stdout), done.stderr) == ([], expected.stderr), (
            objects
        )


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_a_routine_with_a_name_of_blas_keeps_its_meaning(tmp_path, is_rebuilt):
    build = rebuilt if is_rebuilt else plain
    build(tmp_path, "mpifort", "-O2", "-c", HERE / "own_ddot.f90", output="ddot.o")
    app = rebuilt(tmp_path, "mpifort", "-O2", HERE / "calls_ddot.f90", "ddot.o")
    assert app(ranks=3).stdout == "84 252\n"


@pytest.mark.parametrize("level", LEVELS)
def test_a_reproducible_program_stays_so(tmp_path, level):
    build = tmp_path, "mpicc", level, HERE / "layouts.c", "-lm"
    expected = plain(*build)(ranks=1).stdout
    exact = math.fsum(math.ldexp(math.sin(i), i % 9) for i in range(42))
    app = rebuilt(*build)
    alone = app(ranks=1).stdout
    for ranks in (3, 7):
        assert differing(app(ranks=ranks).stdout, alone) == [], ranks
    # A function that adds what it receives may see the sums that it sends rounded.
    assert {*differing(alone, expected)} <= {"all_in_one_function", "crowded"}
    reduced, unreduced = alone.split()[-2:]
    assert (float.fromhex(reduced), unreduced) == (exact, expected.split()[-1])


@pytest.mark.parametrize(
    ("name", "source", "flags"),
    [("mpicc", "edge_faces.c", ["-lm"]), ("mpifort", "skipped_gather.f90", ["-fno-inline"])],
)
def test_so_does_one_whose_ranks_take_different_paths(tmp_path, name, source, flags):
    app = rebuilt(tmp_path, name, "-O2", HERE / source, *flags)
    assert differing(app(ranks=3).stdout, app(ranks=1).stdout) == []


def test_the_first_step_of_a_process_is_like_any_other(tmp_path):
    app = rebuilt(tmp_path, "gcc", "-O2", "-fopenmp", HERE / "first_step.c", "-lm")
    first, second = app(env=threads(2)).stdout.splitlines()
    assert first == second


@pytest.mark.parametrize(
    ("level", "real", "ranks"),
    [
        ("-O0", "double", 1),
        ("-O2", "double", None),
        ("-O2", "double", 3),
        ("-O2", "float", 1),
        ("-O3", "float", None),
        ("-O3", "double", 1),
    ],
)
def test_a_restart_changes_nothing(tmp_path, level, real, ranks):
    compiler = ["mpicc", "-DWITH_MPI"] if ranks else ["gcc"]
    app = rebuilt(tmp_path, *compiler, level, f"-DREAL={real}", HERE / "restart.c", "-lm")

    def outcome(*stretches):
        printed = "".join(app(*steps, ranks=ranks).stdout for steps in stretches)
        states = [np.fromfile(file, real[0]) for file in sorted(tmp_path.glob("checkpoint.*"))]
        return printed, np.array([state[1:].reshape(6, -1) for state in states])

    whole, whole_state = outcome((0, 20))
    parts, state = outcome((0, 10), (10, 20))
    assert differing(parts, whole) == []
    fields = np.array(["swept", "forced", "in_place", "staged", "rows", "series"])
    assert fields[(state != whole_state).any(axis=(0, 2))].tolist() == []


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [("mpicc", "growing.c", "2\n"), ("mpifort", "growing.f90", "2 2 3\n")],
)
def test_a_restart_goes_on_like_the_run_that_wrote_the_file(tmp_path, name, source, expected):
    app = rebuilt(tmp_path, name, "-O2", "-fno-inline", HERE / source)
    assert [app(*words, ranks=1).stdout for words in ([], ["restart"])] == [expected] * 2


@pytest.mark.parametrize("level", LEVELS)
def test_a_sums_terms_are_what_the_program_sees(tmp_path, level):
    printed = rebuilt(tmp_path, "mpicc", level, HERE / "seen_terms.c")(ranks=1).stdout
    lost, excess = ([*map(float.fromhex, line.split())] for line in printed.splitlines())
    assert lost[-1] == math.fsum(lost[:-1]) != 0
    assert excess == [0] * 4


def harmless_lists(kind):
    """Terms whose plain sum raises no flag, but perhaps the one for an inexact result."""
    random = np.random.default_rng(5)
    limits = np.finfo(kind)
    last_step = limits.max - np.nextafter(limits.max, kind(0))
    for count in (5, 100, 2500):
        usual = random.uniform(1, 2, count).astype(kind)
        signs = np.resize([1, -1], count)
        yield "whole", np.arange(count) * signs
        yield "tiny", usual * limits.tiny
        yield "small", usual * limits.tiny * 2.0**limits.nmant
        yield "huge", (6 + usual) * (limits.max / 64) * signs / (1 + count // 50)
        yield "tiny and huge", [*usual * limits.tiny, limits.max / 3, *usual * limits.tiny]
        for special in (math.inf, -math.inf, math.nan):
            yield str(special), np.insert(usual, count // 2, special)
    # The usual way to find this sum's rounding error overflows.
    yield "largest", [-1.5 * last_step, limits.max]
    yield "largest first", [limits.max, -1.5 * last_step]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("real", "kind"), [("float", np.float32), ("double", np.float64)])
def test_no_trap_is_set_off(tmp_path, level, real, kind):
    lists = [(name, np.array(terms, kind)) for name, terms in harmless_lists(kind)]
    with open(tmp_path / "terms.bin", "wb") as file:
        for name, terms in lists:
            file.write(np.int32([len(terms), name == "whole"]).tobytes() + terms.tobytes())
    build = tmp_path, "mpicc", level, "-fopenmp", f"-DREAL={real}", HERE / "traps.c", "-lm"
    if level == "-O2":
        assert len(plain(*build)().stdout.splitlines()) == len(lists)
    lines = rebuilt(*build)(status=None).stdout.splitlines()
    assert len(lines) == len(lists), f"a trap in the list '{lists[len(lines)][0]}'"
    wrong = []
    for line, (name, terms) in zip(lines, lists, strict=True):
        exact = rounded(total(terms), real) if np.isfinite(terms).all() else float(name)
        flags, *sums = line.split()
        if (flags, [repr(float(x)) for x in sums]) != ("0", [repr(exact)] * 7):
            wrong.append(f"{name}: {line}, not {exact}")
    assert wrong == []


def test_a_limit_on_the_address_space_leaves_the_program_most_of_it(tmp_path, program, true_memory):
    app = rebuilt(tmp_path, "gcc", "-O2", "-fopenmp", HERE / "limited.c")
    free = app(600)
    assert (free.stdout, free.stderr) == ("1 1\n", "")
    limited = f"ulimit -v {1000 << 10}; exec {shlex.quote(str(app.path))} 600"
    done = program(shutil.which("sh"))("-c", limited)
    assert done.stdout == "1 1\n" and "residuals" in done.stderr


def test_a_total_keeps_its_residual_however_often_its_neighbours_are_stored(tmp_path):
    assert rebuilt(tmp_path, "gcc", "-O2", HERE / "neighbours.c")().stdout == "1\n"
