"""`explain` names the statement at which two traced runs part, and blames no honest program."""

import json
import re
from pathlib import Path

import pytest
from conftest import MPIEXEC, Program
from rebuilding import PROGRAMS, needs_plugin, plain, rebuilt, threads

pytestmark = needs_plugin

HERE = PROGRAMS / "traced"
TRACE = ["--trace"]


def line_of(source, mark):
    """The line whose comment has these words."""
    lines = enumerate((HERE / source).read_text().splitlines(), start=1)
    (number,) = (number for number, line in lines if re.search(rf"  ?(//|!) .*\b{mark}\b", line))
    return number


def traced(folder, *words, output="app"):
    return rebuilt(folder, *words, "-g", "-lm", options=TRACE, output=output).path


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    return traced(tmp_path_factory.mktemp("ring"), "mpicc", "-O2", HERE / "ring.c")


@pytest.fixture(scope="module")
def columns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("columns")
    return traced(folder, "gfortran", "-O2", "-fopenmp", HERE / "columns.f90")


def explain(redscope, *words, status, env=None):
    done = redscope("explain", "--json", "result.json", *words, status=status, env=env)
    return json.loads((redscope.folder / "result.json").read_text()), " ".join(done.stdout.split())


def over_ranks(redscope, app, *words, over="1,3", options=(), status=1):
    launch = MPIEXEC, "-n", "{}", app, *words
    return explain(redscope, "--over", over, *options, "--", *launch, status=status)


def first_origin(result, source, mark):
    origin = result["origins"][0]
    assert (Path(origin["file"]).name, origin["line"]) == (source, line_of(source, mark))
    return origin


@pytest.mark.parametrize(
    ("fault", "symptom"),
    [
        ("short", "never-set"),
        ("float", "narrowed"),
        ("unreduced", "one-per-rank"),
        ("local", None),
    ],
)
def test_the_first_statement_to_use_a_wrong_value_is_named(redscope, ring, fault, symptom):
    result, _ = over_ranks(redscope, ring, fault, "ghosts")
    origin = first_origin(result, "ring.c", fault)
    assert symptom is None or symptom in origin["symptoms"]


def test_a_setting_that_records_far_more_slowly_is_waited_for(redscope, ring):
    pause = "case {}$REDSCOPE_TRACE_FOLDER in 3*/trace-2) sleep 20;; esac"
    launch = "sh", "-c", f"{pause}; exec {MPIEXEC} -n {{}} {ring} short ghosts"
    result, _ = explain(redscope, "--over", "1,3", "--", *launch, status=1)
    first_origin(result, "ring.c", "short")


def test_a_stale_halo_is_told_with_its_history(redscope, ring, tmp_path):
    options = "--keep", "runs", "--plot", "page.html"
    result, report = over_ranks(redscope, ring, "stale", over="3,1", options=options)
    origin = first_origin(result, "ring.c", "stale")
    # The halos of step 19 are first wrong in step 20, on each of 40 cells' ends.
    assert origin["visit"] in (20 * 40 + 1, 21 * 40)
    assert (origin["run"], origin["reductions_before"]) == ("with 3", 21)
    assert origin["stack"][0]["function"] == "main"
    assert "stale-halo" in origin["symptoms"]
    operand = origin["operand"]
    assert operand["name"] == ("u[i - 1]" if origin["visit"] % 40 == 1 else "u[i + 1]")
    assert 0 < abs(operand["value"] - operand["other"]) < 0.1
    assert operand["history"][0]["kind"] == "received"
    assert operand["history"][-1]["rank"] != origin["rank"]
    assert f"The runs part at ring.c:{origin['line']} in main" in report
    assert "next[i] = u[i] + load[i]" in (tmp_path / "page.html").read_text()
    assert explain(redscope, "--from", "runs", status=1)[0]["origins"] == result["origins"]


def test_a_read_before_the_wait_names_the_receive(redscope, ring):
    result, _ = over_ranks(redscope, ring, "unawaited")
    origin = first_origin(result, "ring.c", "unawaited")
    assert origin["symptoms"] == ["not-awaited"]
    assert origin["operand"]["history"][0]["line"] == line_of("ring.c", "the receive")


def test_work_that_one_run_left_out_is_named_in_the_other(redscope, ring):
    result, _ = over_ranks(redscope, ring, "dropped")
    origin = first_origin(result, "ring.c", "dropped")
    assert (origin["run"], origin["visits"], origin["other_visits"]) == ("with 1", 1000, 999)
    assert origin["symptoms"] == ["more-visits"]


def test_a_sum_that_lacks_a_term_is_named(redscope, ring):
    result, _ = over_ranks(redscope, ring, "assembly", "lost")
    origin = result["origins"][0]
    assert (origin["function"], origin["rank"]) == ("assemble", 1)
    assert "unfinished-sum" in origin["symptoms"]


def test_a_late_fault_is_found_through_rounding_in_a_run_too_long_to_hold(redscope, ring):
    options = "--trace-memory", 8
    result, _ = over_ranks(redscope, ring, "long", "assembly", "stale", options=options)
    origin = result["origins"][0]
    assert origin["line"] in (line_of("ring.c", "stale"), line_of("ring.c", "a sum") + 1)
    assert origin["reductions_before"] == 1101
    assert origin["visits"] == origin["other_visits"] == 1500 * 120
    assert result["trace"]["compared"] < result["trace"]["statements"] / 20


def test_a_fault_below_the_yardstick_is_not_rounding(redscope, ring, tmp_path):
    untraced = plain(tmp_path, "mpicc", "-O2", HERE / "ring.c", "-lm").path
    assert over_ranks(redscope, untraced, "faint", status=0)[0]["verdict"] == "rounding"
    result, _ = over_ranks(redscope, ring, "faint")
    first_origin(result, "ring.c", "faint")
    assert result["grounds"][0]["reason"] == "traced-origin"


@pytest.mark.parametrize("megabytes", [1024, 8], ids=["whole", "in stretches"])
def test_ghost_cells_and_other_formulas_are_no_culprits(redscope, ring, megabytes):
    words = "ghosts", "offset", "assembly"
    options = "--trace-memory", megabytes
    result, _ = over_ranks(redscope, ring, *words, over="1,5", options=options, status=0)
    assert (result["verdict"], result["origins"]) == ("rounding", [])


@pytest.mark.parametrize("kind", ["solver", "library", "branch"])
def test_nor_is_a_test_that_rounding_decides(redscope, tmp_path, kind):
    plain(tmp_path, "mpicc", "-O2", "-DLIBRARY", "-c", HERE / "close_calls.c", output="dot.o")
    app = traced(tmp_path, "mpicc", "-O2", HERE / "close_calls.c", "dot.o")
    result, _ = over_ranks(redscope, app, kind, status=None)
    assert result["verdict"] in ("rounding", "inconclusive")
    assert (result["origins"], result["trace"]["compared"] > 0) == ([], True)


def test_the_sums_that_it_names_finish_a_rebuild(redscope, ring, tmp_path):
    result, _ = over_ranks(redscope, ring, "assembly", over="1,3,5", status=0)
    named = {sum["line"] for sum in result["trace"]["sums"]}
    assert {line_of("ring.c", "the energy"), line_of("ring.c", "a sum")} <= named
    options = result["cure"][2 : result["cure"].index("--")]
    app = rebuilt(tmp_path, "mpicc", "-O2", HERE / "ring.c", "-lm", options=options)
    assert len({app("assembly", ranks=ranks).stdout.split()[1] for ranks in (1, 3, 5)}) == 1


@pytest.mark.parametrize(("fault", "symptom"), [("tile", None), ("shared", "other-thread")])
def test_threads_in_fortran_with_floats(redscope, columns, fault, symptom):
    launch = "env", "OMP_NUM_THREADS={}", columns, fault
    result, _ = explain(redscope, "--over", "1,3", "--", *launch, status=1, env=threads(1))
    origin = first_origin(result, "columns.f90", fault)
    assert origin["function"] == "advance"
    assert origin["operand"]["name"] == ("work(j-1)" if fault == "tile" else "work(j)")
    assert symptom is None or symptom in origin["symptoms"]


def test_a_fault_that_prints_another_value_in_each_run(redscope, columns):
    launch = "env", "OMP_NUM_THREADS={}", columns, "fickle"
    result, _ = explain(redscope, "--over", "1,3", "--", *launch, status=1, env=threads(1))
    first_origin(result, "columns.f90", "fickle")


def test_a_restart_that_lacks_some_state(redscope, columns, tmp_path):
    Program(columns, tmp_path)("save", env=threads(1))
    words = "--over", "whole,resume", "--", columns, "{}"
    result, _ = explain(redscope, *words, status=1, env=threads(1))
    origin = first_origin(result, "columns.f90", "resume")
    assert origin["run"] == "with resume" and origin["visit"] <= 96 * 5  # the first step
    assert (origin["operand"]["name"], origin["operand"]["value"]) == ("tendency(j,level)", 0)


def test_two_builds_in_cpp(redscope, tmp_path):
    builds = {"a": ["-O0"], "b": ["-O3", "-march=native"], "c": ["-O3", "-march=native", "-DSLIP"]}
    for name, flags in builds.items():
        traced(tmp_path, "g++", "-fopenmp", *flags, HERE / "bodies.cpp", output=name)
    assert (
        explain(redscope, "--over", "a,b", "--", "./{}", status=0, env=threads(1))[0]["origins"]
        == []
    )
    result, _ = explain(redscope, "--over", "a,c", "--", "./{}", status=1, env=threads(1))
    operand = first_origin(result, "bodies.cpp", "slip")["operand"]
    assert (operand["name"], operand["value"], operand["other"]) == ("damping", 0.0100001, 0.01)


def test_runs_that_share_nothing_get_no_culprit(redscope, ring, columns, tmp_path):
    (tmp_path / "a").symlink_to(ring)
    (tmp_path / "b").symlink_to(columns)
    script = "./{} | sed -E 's/^[a-z ]*([^ ]*).*/value \\1/'"
    words = "--over", "a,b", "--", "sh", "-c", script
    result, report = explain(redscope, *words, status=1, env=threads(1))
    assert (result["origins"], result["trace"]["outcome"]) == ([], "too-little")
    assert "share too few" in report


def test_a_difference_that_recording_ends_is_told(redscope, ring):
    fault = '$([ -n "$REDSCOPE_TRACE_FOLDER" ] || echo stale)'
    words = "--over", "1,3", "--", "sh", "-c", f"{MPIEXEC} -n {{}} {ring} {fault}"
    result, _ = explain(redscope, *words, status=1)
    assert (result["origins"], result["trace"]["outcome"]) == ([], "vanished")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("name", "source", "flags"),
    [
        ("gcc", "unusual.c", "-fno-tree-loop-vectorize"),
        ("g++", "unusual.cpp", "-std=c++20"),
        ("gcc", "no_harm/interruptions.c", ""),
        ("g++", "no_harm/library_code.cpp", "-std=c++20"),
        ("gfortran", "no_harm/trapping.f90", "-ffpe-trap=invalid,zero,overflow,underflow,denormal"),
    ],
    ids=["c", "cpp", "interruptions", "library_code", "trapping"],
)
def test_it_prints_what_the_plain_build_does(tmp_path, name, source, flags, level):
    """Also while it records."""
    words = name, level, "-fopenmp", *flags.split(), PROGRAMS / source

    def steady_lines(app, **variables):
        lines = app(env=threads(1) | variables).stdout.splitlines()
        return [line for line in lines if "with_pthreads" not in line]  # in any order of threads

    expected = steady_lines(plain(tmp_path, *words, "-lm"))
    app = Program(traced(tmp_path, *words), tmp_path)
    assert steady_lines(app) == expected
    folder = tmp_path / "trace"
    folder.mkdir()
    plan = [1 << 24, 1, 0, 0, 0, 0, 0, 10**6]  # as trace_format.hpp has it
    (folder / "plan").write_bytes(b"".join(word.to_bytes(8, "little") for word in plan))
    assert steady_lines(app, REDSCOPE_TRACE_FOLDER=str(folder)) == expected
    assert any(file.stat().st_size > 100 for file in folder.glob("*/*.events"))
