"""explain judges every file, also where its name holds the setting or a rank's number."""

import json
import shlex
import sys

import pytest
from launch_case import words

# The rows of a field, as `ranks` ranks share them out.
WRITER = """
import sys, numpy as np
layout, kind, ranks, scale = sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
field = (1.5 + np.arange(24) / 8) * (scale if ranks == 3 else 1) * (1 + ranks * 2e-16)
for rank in range(ranks):
    own = {"block": np.array_split(field, ranks)[rank], "cyclic": field[rank::ranks],
           "replicated": field, "share": [field.sum() / ranks + rank]}[layout]
    if kind == "npy":
        np.save(f"u.{rank}.npy", own)
    else:
        np.savetxt(f"u.{rank}.txt", own, "%.17g", header="height")
"""


@pytest.fixture
def explain(redscope, program):
    def run(body, *options, status):
        line = shlex.join(program("corpus_sums_double").command("integral", ranks="{}"))
        launch = ["--", "sh", "-c", f"n={{}}; {line}; {body}"]
        return words(redscope("explain", "--over", "2,3", *options, *launch, status=status))

    return run


@pytest.mark.parametrize("name", ["result.txt", "result_$n.txt", "../np$n/step3.txt"])
def test_a_file_that_differs_is_a_finding_by_default(explain, name):
    def body(value):
        return f"mkdir -p $(dirname {name}); echo peak {value} > {name}"

    assert f"at {name.replace('$n', '{}')}:1" in explain(body("$((n + 9)).123456"), status=1)
    assert "not compared" not in explain(body("3.123456"), status=0)
    assert "not compared" in explain(body("$((n + 9)).123456"), "--stdout", status=0)


def test_each_setting_may_have_its_own_deck_and_output(explain, redscope, tmp_path):
    for ranks, peak in [(2, 3.5), (3, 3.5)]:
        (tmp_path / f"deck{ranks}").write_text(f"peak {peak}00001\n")
    body = "cat deck$n > out$n.dat; echo $$ > pid"
    assert "compared out{}.dat" in explain(
        body, "--file", "out{}.dat", "--json", "r.json", status=0
    )
    redscope("check", "r.json", "--", "cp", "deck2", "out5.dat")
    (tmp_path / "deck3").write_text("peak 4.1\n")
    redscope("check", "r.json", "--", "cp", "deck3", "out5.dat", status=1)
    assert "at out{}.dat:1" in explain(body, "--file", "out{}.dat", status=1)


@pytest.mark.parametrize("kind", ["txt", "npy"])
@pytest.mark.parametrize(
    "layout, scale, status",
    [
        ("block", 1, 0),
        ("block", 1.18, 1),
        ("replicated", 1, 0),
        ("replicated", 1.18, 1),
        ("cyclic", 1, 3),
        ("share", 1, 3),
    ],
)
def test_the_files_of_ranks(explain, tmp_path, kind, layout, scale, status):
    (tmp_path / "write.py").write_text(WRITER)
    said = explain(f"{sys.executable} write.py {layout} {kind} $n {scale}", status=status)
    assert f"u.{{rank}}.{kind}" in said


@pytest.mark.parametrize(
    "body, named",
    [
        ('printf "\\\\0$n" > raw.bin', "raw.bin"),
        ("[ $n = 2 ] || echo on rank 0 > late.txt", "late.txt"),
        ("[ $n = 3 ] || echo on rank 0 > early.txt", "early.txt"),
        ('printf "\\\\223NUMPY$n" > broken.npy', "broken.npy"),
    ],
)
def test_a_file_that_cannot_be_judged_is_named(explain, tmp_path, body, named):
    explain(body, "--json", "r.json", status=3)
    assert named in json.loads((tmp_path / "r.json").read_text())["unsettled"][0]["place"]


def test_a_date_in_a_name_does_not_keep_files_apart(explain):
    explain("echo mass 1.500001 > run-$(date +%s%N).yaml", status=0)
    explain("echo mass $n.500001 > run-$(date +%s%N).yaml", status=1)
    explain("echo mass 1.500001 > P$n.$(date +%F).yaml", status=0)
