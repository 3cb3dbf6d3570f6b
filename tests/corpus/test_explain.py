"""What explain and diff say beside the verdict, and when they must give none."""

import json
import shlex
import sys

import pytest


def words(run):
    return " ".join(run.stdout.split())


@pytest.fixture
def launch(program):
    def line(name, arguments, ranks="{}"):
        return program(f"corpus_{name}_double").command(*arguments.split(), ranks=ranks)

    return line


@pytest.fixture
def explain(redscope, tmp_path):
    def run(*arguments, status):
        done = redscope("explain", "--json", "r.json", *arguments, status=status)
        assert not list(tmp_path.glob(".redscope*"))
        return words(done), json.loads((tmp_path / "r.json").read_text())

    return run


def test_a_bug_is_placed_and_drawn(explain, launch, tmp_path):
    line = launch("stencils", "heat bug=stale from=45 digits=5")
    text, found = explain(
        "--over", "3,4", "--plot", "r.svg", "--plot", "r.html", "--", *line, status=1
    )
    assert found["first"]["call"] > 20 and found["first"]["ratio"] > 1000
    assert "stencils.c" in str(found["first"]["stack"]) and "last agreed reduction" in text
    assert "not rounding from here" in (tmp_path / "r.svg").read_text()


def test_same_names_what_it_did_not_compare(explain, launch):
    line = shlex.join(launch("sums", "integral log=1", ranks=2)) + "; echo $$ > other"
    text, found = explain("--stdout", "--", "sh", "-c", line, status=0)
    assert found["verdict"] == "same" and "not compared other" in text


def test_rounding_is_a_baseline_for_check(explain, launch, redscope):
    text, found = explain("--over", "1,2", "--", *launch("sums", "integral"), status=0)
    assert found["causes"] == ["local-sums"] and "The cure: redscope compile --" in text
    redscope("check", "r.json", "--", *launch("sums", "integral", ranks=5))
    redscope("check", "r.json", "--", *launch("sums", "integral bug=overlap", ranks=2), status=1)


def test_a_run_that_fails_is_no_all_clear(explain, launch):
    line = shlex.join(launch("sums", "integral", ranks=2))
    text, _ = explain("--over", "0,1", "--", "sh", "-c", line + "; exit {}", status=3)
    assert "with 1 ended with exit status 1" in text
    line = shlex.join(launch("sums", "integral")) + '; [ "$REDSCOPE_ROUNDING" = nearest ]'
    text, _ = explain("--over", "1,2", "--", "sh", "-c", line, status=3)
    assert "no yardstick" in text and "When it is rounded up" in text


def test_noise_that_nothing_stills_is_not_called_rounding(explain, launch):
    line = (
        shlex.join(launch("sums", "integral", ranks=2)) + "; echo drift 0.5$(shuf -i 1-999999 -n 1)"
    )
    text, found = explain("--", "sh", "-c", line, status=3)
    assert "even with one clock, one thread" in text and found["first"]["line"] == 2


def test_a_wrong_element_of_a_field(explain, launch):
    write = "import numpy; p = numpy.ones((40, 50)); p[7, 9] += 1e-9 * {}; numpy.save('p', p)"
    line = shlex.join(launch("sums", "integral")) + "; " + shlex.join([sys.executable, "-c", write])
    text, found = explain("--over", "1,2", "--file", "p.npy", "--", "sh", "-c", line, status=1)
    assert found["first"]["file"] == "p.npy" and "[7, 9]" in text and "confined" in text


def test_bad_usage(redscope):
    assert "put {}" in redscope("explain", "--over", "3,4", "--", "true", status=2).stderr
    assert "--over" in redscope("explain", "--", "echo", "{}", status=2).stderr


@pytest.mark.parametrize("bug, status", [("", 0), ("bug=stale", 1)])
def test_the_same_verdict_from_saved_runs(redscope, program, bug, status):
    files = []
    for ranks, mode in [(3, "nearest"), (4, "nearest"), (3, "up"), (3, "down")]:
        files.append(f"{ranks}-{mode}.json")
        options = ["--rounding", mode, "--json", files[-1], *(["--quiet"] if ranks == 4 else [])]
        redscope(
            "observe",
            *options,
            "--",
            program("corpus_stencils_double").path,
            "heat",
            *bug.split(),
            ranks=ranks,
        )
    assert ("NOT ROUNDING" in redscope("diff", *files, status=status).stdout) == bool(bug)
    alone = json.loads(redscope("diff", *files[:2], "--json", "-", status=1).stdout)
    assert (alone.get("jump", {"after": 0})["after"] > 1e-9) == bool(bug)
    assert "order did it" not in words(redscope("diff", *files[:2], status=1))


def test_vary_takes_the_yardstick_too(redscope, launch):
    options = ["vary", "--runs", 2, "--controls", 1]
    line = launch("sums", "integral", ranks=1)
    redscope(*options, "--", *line, status=3)
    assert "Rounding moves" in redscope(*options, "--rounding", "--", *line, status=1).stdout


@pytest.mark.parametrize(
    "lines",
    [
        "echo Total over all ranks: $((998 + n))",
        "echo mass imbalance $n.5e-3",
        "echo CG took $((10 * n + 5)) iterations",
        "[ $n = 2 ] || echo ERROR on rank 0",
        "echo local size $((600 / n)) on $n ranks; seq $n | shuf | sed 's/^/Hello from /'",
    ],
)
def test_words_settle_nothing_about_a_line_after_the_results(explain, launch, lines):
    line = f"n={{}}; {shlex.join(launch('sums', 'integral'))}; {lines}"
    _, found = explain("--over", "2,3", "--", "sh", "-c", line, status=3)
    assert found["verdict_on_results"] == "rounding" and found["unsettled"] and found["suggested"]
