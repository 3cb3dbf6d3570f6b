"""Sums that two doubles cannot hold stay exact beside many others, or the run says otherwise."""

import pytest
from rebuilding import PROGRAMS, needs_plugin, rebuilt, threads

pytestmark = needs_plugin

PARTS = "locked atomic reduction rows rows terms terms branching either swinging".split()


def build(folder, level):
    return rebuilt(folder, "mpicc", level, "-fopenmp", PROGRAMS / "wide_totals.c", "-lm")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_each_outlasts_the_others_and_threads_that_lose_their_cores(tmp_path, level):
    done = build(tmp_path, level)(24000, ranks=1, env=threads(3))
    assert done.stdout.splitlines() == [f"{part} 0" for part in PARTS]
    assert done.stderr == ""


def test_a_run_with_too_many_says_so(tmp_path):
    assert "too many sums at once" in build(tmp_path, "-O2")(70000, ranks=1, env=threads(1)).stderr


def test_atomic_sums_of_any_range_stay_exact(tmp_path):
    app = rebuilt(tmp_path, "gcc", "-O2", "-fopenmp", PROGRAMS / "crowded_atomics.c", "-lm")
    for count in (1, 3, 7):
        assert set(app(env=threads(count)).stdout.split()) == {"0x1p-90"}, count
