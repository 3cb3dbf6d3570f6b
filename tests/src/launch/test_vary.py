"""vary and blame, on a program whose culprits are known."""

import json
import shlex

import pytest


@pytest.fixture
def launch(program):
    return lambda *arguments, ranks=3: [
        "--",
        *program("simulation").command(*arguments, ranks=ranks),
    ]


def saved(folder):
    assert not list(folder.glob(".redscope*"))
    return json.loads((folder / "r.json").read_text())


def test_vary_tells_order_from_timers(redscope, launch, tmp_path):
    run = redscope(
        "vary", "--json", "r.json", "--plot", "r.html", "--plot", "r.svg", *launch(), status=1
    )
    document = saved(tmp_path)
    by_line = {}
    for number in document["numbers"]:
        by_line.setdefault(document["output"][number["line"] - 1].split()[0], []).append(number)
    energy, timer = by_line["energy"]
    assert (energy["distinct"], energy["digits"], energy["moved"]) == (2, 15, True)
    assert timer["noise"] and not timer["moved"]
    assert [(n["distinct"], n["digits"]) for n in by_line["drift"]] == [(2, 0)]
    assert all(number["distinct"] == 1 for number in by_line["atoms"] + by_line["step"])
    assert [line["text"] for line in document["changing_lines"]] == ["step 2 residual 0.333333"]
    assert "no significant digit" in " ".join(run.stdout.split()) and "^" in run.stdout
    assert "<mark>" in (tmp_path / "r.html").read_text()


def test_min_digits_on_a_named_file(redscope, launch):
    command = ["--", "sh", "-c", shlex.join(launch()[1:]) + " > log"]
    options = ["vary", "--runs", 4, "--file", "log", "--match", "energy", "--min-digits"]
    redscope(*options, 15, *command)
    assert "fewer than" in redscope(*options, 16, *command, status=1).stderr
    assert "did not write log" in redscope(*options, 1, *launch(), status=2).stderr


@pytest.mark.parametrize("mishap, ending", [("crash", "exit status"), ("hang", "time limit")])
def test_runs_that_crash_or_hang(redscope, launch, mishap, ending):
    options = ["--seed", 4, "--runs", 3, "--controls", 1, "--timeout", 4, "--json", "-"]
    found = json.loads(redscope("vary", *options, *launch(mishap), status=1).stdout)
    assert {ending in order["ending"] for order in found["orders"]} == {True, False}


def test_a_users_test_decides(redscope, launch):
    assert (
        "test passed"
        in redscope("vary", "--runs", 2, "--test", "grep -q 'atoms 300'", *launch()).stdout
    )
    assert (
        "failed test" in redscope("vary", "--test", "grep -q 'drift 0'", *launch(), status=1).stdout
    )


def test_no_false_all_clear(redscope, launch):
    assert "nothing was intercepted" in redscope("vary", "--", "echo", "1.5", status=3).stdout
    assert "two ranks" in redscope("blame", *launch(ranks=2), status=3).stdout
    assert "oops" in redscope("vary", "--", "sh", "-c", "echo oops >&2; false", status=3).stdout
    redscope("vary", "--runs", 2, "--number", "1:9", *launch(), status=2)


def functions_blamed(document):
    names = [str(site["stack"]) for site in document["culprits"]]
    return [
        next(word for word in ("drift", "energy", "unused", "mass", "atoms") if word in name)
        for name in names
    ]


def test_blame_finds_all_the_culprits_and_only_those(redscope, launch, program, tmp_path):
    report = redscope(
        "blame", "--runs", 4, "--json", "r.json", "--plot", "r.html", *launch(), status=1
    ).stdout
    document = saved(tmp_path)
    assert functions_blamed(document) == ["drift", "energy"] and document["outcome"] == "confirmed"
    cure = shlex.split(report.splitlines()[-1])
    assert cure == document["cure"] and "drift 1\n" in redscope(*cure[1:]).stdout


@pytest.mark.parametrize(
    "focus, blamed",
    [
        (["--match", "energy"], ["energy"]),
        (["--test", "grep -q 'drift 0'"], ["drift"]),
        (["--number", "1:2"], []),
    ],
)
def test_blame_for_one_number_or_a_test(redscope, launch, tmp_path, focus, blamed):
    redscope("blame", "--runs", 3, "--json", "r.json", *focus, *launch(), status=len(blamed))
    assert functions_blamed(saved(tmp_path)) == blamed
