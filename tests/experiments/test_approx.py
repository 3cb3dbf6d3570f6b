"""Shortcuts and the campaign of bit flips."""

import json
import math
import re
import statistics
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def approx(tool):
    return tool("redscope-approx")


@pytest.mark.parametrize("kernel, size", [("kmeans", 3000), ("completion", 3000), ("cg", None)])
def test_each_technique_is_set_beside_the_yardstick(approx, tmp_path, kernel, size):
    options = ["--generate", size] if size else ["--set", "stop=1e-3", "--set", "elements=0.5"]
    document = approx.json("run", kernel, *options, "--runs", 1, "--plot", "a.svg", ranks=3)
    assert document["order_spread"] < 1e-4
    assert max(float(technique["error"]) for technique in document["techniques"]) > 1e-4
    assert "budget" in (tmp_path / "a.svg").read_text()


def test_kmeans_finds_the_clusters_in_a_file(approx, tmp_path):
    rows = "".join(f"{100 * (i % 2) + i // 2 % 2},7\r\n" for i in range(40))
    (tmp_path / "p.csv").write_text("x1,x2\n" + rows)
    document = approx.json("run", "kmeans", "p.csv", "--clusters", 2, "--seed", 2, ranks=3)
    assert document["plain"]["quality"] == 40 * 0.5**2


def test_protections_remove_silent_corruption_without_false_alarms(approx, tmp_path):
    options = "flip", "--flips", 256, "--clean", 20, "--elements", "2x2x2", "--points", 4
    alone = approx.json(*options, "--plot", "f.svg")["protections"]
    spread = approx.json(*options, ranks=3)["protections"]
    assert [entry["effects"] for entry in alone] == [entry["effects"] for entry in spread]
    silent = {entry["name"]: entry["effects"]["silent"] for entry in alone}
    assert silent["none"]["count"] > 10 and not any(silent["none"]["by_bit"][:10])
    assert all(silent[name]["count"] == 0 for name in ("twice", "twice-batched", "vote"))
    assert not any(silent["residual"]["by_target"][name] for name in ("x", "r", "w", "result"))
    assert silent["checksum"]["by_target"]["w"] == 0 < silent["none"]["by_target"]["w"]
    assert (
        silent["anomaly"]["by_target"]["result"] == silent["anomaly"]["by_target"]["operand"] == 0
    )
    assert not any(entry["false_alarms"] for entry in alone)

    none, *_, anomaly, learned = alone
    harmful = none["effects"]["silent"]["count"] + none["effects"]["crash"]["count"]
    assert learned["harmful"] == anomaly["harmful"] == harmful
    assert 0 == none["caught"] < anomaly["caught"] < 0.9 * harmful < learned["caught"]
    assert learned["other_clean_runs"] == 20 and learned["other_false_alarms"] <= 1


def test_repeats_of_a_campaign_add_up_its_seeds(approx):
    def counts(*more, **options):
        small = "--flips", 64, "--clean", 2, "--elements", "2x2x2", "--points", 3
        found = approx.json("flip", *small, "--protect", "learned", *more, **options)["protections"]
        return [effect["count"] for entry in found for effect in entry["effects"].values()]

    each = zip(counts("--seed", 5), counts("--seed", 6), strict=True)
    assert counts("--seed", 5, "--repeats", 2, ranks=3) == [sum(pair) for pair in each]


def test_repeats_of_a_run_give_students_interval(approx, tmp_path):
    options = "run", "kmeans", "--generate", 2000, "--set", "sample=0.9", "--runs", 1
    errors = [approx.json(*options, "--seed", seed)["techniques"][0]["error"] for seed in (4, 5, 6)]
    found = approx.json(*options, "--seed", 4, "--repeats", 3, "--plot", "r.csv")["techniques"][0]
    assert found["errors"] == errors and len(set(errors)) == 3
    high = statistics.fmean(errors) + 4.3027 * statistics.stdev(errors) / math.sqrt(3)
    assert float((tmp_path / "r.csv").read_text().split(",")[-1]) == pytest.approx(high, rel=1e-4)


@pytest.fixture
def report_with(redscope, tmp_path):
    """The report of a stored document with some keys changed, on one line."""

    def report(fixture, *options, **keys):
        document = json.loads((FIXTURES / fixture).read_text()) | keys
        (tmp_path / "r.json").write_text(json.dumps(document))
        return " ".join(redscope("report", "r.json", *options).stdout.split())

    return report


@pytest.mark.parametrize(
    "speedups, errors, judgement",
    [
        ([2, 2.1, 2.2], [0.01, 0.011, 0.012], "within budget"),
        ([0.9, 2, 4], [0.01, 0.011, 0.012], "unclear"),
        ([2, 2.1, 2.2], [0.001, 0.01, 0.06], "unclear"),
        ([2, 2.1, 2.2], [0.06, 0.07, 0.9], "over budget"),
    ],
)
def test_a_gain_inside_the_interval_is_no_gain(report_with, speedups, errors, judgement):
    technique = {"name": "t", "knobs": "", "speedup": 2, "error": 0.01}
    report = report_with(
        "approx.json", techniques=[technique | {"speedups": speedups, "errors": errors}]
    )
    assert re.search(rf" t [-–.%\d ]+ {judgement}", report)
    assert ("the fastest is t" in report) == (judgement == "within budget")


def test_the_verdict_of_one_seed_names_the_fastest_shortcut_within_the_budget(report_with):
    rows = [("a", 2, 0.01), ("b", 3, 0.02), ("c", 9, 0.5)]
    techniques = [{"name": n, "knobs": "", "speedup": s, "error": e} for n, s, e in rows]
    report = report_with("approx.json", techniques=techniques)
    assert "the fastest is b: 3 times as fast, with a loss of 2%." in report


def test_a_diverged_run_does_not_stretch_the_axis(report_with, tmp_path):
    technique = {"name": "t", "knobs": "", "speedup": 2, "error": 7.6e93}
    report_with("approx.json", "--plot", "r.gp", techniques=[technique])
    script = (tmp_path / "r.gp").read_text()
    assert "off the scale: 7.6e95%" in script and "e+9" not in script


def test_speculation_holds_the_loss_that_it_reports_to_the_budget(approx):
    def runs(*more):
        return approx.json("speculate", "--generate", 1e5, "--repeats", 8, *more)["runs"]

    def loss(found):
        return statistics.fmean(run["quality"] / run["ordinary_quality"] - 1 for run in found)

    checked, lax = runs("--threads", 1), runs("--budget", 0.99)
    assert all(run["reexecuted"] for run in checked) and loss(checked) < 0.01
    assert loss(lax) > 0.03
    assert [run["quality"] for run in runs("--threads", 5)] == [run["quality"] for run in checked]


def test_speculations_verdict_follows_the_intervals(report_with):
    runs = [
        {"speedup": speedup, "reexecuted": 0, "quality": quality, "ordinary_quality": 10}
        for speedup, quality in ((0.8, 10.7), (1.4, 10.72), (2, 10.74))
    ]
    report = report_with("speculation.json", runs=runs, budget=0.01)
    assert "loses 7.2% (95%: 6.7 to 7.7) of quality, which is over the budget" in report
    assert "not shown to change the time" in report


@pytest.mark.parametrize("target", ["operand", "result"])
def test_perturb_flips_one_bit_in_an_unmodified_program(redscope, tool, tmp_path, target):
    def run(*options):
        solver = tool("redscope-cg").path, "--points", 3, "--iterations", 5, "--check-sums"
        perturb = "perturb", "--reducer", "exact", *options
        return redscope(*perturb, "--", *solver, ranks=3, status=None)

    flipped = run("--flip", target, "--flip-call", 4, "--flip-bit", 51)
    assert flipped.stderr.count("flipped bit 51") == 1 and "wrong sum: sum 4 " in flipped.stdout
    unreached = run("--flip", target, "--flip-call", 1000)
    assert "No bit was flipped" in unreached.stderr and unreached.returncode == 0


@pytest.mark.parametrize(
    "options, cause",
    [
        ("tune kmeans --budget 5", "above 0 and below 1"),
        ("run kmeans --budget 0", "above 0 and below 1"),
        ("run kmeans --set points=1", "at least 0 and below 1"),
        ("run kmeans --set rows=0.5", "no knob"),
        ("run fft", "no kernel"),
        ("tune --knob a=1 -- false", "without knobs"),
        ("flip --protect hope", "no protection"),
    ],
)
def test_bad_usage(approx, options, cause):
    assert cause in approx(*options.split(), ranks=2, status=2).stderr
