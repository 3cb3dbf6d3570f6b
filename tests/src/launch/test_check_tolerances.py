"""What check lets pass, each beside a case that it must not. And its picture and its memory."""

import json
import shlex
import sys

import numpy as np
import pytest

# No reduction is needed under --rounding.
VARY = ["vary", "--rounding", "--runs", 2, "--controls", 1, "--json", "base.json"]
TEXT = "steps 3\n\nid 9007199254740993\nmass 2.0 and 1.2345678\nx 1.5e0\nx 0.0e0\nx 2.5e0\n"


def test_spelling_and_blank_lines_do_not_count(redscope, tmp_path):
    (tmp_path / "in").write_text(TEXT)
    redscope(*VARY, "--", "cat", "in")
    for old, new, status in [
        ("2.5e0\n", "2.5e0\n\n \t\n", 0),
        ("steps", "\nsteps", 0),
        ("3\n\n", "3\n", 0),
        ("\n\nid 9007199254740993\n", "\nid 9007199254740993\n\n", 0),
        ("x 0.0e0\n", "x 0.0e0\n\n", 0),
        ("2.5e0\n", "2.5e0\n\n.\n", 1),
        ("steps 3", "", 1),
        ("steps 3", "steps 3.0", 0),
        ("steps 3", "steps 3.", 0),
        ("steps 3", "steps +0.300D+01", 0),
        ("mass 2.0", "mass 2", 0),
        ("steps 3", "steps 3.1", 1),
        ("steps 3", "steps 30", 1),
        ("steps 3", "steps -3", 1),
        ("993", "992", 1),
        ("x 0.0e0", "x -2.2e-16", 0),
        ("x 0.0e0", "x 1e-13", 1),
    ]:
        redscope("check", "base.json", "--stdout", "-", stdin=TEXT.replace(old, new), status=status)


@pytest.mark.parametrize(
    "field, passes, fails",
    [
        ([0, 1.5, -2.5], [3e-16, -1e-17], [1e-13, np.nan]),
        ([2.0**-54, 1.5, -2.5], [0, -3e-16], [1e-13]),
        (np.float32([0, 150, 250]), [1e-5], [1e-2]),
        ([0, 1.5, 1e20, 1e20], [1e-16], [0.5]),  # 1e20 marks what is missing
        ([1.3e-20, 1.5, 2.5], [], [0, 2.6e-20]),  # a trace of a species has digits of its own
        ([0.0, 0.0], [-0.0], [1e-30]),
    ],
)
def test_an_element_that_is_noise_in_its_field(redscope, tmp_path, field, passes, fails):
    field = np.array(field)
    np.save(tmp_path / "in.npy", field)
    redscope(*VARY, "--", "cp", "in.npy", "out.npy")
    for value in passes + fails:
        field[0] = value
        np.save(tmp_path / "out.npy", field)
        run = redscope("check", "base.json", status=0 if value in passes else 1)
        assert "e-32" not in run.stdout


def test_a_field_that_is_all_noise(redscope, script, tmp_path):
    noise = np.zeros(600)
    for drift in (0, 1):
        noise[:2] = 1.1e-16, (-1) ** drift * 3.3e-17
        np.save(tmp_path / f"{drift}.npy", noise)
    launch = script("cp $d.npy out.npy")
    redscope("vary", "--runs", 4, "--controls", 1, "--json", "base.json", *launch, status=1)
    for value, status in [(1.3e-16, 0), (1e-12, 1)]:
        noise[500] = value
        np.save(tmp_path / "out.npy", noise)
        redscope("check", "base.json", status=status)


def test_it_draws_whatever_the_outcome(redscope, tmp_path):
    (tmp_path / "in").write_text(TEXT)
    redscope(*VARY, "--", "cat", "in")
    for command, status, shown in [
        ("cat in", 0, "Nothing that is judged differs"),
        ("sed s/678/679/ in", 0, "line 4, number 2"),
        ("sed s/678/778/ in", 1, "line 4, number 2"),
        ("sed s/mass/load/ in", 1, "with no tolerance"),
        ("false", 1, "exit status 1"),
    ]:
        redscope(
            "check", "base.json", "--plot", "p.svg", "--", *shlex.split(command), status=status
        )
        assert shown in (tmp_path / "p.svg").read_text()


def test_short_lines_take_little_memory(redscope, program, true_memory, tmp_path):
    """At most 30 times the text, which is 6 GB for 200 MB."""
    text = "1\n" * 1_100_000 + "sum 1.2345678\n"
    # Through a small parent, since a program's peak starts at its parent's size.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peaks = []
    for part in (text[-100:], text):
        (tmp_path / "in").write_text(part)
        for command in (VARY, ["check", "base.json"]):
            run = program(sys.executable)("-c", measure, redscope.path, *command, "--", "cat", "in")
            peaks.append(int(run.stdout))
    assert max(peaks[2] - peaks[0], peaks[3] - peaks[1]) < 30 * len(text)
    assert "\n".join(json.loads((tmp_path / "base.json").read_text())["output"]) + "\n" == text
    check = ["check", "base.json", "--stdout", "-"]
    wrong = "more\n" + text[:2_000_000] + "2" + text[2_000_001:]
    failures = redscope.json(*check, stdin=wrong, status=1)["failures"]
    assert [(f["place"], f["got"]) for f in failures] == [
        ("line 1000001, number 1", "2"),
        ("standard output", "more"),
    ]
