"""explain --plan, and the runs that a batch queue makes for it."""

import json
import random
import shlex
import shutil

import pytest
from launch_case import state_of, words


def submit(redscope, *first, status):
    """Makes the runs that explain asks for, in any order. Returns its result, and the rounds."""
    found = json.loads(redscope("explain", "--json", "-", *first, status=3).stdout)
    rounds = 0
    while "needed" in found:
        assert (found["verdict"], found["judged_calls"]) == ("inconclusive", 0)
        random.Random(rounds).shuffle(found["needed"])
        for command in found["needed"]:
            redscope(*command[1:])
        done = redscope("explain", "--from", "runs", "--json", "-", status=None)
        found, rounds = json.loads(done.stdout), rounds + 1
    assert done.returncode == status
    return found, rounds


@pytest.mark.parametrize("arguments, status", [("integral", 0), ("integral bug=overlap", 1)])
def test_the_verdict_is_that_of_explain_itself(redscope, program, arguments, status):
    line = shlex.join([*program("corpus_sums_double").command(ranks="{}"), *arguments.split()])
    timed = f"a=$EPOCHREALTIME; {line} > out; echo took $((${{EPOCHREALTIME/./}} - ${{a/./}})).5"
    launch = "--over", "2,3", "--", "bash", "-c", timed
    live = redscope.json("explain", *launch[:2], "--json", "-", *launch[2:], status=status)
    queued, rounds = submit(redscope, "--plan", "runs", *launch, status=status)
    assert rounds == 2 and "1 value that the clock alone changes" in queued["set_aside"]
    for key in (
        "verdict",
        "causes",
        "first",
        "grounds",
        "judged_calls",
        "judged_numbers",
        "digits",
    ):
        assert queued.get(key) == live.get(key), key


def test_a_job_that_was_killed_is_asked_for_again(redscope, tmp_path):
    launch = "--over", "1,2", "--timeout", 50, "--", "sh", "-c", "echo 1.234567 | tee out # {}"
    submit(redscope, "--plan", "runs", *launch, status=0)
    assert not (tmp_path / "out").exists()
    before = state_of(tmp_path)
    redscope("explain", "--from", "runs")
    assert "has been made" in redscope("run", "runs/run-002", "--", "true", status=2).stderr
    assert state_of(tmp_path) == before
    (tmp_path / "runs/run-002/run.json").unlink()
    report = redscope("explain", "--from", "runs", status=3).stdout
    assert report.splitlines()[-1].startswith("  redscope run runs/run-002 --timeout 50 -- sh -c")
    assert submit(redscope, "--from", "runs", status=0)[1] == 1


def test_a_setting_that_crashes_is_judged(redscope):
    launch = "--over", "1,2", "--", "sh", "-c", "echo 1.5; [ {} = 1 ] || kill -SEGV $$"
    assert submit(redscope, "--plan", "runs", *launch, status=1)[0]["verdict"] == "not-rounding"


def test_secrets_stay_out_of_the_plan(redscope, tmp_path):
    done = redscope("explain", "--plan", "runs", "--", "echo", "--token=hunter22", status=3)
    assert "secrets back" in words(done) and "hunter22" not in done.stdout
    assert not any("hunter22" in file.read_text() for file in (tmp_path / "runs").iterdir())


def test_bad_usage(redscope, tmp_path):
    (tmp_path / "data/mine").mkdir(parents=True)
    (tmp_path / "data/mine.json").write_text("{}")
    redscope("run", "data/mine", "--", "true", status=2)
    assert "is no run" in redscope("run", "data", "--", "true", status=2).stderr
    assert (
        "overwrites nothing" in redscope("explain", "--plan", "data", "--", "true", status=2).stderr
    )
    assert (tmp_path / "data/mine").is_dir()
    redscope("explain", "--keep", "runs", "--", "echo", "1.5")
    shutil.rmtree(tmp_path / "runs/run-001")
    assert "kept runs lack" in words(redscope("explain", "--from", "runs", status=3))
