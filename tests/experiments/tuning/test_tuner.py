"""The search for knobs."""

import pytest

# Knob a=1 is quick and right, a=2 is wrong, and the others crash, hang or print nothing.
FICKLE = """case $REDSCOPE_KNOBS in
  '') echo quality 10; echo seconds 8 ;;
  a=1) echo quality 10.1; echo seconds 4 ;;
  b=1) echo Quality: 10; echo seconds 6 ;;
  a=1,b=1) echo quality $1; echo seconds 2 ;;
  a=2) echo quality 20; echo seconds 1 ;;
  a=3) kill -SEGV $$ ;;
  a=4) sleep 60 ;;
esac"""


@pytest.fixture
def approx(tool):
    return tool("redscope-approx")


@pytest.mark.parametrize("held_out, status", [("10.3", 0), ("12", 1)])
def test_the_tuner_drops_failures_and_combines_the_rest(approx, tmp_path, held_out, status):
    options = "--knob a=1,2,3,4,5 --knob b=1 --input 10.2 --timeout 3 --json t.json --held-out"
    command = "--", "sh", "-c", FICKLE, "sh", "{}"
    report = approx("tune", *options.split(), held_out, *command, status=status).stdout
    assert "a=1,b=1" in report and "4.0x" in report
    for fate in ("signal 11", "no end within", "no finite quality", "1 over budget"):
        assert fate in " ".join(report.split())


def test_the_tuner_steers_the_example(approx, program):
    options = "--knob", "samples=0.9,0.999999", "--input", 3, "--held-out", 5, "--json", "t.json"
    approx("tune", *options, "--plot", "t.csv", "--", program("perforated_loop").path, "{}")
    rows = dict(line.split(",")[:2] for line in (approx.folder / "t.csv").read_text().split())
    assert float(rows["samples=0.9"]) < 1e-4 < float(rows["samples=0.999999"])


def test_a_kernel_is_tuned_on_some_seeds_and_reported_on_others(approx):
    document = approx.json("tune", "kmeans", "--generate", 2000, "--budget", 0.5, ranks=2)
    assert not set(document["tuning_inputs"]) & set(document["held_out_inputs"])
    assert document["held_out"]["error"] <= 0.5
    assert not any("failure" in candidate for candidate in document["candidates"])


def tune_script(approx, script, *options, status=0):
    words = *options, "--input", 1, "--held-out", 2, "--json", "t.json", "--", "sh", "-c", script
    done = approx("tune", *words, "sh", "{}", status=status)
    return " ".join((done.stdout + done.stderr).split())


def test_noise_is_not_called_a_gain(approx):
    """The knob's runs are lucky on the tuning input, and then as often slow as fast."""
    script = """n=$(cat n 2>/dev/null || echo 0); echo quality 1.00${REDSCOPE_KNOBS#a=}
      case $1$REDSCOPE_KNOBS in
        1a=1) echo seconds 5 ;;
        2a=1) echo seconds $((6 + n % 2 * 9)); echo $((n + 1)) > n ;;
        *) echo seconds 10 ;;
      esac"""
    report = tune_script(approx, script, "--knob", "a=1", "--write-through", "n")
    assert "not measurably faster" in report and "quality 1.001, and 1 without knobs" in report


def test_equal_knobs_get_one_figure(approx):
    document = approx.json("tune", "completion", "--generate", 1000, "--repeats", 2, status=None)
    bests = [document[key] for key in ("classic_held_out", "perforation_held_out", "held_out")]
    assert len({best["knobs"] for best in bests}) == len({str(best) for best in bests})
    assert len(document["held_out_inputs"]) == 2 and "timing_noise" in document


def test_rotation_is_tried_where_the_rate_alone_is_over_budget(approx):
    script = """case $REDSCOPE_KNOBS in
      a=0.5) echo quality 20; echo seconds 4 ;;
      a=0.5,a.rotate=1) echo quality 10.1; echo seconds 4 ;;
      *) echo quality 10; echo seconds 8 ;;
    esac"""
    report = tune_script(approx, script, "--knob", "a=0.5", "--knob", "a.rotate=1")
    assert "a=0.5,a.rotate=1" in report and "2.0x as fast" in report


@pytest.mark.parametrize("knobs", [["smaples=0.5"], ["samples=0.5", "samples.rotat=1"]])
def test_a_knob_that_the_program_never_reads_is_refused(approx, program, knobs):
    options = [word for knob in knobs for word in ("--knob", knob)]
    done = approx("tune", *options, "--", program("perforated_loop").path, 3, status=2)
    assert f"never reads the knob {knobs[-1].split('=')[0]}; it reads samples" in done.stderr


def test_a_knob_that_changes_nothing_is_named(approx):
    assert "c changed neither" in tune_script(
        approx, "echo quality 1; echo seconds 1", "--knob", "c=1", status=2
    )
    script = (
        "echo quality 1; case $REDSCOPE_KNOBS in *a=1*) echo seconds 1;; *) echo seconds 2; esac"
    )
    assert "misspelt: c." in tune_script(approx, script, "--knob", "a=1", "--knob", "c=1")


# With the knob, one small result changes by a half beside a large one that stays.
TWO_RESULTS = """small=2; seconds=8; [ -z "$REDSCOPE_KNOBS" ] || { small=%s; seconds=4; }
  echo cells 1000000 drift $small > out
  bash -c 'a=${EPOCHREALTIME/./}; echo elapsed $((${EPOCHREALTIME/./} - a))e-6' >> out
  echo seconds $seconds"""


@pytest.mark.parametrize(
    "small, verdict",
    [
        ("2.02", "2.0x as fast (2.00 to 2.00), with up to 1% error"),
        ("3", "Nothing that was tried"),
        ("nan", "Nothing that was tried"),
        ("diverged", "other lines in its output"),
    ],
)
def test_every_result_in_a_file_counts_but_for_timings(approx, small, verdict):
    report = tune_script(approx, TWO_RESULTS % small, "--knob", "a=1", "--file", "out")
    assert verdict in report and "Left out as timings: elapsed" in report


@pytest.mark.parametrize(
    "script, options, cause",
    [
        ("echo quality 1", [], "redscope compile --perforate"),
        ("echo 1", ["--knob", "a=1", "--file", "stale"], "nothing written to stale"),
        (
            "echo 1 >> n; wc -l < n > out",
            ["--knob", "a=1", "--file", "out", "--write-through", "n"],
            "differ by 100%",
        ),
    ],
)
def test_a_program_that_cannot_be_scored_is_refused(approx, script, options, cause):
    (approx.folder / "stale").write_text("1")
    assert cause in tune_script(approx, script, *options, status=2)


def test_the_runs_leave_the_users_files_alone(approx):
    (approx.folder / "state").write_text("1\n")
    script = (
        'echo 2 >> state; echo quality $(wc -l < state); echo "seconds 1${REDSCOPE_KNOBS:+e-1}"'
    )
    assert "as fast" in tune_script(approx, script, "--knob", "a=1")
    assert (approx.folder / "state").read_text() == "1\n"
