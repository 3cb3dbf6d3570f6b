"""Each of explain's ways to a verdict, on a program with its bug and without."""

import json
import shutil
import subprocess

import pytest

STATUSES = {"same": 0, "rounding": 0, "not-rounding": 1, "inconclusive": 3}

# No MPI. The threads' partial sums round otherwise, and with the bug one term is lost.
SERIAL = r"""
#include <math.h>
#include <omp.h>
#include <stdio.h>
int main(int argc, char** argv) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = argc > 1 && omp_get_max_threads() > 1; i < 90; ++i) sum += sqrt(i + 2) * 1.1 - 7.3;
  printf("sum %.17g\n", sum);
}
"""


@pytest.fixture
def explain(redscope, tmp_path):
    def run(*arguments):
        done = redscope("explain", "--json", "r.json", *arguments, status=None)
        found = json.loads((tmp_path / "r.json").read_text())
        assert done.returncode == STATUSES[found["verdict"]]
        found["report"] = " ".join(done.stdout.split())
        found["why"] = [ground["reason"] for ground in found.get("grounds", [])]
        return found

    return run


@pytest.fixture
def trap(explain, program):
    def run(*words, options=()):
        line = program("corpus_traps").command(*words, ranks="{}")
        return explain("--over", "2,3", *options, "--", *line)

    return run


@pytest.mark.parametrize(
    "name, verdict, why",
    [
        ("units", "not-rounding", "beyond-rounding"),
        ("set-up", "inconclusive", "unsettled"),
        ("packed", "not-rounding", "beyond-rounding"),
        ("extra-step", "not-rounding", "beyond-rounding"),
        ("hashed", "not-rounding", "beyond-rounding"),
        ("narrow", "not-rounding", "beyond-rounding"),
        ("extreme", "not-rounding", "beyond-rounding"),
        ("counts", "not-rounding", "beyond-rounding"),
        ("seed", "not-rounding", "clock-seed"),
        ("hang", "not-rounding", "hangs"),
        ("crash", "not-rounding", "crashes"),
        ("unpaired", "inconclusive", "unpaired-calls"),
    ],
)
def test_the_verdict_follows_the_bug(trap, name, verdict, why):
    honest = trap(name)
    assert honest["verdict"] in ("same", "rounding"), honest["report"]
    buggy = trap(name, "bug", options=["--timeout", 8] if name == "hang" else [])
    assert buggy["verdict"] == verdict and why in buggy["why"], buggy["report"]


@pytest.mark.parametrize(
    "status, notice, why",
    [
        (11, "Segmentation fault (signal 11)", "crashes"),
        (1, "Hangup (signal 1)", "run-failed"),
        (9, "Killed (signal 9)", "run-failed"),
        (11, "", "run-failed"),
    ],
)
def test_a_crash_is_told_by_the_notice_of_mpichs_launcher(explain, status, notice, why):
    said = f"YOUR APPLICATION TERMINATED WITH THE EXIT STRING: {notice}" if notice else ""
    script = f"echo 1.5; [ {{}} = 1 ] || {{ echo '{said}'; exit {status}; }}"
    assert why in explain("--over", "1,2", "--", "sh", "-c", script)["why"]


def test_what_evidence_cannot_settle_is_listed_and_can_be_set_aside(trap, explain):
    found = trap("set-up", "bug", options=["--keep", "runs"])
    assert (
        found["verdict_on_results"] == "rounding" and "ROUNDING in the computed" in found["report"]
    )
    assert ["ghosts" in place["place"] for place in found["unsettled"]] == [True]
    assert "rows" in str(found["unused"]) and "Splitting" in str(found["unused"])
    assert explain("--from", "runs", *found["suggested"])["verdict"] == "rounding"


def test_a_seed_from_the_clock_is_a_cause_and_has_no_cure_by_redscope(trap):
    found = trap("seed", "bug")
    assert found["causes"] == ["clock"] and "cure" not in found
    assert "runs agree with the first" in found["report"]


def test_a_clock_that_would_change_the_work_is_not_controlled(trap):
    found = trap("timed")
    assert "had the real one" in found["report"] and found["verdict"] != "not-rounding"


def test_a_baseline_judges_a_result_with_the_unit_of_a_timing(redscope, program):
    line = program("corpus_traps").command("units", ranks=3)
    redscope("vary", "--runs", 3, "--json", "base.json", "--", *line, status=None)
    assert "1 timing" in redscope("check", "base.json", "--", *line).stdout
    assert "line 3" in redscope("check", "base.json", "--", *line, "bug", status=1).stdout


@pytest.fixture
def build(tmp_path):
    def run(name, *flags):
        (tmp_path / "serial.c").write_text(SERIAL)
        words = ["gcc", "-fopenmp", *flags, "serial.c", "-o", name, "-lm"]
        if not shutil.which("gcc") or subprocess.run(words, cwd=tmp_path).returncode != 0:
            pytest.skip("it needs GCC with OpenMP, and these flags")

    return run


def test_threads_without_mpi(explain, build):
    build("app")
    line = ["--over", "1,3", "--", "env", "OMP_NUM_THREADS={}", "./app"]
    assert explain(*line)["causes"] == ["threads"]
    assert explain(*line, "bug")["verdict"] == "not-rounding"


def test_two_builds_name_fma_and_get_no_cure_that_does_not_fit(explain, build):
    with open("/proc/cpuinfo") as processor:
        if "fma" not in processor.read().split():
            pytest.skip("this processor has no FMA")
    for contraction in ("off", "fast"):
        build(f"app-{contraction}", "-O2", "-mfma", f"-ffp-contract={contraction}")
    found = explain("--over", "off,fast", "--", "env", "OMP_NUM_THREADS=1", "./app-{}")
    assert found["causes"] == ["build"] and "cure" not in found
    assert "The build with fast has fused" in found["report"]


def test_rows_are_judged_by_their_place(explain):
    def rows(second):
        script = (
            f"[ {{}} = a ] && printf '%s\\n' 1.234567 2.345678 3.456789 || printf '%s\\n' {second}"
        )
        return explain("--over", "a,b", "--", "sh", "-c", script)

    assert rows("1.234567 2.345678 3.456789")["verdict"] == "same"
    assert rows("2.345678 1.234567 3.456789")["why"] == ["unsettled"]
    assert rows("1.234567 2.945678 3.456789")["first"]["line"] == 2
