"""The trainers find planted answers, and compare themselves with the yardsticks."""

import json
import statistics

import pytest
from training_documents import named, set_seconds, verdict_on


@pytest.fixture
def hogwild(tool):
    return tool("redscope-hogwild")


@pytest.mark.parametrize(
    "scheme, ranks", [("hogwild", None), ("aig", None), ("sync", 3), ("backup", 3), ("average", 2)]
)
def test_planted_answers_are_found(hogwild, scheme, ranks):
    def run(problem, size):
        return hogwild.json(problem, "--generate", size, "--scheme", scheme, ranks=ranks)

    assert run("svm", 2000)["test_accuracy"] > 0.9
    assert run("softmax", 2000)["test_accuracy"] > 0.9
    assert run("completion", 10_000)["test_rmse"] < 0.45  # the noise is 0.3, and the mean gives 1
    assert run("mlp", 5000)["test_accuracy"] > 0.85
    cuts = run("cuts", 100)
    assert cuts["minimum_cut"] * (1 - 1e-9) <= cuts["cut"] <= cuts["minimum_cut"] * 1.01


def test_exact_sums_and_the_simulation_repeat(hogwild):
    options = "softmax", "--generate", 500, "--runs", 2, "--scheme", "sync,simulated"
    first, second = (hogwild.json(*options, "--reducer", "exact", ranks=5) for _ in range(2))
    spreads = [entry["model_spread"] for entry in first["contenders"]]
    assert spreads == [entry["model_spread"] for entry in second["contenders"]]
    sync, simulated, trees, seeds = spreads
    assert sync == 0 < trees < 1e-5 < min(seeds, simulated)
    assert first["contenders"][1]["role"] == "simulated"


def test_a_comparison_is_drawn_with_its_yardsticks(hogwild, redscope, tmp_path):
    report = hogwild("--generate", 500, "--json", "h.json", "--plot", "h.svg").stdout
    assert (
        "sync, random trees" in report and "sync, other seeds" in (tmp_path / "h.svg").read_text()
    )
    assert redscope("plot", "h.json").stdout == report


def test_three_terminals(hogwild, tmp_path):
    (tmp_path / "star").write_text("a x 5\nb x 1\nc x 1\nx y 2\ny b 4\n")
    assert hogwild.json("cuts", "star", "--terminals", "a,b,c")["cut"] == 4


@pytest.mark.parametrize("problem", ["svm", "completion", "softmax"])
def test_divergence_is_reported(hogwild, problem):
    report = hogwild(problem, "--generate", 1000, "--step", 1e4, status=1).stdout
    assert "diverged" in report and "nan" not in report


@pytest.mark.parametrize(
    "options, cause",
    [
        ("svm missing.libsvm", "missing.libsvm"),
        ("svm -", "standard input"),
        ("svm --step -1", "above 0"),
        ("svm --scheme simulated --workers 1025", "to 1024"),
        ("svm --scheme simulated --workers 4 --delay 4", "at most 3"),
        ("svm --threads 1,0", "--threads"),
        ("svm --threads 1,2 --scheme sync", "runs on threads"),
        ("svm --stragglers often", "kind of stragglers"),
        ("svm --stragglers turns --scheme lock", "sync and backup"),
        ("lasso", "no problem"),
    ],
)
def test_bad_usage_ends_every_rank(hogwild, options, cause):
    assert cause in hogwild(*options.split(), ranks=3, status=2).stderr


def test_the_network_learns_what_no_line_divides(hogwild, tmp_path):
    corners = [(x, y) for x in (-1, 1) for y in (-1, 1)]
    (tmp_path / "xor").write_text("".join(f"{x * y} 1:{x} 2:{y}\n" for x, y in corners) * 50)
    options = "xor", "--test", "xor", "--scheme", "serial"
    assert hogwild.json("softmax", *options)["test_accuracy"] <= 0.75
    document = hogwild.json("mlp", *options, "--hidden", 16, "--runs", 2)
    assert document["test_accuracy"] == 1 and named(document, "serial")["model_spread"] == 0


@pytest.mark.parametrize(
    "options, ranks, workers, words",
    [
        ("--scheme serial", None, 1, "not covered: one worker reduces nothing"),
        ("--threads 2", None, 2, "not covered: two workers have only one sum"),
        ("--threads 5", None, 5, "Random trees over 5 workers"),
        ("--scheme simulated --workers 40,4", None, 40, "Random trees over 40 workers"),
        ("--scheme average --threads 2", 3, 6, "Random trees over 6 workers"),
    ],
)
def test_the_yardsticks_have_the_workers_of_the_run(
    hogwild, redscope, options, ranks, workers, words
):
    document = hogwild.json(
        "softmax", "--generate", 500, "--runs", 2, *options.split(), ranks=ranks
    )
    assert document["yardstick_workers"] == workers and words in verdict_on(redscope, document)
    assert (named(document, "sync, random trees")["model_spread"] > 0) == (workers > 2)
    assert named(document, "sync, other seeds")["model_spread"] > 1e-3


def test_the_yardstick_has_the_bits_of_as_many_ranks(hogwild):
    options = "--generate", 500, "--runs", 2, "--scheme", "sync", "--reducer", "rora"
    real, trees, _ = hogwild.json("mlp", *options, ranks=5)["contenders"]
    assert real["model_spread"] == trees["model_spread"] > 0


@pytest.mark.parametrize(
    "options, opening",
    [
        ("--workers 1,1024", "falls from 96.00% (simulated 1) to 14.50% (simulated 1024)."),
        ("--workers 1024,1 --runs 1", "falls from 96.00% (simulated 1) to 1"),
        ("--workers 1024 --runs 3", "falls from 96.50% (sync, random trees) to 14.50%"),
        ("--workers 1,4", "lies between 96.00% (simulated 1) and 9"),
        ("--workers 1,1024 --runs 1 --repeats 4", "falls from 9"),
        ("--workers 1,2 --runs 1 --repeats 4", "does not clearly differ between"),
    ],
)
def test_the_verdict_leads_with_a_fall_only_if_there_is_one(hogwild, redscope, options, opening):
    words = "softmax --generate 2000 --scheme simulated " + options
    assert verdict_on(redscope, hogwild.json(*words.split())).startswith(
        "The test accuracy " + opening
    )


def test_a_repeat_is_the_run_of_another_seed_and_the_interval_is_students(hogwild):
    options = "softmax", "--generate", 1000, "--scheme", "simulated", "--runs", 2
    repeated = hogwild.json(*options, "--repeats", 3)["contenders"][0]
    alone = [hogwild.json(*options, "--seed", seed)["contenders"][0] for seed in (1, 3, 5)]
    assert repeated["model_spreads"] == [[k, one["model_spread"]] for k, one in enumerate(alone)]
    medians = [statistics.median(run["quality"] for run in one["runs"]) for one in alone]
    mean, half = statistics.mean(medians), 4.302653 * statistics.stdev(medians) / 3**0.5
    assert half > 0 and repeated["quality_interval"] == pytest.approx(
        {"mean": mean, "low": mean - half, "high": mean + half, "repeats": 3}
    )


def test_time_against_threads(hogwild, redscope, tmp_path):
    options = "--threads", "3,1,2", "--scheme", "serial,hogwild,lock", "--repeats", 3, "--runs", 1
    document = hogwild.json("svm", "--generate", 200, *options, "--plot", "t.svg")
    assert [(entry["scheme"], entry.get("threads")) for entry in document["contenders"]] == [
        ("serial", None),
        *((scheme, threads) for scheme in ("hogwild", "lock") for threads in (1, 2, 3)),
    ]
    picture = (tmp_path / "t.svg").read_text()
    assert "Time to train" in picture and "threads" in picture and "95% intervals" in picture

    for entry in document["contenders"]:
        set_seconds(document, entry["name"], [4, 8, 16])
        for run in entry["runs"]:
            run["quality"] = 0.9
    set_seconds(document, "hogwild 2", [2, 4, 8])
    set_seconds(document, "lock 2", [1, 4, 16])  # as fast on average, but by chance
    crowded = verdict_on(redscope, document | {"cores": 2})
    assert crowded.startswith(
        "Against serial, hogwild 2 is 2 times as fast (2 to 2); lock 2 is not clearly different "
        "(0.36 to 11.2 times as fast)."
    )
    assert "3 threads exceed the 2 cores" in crowded
    roomy = verdict_on(redscope, document | {"cores": 3})
    assert "hogwild 3 is not clearly different" in roomy and "exceed" not in roomy


def test_stragglers_change_the_time_of_sync_and_not_its_bits(hogwild, redscope):
    options = "--stragglers", "turns", "--pause", 0.01, "--reducer", "exact", "--runs", 1
    document = hogwild.json("softmax", "--generate", 400, "--batch", 20, *options, ranks=3)
    sync, backup, calm = (entry["runs"][0] for entry in document["contenders"])
    assert sync["progress"]["score"] == calm["progress"]["score"] != backup["progress"]["score"]
    assert sync["seconds"] >= 4 * 5 * 0.01  # 4 epochs of 6 steps, and no sleep is ever short

    for name, seconds in ("sync", 6), ("backup", 2), ("sync, no stragglers", 1):
        set_seconds(document, name, [seconds])
    text = verdict_on(redscope, document)
    assert text.startswith(
        "With stragglers of 10 ms, against sync without them, sync is 6 times as slow, and backup "
        "is 2 times as slow."
    )
    assert "Against sync with stragglers, backup is 3 times as fast for an epoch" in text
    set_seconds(document, "backup", [12])
    assert "backup is 0.5 times as fast for an epoch" in verdict_on(redscope, document)
    assert "two ranks" in hogwild("--stragglers", "turns", status=2).stderr


@pytest.mark.parametrize("options", ["--threads 1,2", "--scheme serial,hogwild"])
def test_a_vast_interval_does_not_stretch_the_axis(hogwild, redscope, tmp_path, options):
    document = hogwild.json("svm", "--generate", 500, "--runs", 2, "--repeats", 2, *options.split())
    for entry in document["contenders"]:
        entry["model_spread"], entry["model_spreads"] = 1e-4, [[0, 1e-7], [1, 0.1]]
    (tmp_path / "r.json").write_text(json.dumps(document))
    redscope("plot", "r.json", "-o", "r.gp")
    spreads = (tmp_path / "r.gp").read_text().split("How far runs end")[1]
    assert "cut at 1,000-fold" in spreads and "10²⁰" not in spreads
