"""What is left alone keeps its bits, and the build and the run tell the truth about each sum."""

import re
import shutil

import pytest
from rebuilding import LEVELS, PROGRAMS, differing, needs_plugin, plain, rebuilt, threads

pytestmark = needs_plugin

THREE_SUMS = """#include <stdio.h>
double x[] = {0x1p60, 1, -0x1p60, 0, 0}, out[3];
int at[3];
__attribute__((noipa)) void total(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  out[0] = sum;
  for (int i = 0; i < n; i++) out[2 + at[i]] += x[i];
}
__attribute__((noipa)) void stencil(int n) {
  for (int i = 1; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < 5; j++) sum += x[i - 1 + j];
    out[i] = sum;
  }
}
int main(void) { total(3), stencil(2), printf("%g %g %g", out[0], out[2], out[1]); }
"""
FOLLOWED, EXACT = "followed: a loop's sum", "exact: a loop's sum"
SCATTERED, EXCLUDED = "two words: a scatter-add", "left alone: it is excluded"
SHORT = "left alone: it has a few terms, and always the same number"
INCLUDED = "exact: it is included"
KINDS = "(?:exact|two words|merged|followed|left alone)"


def comments(name, pattern):
    """By line number."""
    lines = enumerate((PROGRAMS / name).read_text().splitlines(), start=1)
    found = {number: re.search(f"  (?://|!) ({pattern})$", line) for number, line in lines}
    return {number: match[1] for number, match in found.items() if match}


def check_list(folder, compiler, name, *words, **options):
    shutil.copy(PROGRAMS / name, folder)
    app = rebuilt(folder, compiler, name, *words, options=["--list"], **options)
    expected = [f"{name}:{line}: {text}" for line, text in comments(name, f"{KINDS}: .*").items()]
    assert set(app.said.splitlines()) ^ set(expected) == set()
    assert app.said.splitlines() == expected
    return app


@pytest.mark.parametrize("level", LEVELS)
def test_each_kind_that_is_left_alone_keeps_its_bits_and_is_listed(tmp_path, level):
    expected = plain(tmp_path, "gcc", PROGRAMS / "left_alone.c", "-lm")().stdout
    app = check_list(tmp_path, "mpicc", "left_alone.c", level, "-lm")
    assert differing(app().stdout, expected) == []


@pytest.mark.parametrize(
    ("compiler", "name", "level"),
    [*(("mpicc", "treated.c", level) for level in LEVELS), ("gfortran", "treated.f90", "-O2")],
)
def test_each_other_kind_is_listed(tmp_path, compiler, name, level):
    check_list(tmp_path, compiler, name, level, "-fopenmp", "-c", output="app.o")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    "statement",
    ["c = matmul(a, b)", "v = matmul(a, b(:, 1))", "v = sum(a, dim=1)", "v = sum(a, 2)"],
)
def test_a_fortran_intrinsic_is_listed_whether_it_is_inlined_or_not(tmp_path, statement, level):
    head = "subroutine f(a, b, c, v, n)\nreal(8) :: a(n, n), b(n, n), c(n, n), v(n)\n"
    (tmp_path / "f.f90").write_text(f"{head}{statement}\nend\n")
    said = rebuilt(tmp_path, "gfortran", level, "-c", "f.f90", options=["--list"]).said
    assert re.fullmatch(rf"(f\.f90:3: {KINDS}: .*\n)+", said), said
    assert ("Fortran's library" in said) == ("matmul" in statement) or level != "-O0"


@pytest.mark.parametrize(
    ("options", "listed"),
    [
        ("", [FOLLOWED, SCATTERED, SHORT]),
        ("--exclude total", [EXCLUDED, EXCLUDED, SHORT]),
        ("--exclude other.c --include nothing --include sums.c:1", [FOLLOWED, SCATTERED, SHORT]),
        ("--exclude *.c", [EXCLUDED] * 3),
        ("--include sten*", [FOLLOWED, SCATTERED, INCLUDED]),
        ("--include sums.c --exclude total", [EXCLUDED, EXCLUDED, INCLUDED]),
        ("--include sums.c:6", [EXACT, SCATTERED, SHORT]),
        ("--exclude sums.c:8 --include src/sums.c:13", [FOLLOWED, EXCLUDED, INCLUDED]),
    ],
)
def test_include_and_exclude(tmp_path, options, listed):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/sums.c").write_text(THREE_SUMS)
    app = rebuilt(tmp_path, "gcc", "-O2", "src/sums.c", options=["--list", *options.split()])
    entries = zip((6, 8, 13), listed, strict=True)
    assert app.said == "".join(f"src/sums.c:{line}: {text}\n" for line, text in entries)
    assert app().stdout.split() == [f"{text in (EXACT, SCATTERED, INCLUDED):d}" for text in listed]


@pytest.mark.parametrize("flag", ["-frounding-math", "-fnon-call-exceptions"])
def test_a_flag_that_forbids_other_arithmetic_leaves_every_sum_alone(tmp_path, flag):
    (tmp_path / "sums.c").write_text(THREE_SUMS)
    app = rebuilt(tmp_path, "gcc", "-O2", flag, "sums.c", options=["--list", "--include", "*"])
    assert (app.said.count(f": left alone: {flag}"), app().stdout) == (3, "0 0 0")


@pytest.mark.parametrize(("count", "kind"), [(100, "followed"), (101, "left alone")])
def test_generated_code_keeps_its_bits_and_only_its_scatter_add_changes(tmp_path, count, kind):
    loops = (f"s = 0; for (i = 0; i < n; i++) s += x[i] * {k}.1; show(s);" for k in range(count))
    lines = [
        "int printf(const char*, ...), at[3], n = 3; double x[] = {0x1p60, 1, -0x1p60}, f[2];",
        '__attribute__((noipa)) void show(double s) { printf("sum %a\\n", s); }',
        "int main(void) { double s; int i;",
        *loops,
        'for (i = 0; i < n; i++) f[at[i]] += x[i]; printf("scattered %g\\n", f[0]); }',
    ]
    (tmp_path / "many.c").write_text("\n".join(lines))
    app = rebuilt(tmp_path, "mpicc", "-O1", "many.c", options=["--list"])
    assert app.said.count(f": {kind}: ") == count
    assert differing(app().stdout, plain(tmp_path, "gcc", "many.c")().stdout) == ["scattered"]


def noted_lines(done):
    assert done.stderr.count("redscope:") == 1, done.stderr
    return sorted(map(int, re.findall(r"^.*?doubts\.c:(\d+)", done.stderr, re.MULTILINE)))


@pytest.mark.parametrize("level", LEVELS[:2])
def test_an_mpi_run_notes_the_lines_that_ran_and_may_differ(tmp_path, level):
    build = tmp_path, "mpicc", level, "-g", "-DWITH_MPI", PROGRAMS / "doubts.c"
    noted = comments("doubts.c", "noted(?: with MPI.*)?")
    app = rebuilt(*build)
    done = app(ranks=3)
    assert (noted_lines(done), done.stdout) == (list(noted), "360\n" * 3)
    assert app(env={"REDSCOPE_QUIET": "1"}).stderr == ""

    (tiles,) = comments("doubts.c", "noted.*tiles")
    done = rebuilt(*build, options=["--include", f"doubts.c:{tiles}"])(ranks=3)
    assert (noted_lines(done), done.stdout) == (sorted({*noted} - {tiles}), "594\n" * 3)


@pytest.mark.parametrize("level", LEVELS[:2])
def test_so_does_a_run_with_threads_alone(tmp_path, level):
    app = rebuilt(tmp_path, "gcc", level, "-fopenmp", PROGRAMS / "doubts.c")
    done = app(env=threads(3))
    noted = comments("doubts.c", "noted(?: with OpenMP)?")
    assert (noted_lines(done), done.stdout) == (list(noted), "198\n")
    assert app(env=threads(3) | {"REDSCOPE_QUIET": "1"}).stderr == ""


def test_a_serial_run_has_no_note(tmp_path):
    assert rebuilt(tmp_path, "gcc", "-O2", PROGRAMS / "doubts.c")().stderr == ""
