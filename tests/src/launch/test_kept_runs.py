"""--keep, and explain --from."""

import json
import shlex
import shutil

import pytest
from launch_case import state_of, words


@pytest.fixture
def keep(redscope, program, tmp_path):
    def run(body, *options, status, arguments="integral"):
        shutil.copy(program("corpus_sums_double").path, tmp_path / "app")
        line = shlex.join([*program("x").command(ranks="{}")[:-1], "./app", *arguments.split()])
        launch = ["--", "sh", "-c", f"n={{}}; {line}; {body}"]
        options = ["--over", "2,3", "--keep", "runs", "--json", "-", *options]
        found = json.loads(redscope("explain", *options, *launch, status=status).stdout)
        (tmp_path / "app").unlink()  # so nothing can be run
        return found

    return run


@pytest.mark.parametrize("arguments, status", [("integral", 0), ("integral bug=overlap", 1)])
def test_the_same_rules_give_the_same_result(redscope, keep, tmp_path, arguments, status):
    live = keep("echo 1.5 > out$n", status=status, arguments=arguments)
    (tmp_path / "runs").rename(tmp_path / "moved")
    before = state_of(tmp_path)
    again = redscope.json("explain", "--from", "moved", status=status)
    assert state_of(tmp_path) == before
    for found in (live, again):
        del found["run"]
        found.pop("remarks", None)
    assert again == live and "sums.c" in str(again["first"]["stack"])


def test_narrower_rules(redscope, keep, tmp_path):
    keep("echo ghosted $n.5e3 > out", status=3)
    assert (tmp_path / "runs/run-003/files/out").read_text() == "ghosted 3.5e3\n"
    assert "Allreduce" in redscope("report", "runs/run-002/reductions.json").stdout
    for rule in (["--ignore", "^ghosted"], ["--stdout"], ["--abs-tol", 2000]):
        found = redscope.json("explain", "--from", "runs", *rule)
        assert (found["verdict"], found["causes"]) == ("rounding", ["local-sums"])


def test_wider_rules(redscope, keep):
    keep("echo peak $n.500001 > out; echo 1.5 > steady", "--file", "steady", status=0)
    redscope("explain", "--from", "runs")
    assert "at out:1" in words(redscope("explain", "--from", "runs", "--file", "out", status=1))


def test_a_run_that_is_missing_is_no_all_clear(redscope, keep, tmp_path):
    keep("true", status=0)
    for run in (tmp_path / "runs").glob("run-*"):
        if "--rounding" in (run / "run.json").read_text():
            shutil.rmtree(run)
    assert "not kept" in words(redscope("explain", "--from", "runs", status=3))


def test_bad_usage(redscope, script, tmp_path):
    redscope("vary", "--runs", 2, "--controls", 1, "--keep", "runs", *script("echo 1.5 > out"))
    assert len(list(tmp_path.glob("runs/run-*/files/out"))) == 7
    assert "overwrites nothing" in redscope("vary", "--keep", "runs", "--", "true", status=2).stderr
    assert "runs of vary" in redscope("explain", "--from", "runs", status=2).stderr
    assert "holds no runs" in redscope("explain", "--from", ".", status=2).stderr
    assert "launch line" in redscope("explain", "--from", "runs", "--", "true", status=2).stderr


def test_kept_runs_hold_no_secrets(redscope, program, tmp_path):
    (tmp_path / "log").write_text("old hunter22\n")
    line = shlex.join(program("simulation").command(ranks=3))
    line += "; echo login $DB_PASSWORD $1 | tee -a log out /dev/stderr"
    launch = ["env", "DB_PASSWORD=hunter22", "sh", "-c", line, "sh", "--token={}"]
    redscope("explain", "--over", "tokAAAA,tokBBBB", "--keep", "runs", "--", *launch)
    redscope("explain", "--from", "runs", "--json", "runs/again.json")
    again = (tmp_path / "runs/again.json").read_text()
    assert "login *** --token=***" in again and "old ***" not in again
    for file in (tmp_path / "runs").rglob("*"):
        text = file.read_text() if file.is_file() else ""
        assert "hunter22" not in text and "tokAAAA" not in text, file
