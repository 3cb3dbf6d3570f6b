"""Programs on which an all-clear from vary, blame or fix would be wrong, and their files."""

import json
import signal

import pytest
from conftest import is_running, wait_until

VARY = ["vary", "--runs", 4, "--controls", 1]


def words(run):
    return " ".join(run.stdout.split())


def head(run):
    """The title and the verdict."""
    return " ".join(run.stdout.split("\n\n")[0].split())


@pytest.mark.parametrize(
    "body, said",
    [
        ("echo 1.5; [ $d = 0 ] && echo CONVERGED || echo DIVERGED", "which lines are printed"),
        ("echo 1.5; [ $d = 0 ] && printf 'a\\nb\\n' || printf 'b\\na\\n'", "change places"),
        ("echo x $d.5000000$(date +%N)", "Order moves 1 number"),
        ("echo drift 0.5$(date +%N)", "Even under one order"),
    ],
)
def test_min_digits_excuses_none_of_these(redscope, script, body, said):
    assert said in head(redscope(*VARY, "--min-digits", 8, *script(body), status=1))


def test_timings_dates_and_signed_zeros_are_no_finding(redscope, script):
    timing = "bash -c 'a=$EPOCHREALTIME; echo took $((${EPOCHREALTIME/./} - ${a/./}))e-6 s'"
    body = f"date; {timing}; [ $d = 0 ] && echo x 0.0 || echo x -0.0"
    assert "1 number that the clock alone" in words(redscope(*VARY, *script(body)))
    assert "only timings" in head(redscope(*VARY, *script(timing), status=3))


def test_leaving_out_a_progress_meter_keeps_the_answer_printed_over_it(redscope, script):
    launch = script("echo mass 1.5; printf 'progress 99\\renergy %s\\n' $d")
    assert "Order moves 1 number" in head(
        redscope(*VARY, "--ignore", "progress", *launch, status=1)
    )


def test_standard_error_is_compared_or_named(redscope, script):
    launch = script("echo 1.5; echo $d >&2; printf '[node7:%05d] a note of MPI\\n' $$ >&2")
    assert "not compared standard error" in words(redscope(*VARY, "--stdout", *launch))
    for options in ([], ["--stdout", "--stderr"]):
        said = head(redscope(*VARY, *options, *launch, status=1))
        assert "standard error:1" in said and "under one order" not in said


def test_the_noise_floor_has_an_absolute_view(redscope, script):
    launch = script("echo residual $((1 + 2 * d))e-17 energy 1,5000$d | tr ' ' '\\n'")
    assert "spread 2.0e-17" in head(redscope(*VARY, "--min-digits", 5, *launch, status=1))
    redscope(*VARY, "--min-digits", 5, "--abs-tol", 1e-15, "--decimal", "comma", *launch)


@pytest.mark.parametrize("before", [None, "x 7\n", "x"])
def test_a_log_that_is_appended_to(redscope, script, native_drift, tmp_path, before):
    if before:
        (tmp_path / "log").write_text(before)
    run = redscope(*VARY, "--file", "log", "--json", "-", *script("echo x $d >> log"), status=1)
    found = json.loads(run.stdout)
    assert (found["output"], found["digits"]) == ([f"x {native_drift}"], 0)
    assert [file.read_text() for file in tmp_path.iterdir()] == ([before] if before else [])


def test_half_a_file_from_an_earlier_run_is_no_log(redscope, script, tmp_path):
    (tmp_path / "out").write_text("x 1\n")
    found = json.loads(
        redscope(
            *VARY, "--file", "out", "--json", "-", *script("printf 'x 1\\ny 2\\n' > out")
        ).stdout
    )
    assert found["output"] == ["x 1", "y 2"] and (tmp_path / "out").read_text() == "x 1\n"


@pytest.mark.parametrize("jobs", [1, 2])
def test_globs_folders_and_what_is_left_out(redscope, script, native_drift, tmp_path, jobs):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/input").write_text("3\n")
    body = (
        'pwd -P > a.txt; echo $d > unwatched; printf "\\\\0$d" > out/raw; echo $d > out/n; '
        f"[ $d = {native_drift} ] || echo 1 > out/stray"
    )
    files = ["--file", "*.txt", "--file", "out", "--ignore", "stray$", "--jobs", jobs]
    text = words(redscope(*VARY, *files, *script(body), status=1))
    assert "at out/n:1" in text and "out/raw is different in its bytes" in text
    assert "not compared unwatched" in text.replace("out/stray, ", "")
    assert "different lines" not in text and "which lines" not in text
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["input", "out"]
    assert not list(tmp_path.parent.glob(".redscope*"))


@pytest.mark.parametrize("options", [[], ["--file", "*.dat"]])
def test_a_file_that_only_perturbed_runs_write_is_named(redscope, script, native_drift, options):
    body = f"echo 1 > a.dat; [ $d = {native_drift} ] || touch b.dat"
    assert "b.dat is there in only some runs" in head(
        redscope(*VARY, *options, *script(body), status=1)
    )


def test_the_excerpt_has_the_worst_lines(redscope, script):
    body = "echo first $d; for i in $(seq 30); do echo later 1.0000$d; done"
    assert "│ first" in redscope(*VARY, *script(body), status=1).stdout


@pytest.mark.parametrize("command", [VARY, ["blame", "--runs", 2]])
def test_an_uncovered_sum_is_inconclusive(redscope, program, command):
    launch = program("simulation").command("one_sided", ranks=3)
    assert "one-sided" in head(redscope(*command, "--match", "atoms", "--", *launch, status=3))


def test_blame_on_a_test_that_always_fails_or_on_noise(redscope, script):
    run = redscope("blame", "--runs", 2, "--test", "false", *script("true"), status=3)
    assert "a failed test" in head(run)
    run = redscope("blame", "--runs", 2, *script("echo 1.5 drift 0.5$(date +%N)"), status=3)
    assert "line 1, number 2" in head(run)


def test_blame_compares_with_the_librarys_own_order(redscope, script, native_drift, tmp_path):
    (tmp_path / "saved").write_text(f"{native_drift}\n")
    run = redscope("blame", "--test", "cmp - saved", "--json", "-", *script("echo $d"), status=1)
    (culprit,) = json.loads(run.stdout)["culprits"]
    assert "drift" in str(culprit["stack"])


def test_fix_says_first_that_it_missed_its_site(redscope, program):
    launch = ["--sites", "0123456789ab", "--", program("simulation").path]
    assert "never reached" in redscope("fix", *launch, ranks=3).stderr.splitlines()[1]
    assert "never reached" in redscope("fix", "--quiet", *launch, ranks=3).stderr


def test_quiet_still_draws_and_prints_json(redscope, program, tmp_path):
    options = ["--quiet", "--plot", "r.csv", "--json", "-", "--", program("every_call").path, 3]
    run = redscope("observe", *options, ranks=3)
    assert '"kind": "observe"' in run.stdout and run.stderr == ""
    assert "MPI_Allreduce" in (tmp_path / "r.csv").read_text()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_job(redscope, program, tmp_path, number):
    ranks = program("/bin/sh").command("-c", "echo $$ >> pids; exec sleep 600", ranks=2)
    (pids := tmp_path / "pids").touch()
    process = redscope.start(
        "vary", "--write-through", "pids", "--", "sh", "-c", '"$@"; true', "sh", *ranks
    )
    wait_until(lambda: len(pids.read_text().split()) == 2)
    process.send_signal(number)
    assert process.wait() == 3
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    assert not list(tmp_path.glob(".redscope*"))


def test_blame_goes_on_after_an_interrupt(redscope, script, tmp_path):
    (count := tmp_path / "count").touch()
    arguments = [
        "blame",
        "--file",
        "out",
        "--write-through",
        "count",
        "--json",
        "-",
        *script("echo $d > out; echo >> count"),
    ]
    process = redscope.start(*arguments)
    wait_until(lambda: len(count.read_text()) >= 8)
    process.send_signal(signal.SIGINT)
    assert json.loads(process.communicate()[0])["outcome"] == "interrupted"
    assert [path.name for path in tmp_path.iterdir()] == ["count"]
    count.write_text("")
    found = json.loads(redscope(*arguments, status=1).stdout)
    # The first two runs are always made anew, and the eighth may have been cut off.
    assert found["resumed"] >= 5 and found["launches"] == found["resumed"] + len(count.read_text())
    assert len(found["culprits"]) == 1 and not list(tmp_path.parent.glob(".redscope*"))
