"""What is left alone keeps its bits, and the build and the run say what that was."""

import re
import shutil

import pytest
from rebuilding import PROGRAMS, compiler, needs_plugin, wrapper

pytestmark = needs_plugin

TWO_SUMS = """#include <stdio.h>
double x[] = {0x1p60, 1, -0x1p60, 0, 0}, out[2];
__attribute__((noipa)) void total(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  out[0] = sum;
}
__attribute__((noipa)) void stencil(int n) {
  for (int i = 1; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < 5; j++) sum += x[i - 1 + j];
    out[i] = sum;
  }
}
int main(void) { total(3), stencil(2), printf("%g %g", out[0], out[1]); }
"""
EXACT, EXCLUDED = "exact: a loop's sum", "left alone: it is excluded"
STENCIL = "left alone: it is a stencil"

TWO_REDUCTIONS = """#include <mpi.h>
int main(int n, char** arguments) {
  double sum = 0, largest = 0.1 * n, total;
  MPI_Init(&n, &arguments);
  for (int i = 0; i < 100 * n; i++) sum += 0.1 * i;
  MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(&largest, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return MPI_Finalize();
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3"])
def test_each_kind_keeps_its_bits_and_is_listed(redscope, program, tmp_path, level):
    source = shutil.copy(PROGRAMS / "left_alone.c", tmp_path)
    program(shutil.which("gcc"))("-ffp-contract=off", source, "-lm", "-o", "plain")
    build = [*compiler("gcc"), level, "-fchecking", "left_alone.c", "-lm"]
    listed = redscope("compile", "--list", "--", *build).stderr.splitlines()

    lines = enumerate((PROGRAMS / "left_alone.c").read_text().splitlines(), start=1)
    comments = {number: re.search("// (left alone: .*)", line) for number, line in lines}
    assert listed == [f"left_alone.c:{at}: {found[1]}" for at, found in comments.items() if found]
    rebuilt, plain = (program(tmp_path / name)().stdout.splitlines() for name in ("a.out", "plain"))
    assert {
        ours.split()[0] for ours, its in zip(rebuilt, plain, strict=True) if ours != its
    } == set()


@pytest.mark.parametrize(
    ("options", "total", "stencil"),
    [
        ("", EXACT, STENCIL),
        ("--exclude total", EXCLUDED, STENCIL),
        ("--exclude other.c --include nothing", EXACT, STENCIL),
        ("--exclude *.c", EXCLUDED, EXCLUDED),
        ("--include sten*", EXACT, EXACT),
        ("--include sums.c --exclude total", EXCLUDED, EXACT),
    ],
)
def test_include_and_exclude(redscope, program, tmp_path, options, total, stencil):
    (tmp_path / "sums.c").write_text(TWO_SUMS)
    done = redscope("compile", "--list", *options.split(), "--", *compiler("gcc"), "-O2", "sums.c")
    assert done.stderr == f"sums.c:5: {total}\nsums.c:11: {stencil}\n"
    assert program(tmp_path / "a.out")().stdout == f"{total == EXACT:d} {stencil == EXACT:d}"


def test_the_run_lists_a_reduction_without_an_exact_sum(redscope, program, tmp_path):
    (tmp_path / "two.c").write_text(TWO_REDUCTIONS)
    redscope("compile", "--", wrapper("mpicc"), "-O2", "-g", "two.c")
    said = program(tmp_path / "a.out")(ranks=2).stderr
    assert re.findall(r"two\.c:(\d+)", said) == ["7"], said


@pytest.mark.parametrize(
    ("way", "limit", "warning"),
    [
        ("add", 1024, "many_totals.c:7 adds to over 1024 totals, and further ones are plain sums"),
        ("keep", 1 << 17, "over 131072 sums are in memory at once, and further ones are kept"),
    ],
)
def test_the_runtime_warns_once_at_a_limit(redscope, program, tmp_path, way, limit, warning):
    redscope("compile", "--", *compiler("gcc"), "-O2", PROGRAMS / "many_totals.c")
    below, above = (program(tmp_path / "a.out")(way, count) for count in (limit - 1, limit + 9))
    assert (below.stdout, below.stderr, above.stdout) == ("1\n", "", "1\n")
    assert warning in above.stderr and above.stderr.count("\n") == 1
