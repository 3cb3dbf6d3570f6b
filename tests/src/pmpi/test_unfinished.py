"""Runs that never reach MPI_Finalize."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest

QUICK_KILL = {"OMPI_MCA_odls_base_sigkill_timeout": "0"}


@pytest.fixture
def observe(redscope, program):
    def run(name, *arguments, options="observe", env=None, ranks=3):
        words = [*options.split(), "--quiet", "--json", name, "--", program("sudden_end").path]
        status = None if len(arguments) > 1 else 0
        redscope(*words, *arguments, ranks=ranks, status=status, env=QUICK_KILL | (env or {}))

    return run


@pytest.fixture
def hang(redscope, program, tmp_path):
    """Waits until the document shows all calls, reading it all along, and kills rank 0."""

    def run(name, steps, options):
        launch = program("sudden_end").command(steps, "hang", 1, ranks=3)
        with redscope.start(*options.split(), "--json", name, "--", *launch) as job:
            first = int(job.stdout.readline().split()[1])
            try:
                for _ in range(3000):
                    document = json.loads((tmp_path / name).read_text())
                    if [site["calls"] for site in document["sites"]] == [steps]:
                        return document
                    time.sleep(0.02)
                pytest.fail(f"the document never showed {steps} calls")
            finally:
                os.kill(first, signal.SIGKILL)
                job.communicate()

    return run


def window(document):
    (trace,) = document["traces"]
    return trace["window"]


@pytest.mark.parametrize(
    "how, rank",
    [("kill", 0), ("segv", 2), ("term", 0), ("abort", 1), ("exit", 0), ("_exit", 1)],
)
def test_every_call_is_kept(redscope, observe, how, rank):
    observe("whole.json", 50)
    observe("cut.json", 37, how, rank)
    cut = redscope.json("report", "cut.json")
    assert cut["unfinished"] and [site["calls"] for site in cut["sites"]] == [37]
    assert cut.get("only_rank") == (rank if how in ("abort", "exit") else None)
    assert window(cut) == window(redscope.json("report", "whole.json"))[:37]
    found = redscope.json("diff", "cut.json", "whole.json", status=3)
    assert (found["cause"], found["matching_calls"]) == ("unfinished", 37)


def test_a_rank_alone_holds_its_launchers_socket(redscope):
    """MPICH's launcher leaves the other ranks running if that closes after the rank has ended."""
    ours, theirs = socket.socketpair()
    rank = "import os, sys; os.close(int(sys.argv[1])); sys.stdin.read()"
    command = redscope.command("observe", "--", sys.executable, "-c", rank, theirs.fileno())
    options = {"pass_fds": [theirs.fileno()], "stdin": subprocess.PIPE, "cwd": redscope.folder}
    with ours, subprocess.Popen(command, **options):
        theirs.close()
        ours.settimeout(60)
        assert ours.recv(1) == b""


def test_diff_finds_where_a_crashed_run_parts_and_never_calls_it_the_same(redscope, observe):
    observe("cut.json", 37, "kill", 0)
    observe("nudged.json", 50, env={"NUDGE": "36"})
    observe("shorter.json", 30)
    observe("as_long.json", 37)
    observe("other_ranks.json", 37, ranks=2)
    for other, status, cause, matching in [
        ("nudged.json", 1, "upstream", 36),
        ("shorter.json", 1, "other_calls", 30),
        ("as_long.json", 3, "unfinished", 37),
        ("cut.json", 3, "unfinished", 37),
        ("other_ranks.json", 1, "upstream", 0),
    ]:
        for pair in (["cut.json", other], [other, "cut.json"]):
            found = redscope.json("diff", *pair, status=status)
            assert (found["cause"], found["matching_calls"]) == (cause, matching)
    said = " ".join(redscope("diff", "cut.json", "as_long.json", status=3).stdout.split())
    assert "A is unfinished. 37 calls matched" in said
    observe("up.json", 37, options="observe --rounding up")
    files = "cut.json", "as_long.json", "up.json"
    assert redscope.json("diff", *files, status=3)["verdict"] == "inconclusive"


def test_a_late_window_is_kept_too(redscope, observe):
    late = "observe --trace-from 20"
    observe("cut.json", 37, "kill", 0, options=late)
    observe("nudged.json", 50, options=late, env={"NUDGE": "33"})
    found = redscope.json("diff", "cut.json", "nudged.json", status=1)
    assert (found["cause"], found["matching_calls"]) == ("upstream", 33)


def test_calls_without_rank_0_are_kept(redscope, observe):
    observe("cut.json", 37, "kill", 1, env={"WORKERS": "1"}, ranks=5)
    observe("nudged.json", 50, env={"WORKERS": "1", "NUDGE": "35"}, ranks=5)
    found = redscope.json("diff", "cut.json", "nudged.json", status=1)
    assert (found["rank"], found["matching_calls"]) == (1, 35)


@pytest.mark.parametrize("how, rank", [("kill", 0), ("abort", 2)])
@pytest.mark.parametrize("call", [2, 555, 599])
def test_a_bad_sum_before_a_crash_is_reported(redscope, program, how, rank, call):
    words = "observe", "--json", "cut.json", "--", program("sudden_end").path, 600, how, rank
    env = QUICK_KILL | {"MPI_FAULT_CALL": str(call)}
    for fault, word in [("wrong", "WRONG"), ("disagree", "DIFFER")]:
        run = redscope(*words, ranks=3, fault=fault, status=None, env=env)
        assert word in redscope("report", "cut.json").stdout
        assert (word in run.stderr) == (how == "abort")


def test_a_crashed_run_has_the_worst_sum_of_a_whole_one(redscope, observe):
    observe("whole.json", 2000)
    observe("cut.json", 2000, "kill", 1)
    (whole,), (cut,) = (
        redscope.json("report", name)["sites"] for name in ("whole.json", "cut.json")
    )
    for key in ("calls", "max_ulps", "worst", "most_movable"):
        assert cut[key] == whole[key]
    assert sum(cut["histogram"]) <= sum(whole["histogram"])


def test_a_hang_past_the_window_is_compared_by_its_digests(redscope, observe, hang, tmp_path):
    options = "observe --trace-calls 10"
    saved = hang("cut.json", 3001, options)
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/alone.json").write_text(json.dumps(saved))
    observe("whole.json", 5000, options=options)
    observe("nudged.json", 5000, options=options, env={"NUDGE": "2003"})
    # The longer run has blocks of 8 calls. The document alone lacks the last batch.
    for cut, least in [("cut.json", 3000), ("elsewhere/alone.json", 3000 - 256)]:
        assert least <= redscope.json("diff", cut, "whole.json", status=3)["matching_calls"] <= 3000
        found = redscope.json("diff", cut, "nudged.json", status=1)
        assert (found["cause"], found["matching_calls"]) == ("outside_window", 2000)


def test_fix_says_how_far_it_got(redscope, hang):
    assert hang("cut.json", 41, "fix")["progress"]["ranks"] == [0]
    said = " ".join(redscope("report", "cut.json").stdout.split())
    assert "is unfinished" in said and "41 of 41 covered calls became exact" in said


def test_parts_follow_their_document_and_go_with_it(redscope, observe, tmp_path):
    observe("out.json", 37, "kill", 0)
    (tmp_path / "out.json").rename(tmp_path / "cut.json")
    observe("out.json", 5)
    assert "sudden_end.c:" in redscope("report", "cut.json").stdout.split("last call")[1][:120]
    redscope("plot", "cut.json", "-o", "cut.csv")
    assert ",MPI_Allreduce,37," in (tmp_path / "cut.csv").read_text()
    assert redscope.json("sample", "cut.json", "--exhaustive")["input"]["count"] == 3
    observe("cut.json", 5, env={"WORKERS": "1"})
    assert sorted(os.listdir(tmp_path)) == ["cut.csv", "cut.json", "out.json"]


def test_a_log_that_is_cut_short_loses_only_its_last_call(redscope, observe, tmp_path):
    observe("cut.json", 7, "kill", 0)
    (log,) = tmp_path.glob(".redscope-parts-*/0.calls")
    whole = log.read_bytes()
    for contents, calls in [(whole[:-1], 6), (whole + bytes(4096), 7)]:
        log.write_bytes(contents)
        assert len(window(redscope.json("report", "cut.json"))) == calls
    log.write_bytes(whole[:8] + b"\xff" + whole[9:])
    assert "0.calls is damaged" in redscope("report", "cut.json", status=2).stderr


def test_pending_calls_that_are_torn_or_missing_give_no_finding(redscope, observe, tmp_path):
    observe("cut.json", 600, "kill", 0)
    (pending,) = tmp_path.glob(".redscope-parts-*/1-0.pending")
    whole = pending.read_bytes()
    rows = window(redscope.json("report", "cut.json"))
    assert len(rows) == 600
    torn = [whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1 :] for at in range(6, 400, 40)]
    for contents in [*torn, whole[:300], b""]:
        pending.write_bytes(contents)
        cut = redscope.json("report", "cut.json")
        assert 600 * 8 / 9 < len(window(cut)) <= 600
        assert window(cut) == rows[: len(window(cut))]
        assert cut["sites"][0]["ranks_agree"] and not cut["sites"][0]["beyond_rounding"]
    assert len(window(cut)) < 600


def test_the_programs_signals_stay_as_they_are(redscope, program):
    arguments = 1, "signals", 0
    plain = program("sudden_end")(*arguments, ranks=1)
    observed = redscope("observe", "--", program("sudden_end").path, *arguments, ranks=1)
    assert observed.stdout.splitlines()[0] == plain.stdout.splitlines()[0]
