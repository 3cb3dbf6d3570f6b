"""Training on the parameter table."""

import math

import pytest
from training_documents import named, set_seconds, verdict_on


@pytest.fixture
def stale(tool):
    return tool("redscope-stale")


@pytest.mark.parametrize("ranks, slack, wpc", [(1, 0, 1), (3, 0, 0.3), (5, 2, 1)])
def test_lda_finds_the_planted_topics(stale, ranks, slack, wpc):
    options = "--generate", 400, "--epochs", 60, "--slack", slack, "--wpc", wpc
    document = stale.json("lda", *options, ranks=ranks)
    pure = [topic for topic in document["top_words"] if len({int(w) % 10 for w in topic}) == 1]
    assert len(pure) >= 6
    assert document["log_likelihood"][-1] > document["log_likelihood"][0]
    assert len(document["log_likelihood"]) == 1 + math.ceil(60 / wpc)
    assert document["max_staleness"] <= slack and (document["bytes_sent"] > 0) == (ranks > 1)


@pytest.mark.parametrize("slack", [0, 1])
def test_the_likelihood_of_one_token_on_more_ranks_than_rows(stale, tmp_path, slack):
    (tmp_path / "one").write_text("1\n2\n1\n1 2 1\n")
    document = stale.json("lda", "one", "--topics", 4, "--epochs", 2, "--slack", slack, ranks=5)
    assert document["log_likelihood"] == pytest.approx([math.log(1 / 4 / 2)] * 3)


def test_a_straggler_makes_reads_stale_up_to_the_slack(stale):
    options = "--slack", 2, "--stragglers", "turns", "--delay", 0.2, "--wpc", 0.25
    document = stale.json("--generate", 100, "--epochs", 2, *options, ranks=3)
    assert document["max_staleness"] == 2
    late, calm = (entry["runs"][0] for entry in document["contenders"])
    assert 0.5 <= late["max_work_lacked"] < late["staleness_bound"] == 0.75
    assert (late["delay"], calm["delay"], calm["slack"]) == (0.2, 0, 2)


def test_completion_nears_the_planted_noise(stale):
    for slack in (0, 2):
        document = stale.json("completion", "--generate", 10_000, "--slack", slack, ranks=3)
        assert document["test_rmse"] < 0.6  # the noise is 0.3, and the mean gives 1


@pytest.mark.parametrize("experiment", ["sweep", "pairs", "stragglers", "traffic"])
def test_each_experiment_is_drawn_with_its_yardsticks(stale, tmp_path, experiment):
    options = "--generate", 1000, "--epochs", 4, "--runs", 2, "--experiment", experiment
    entries = stale.json("completion", *options, "--plot", "e.svg", ranks=3)["contenders"]
    assert (
        entries[0]["model_spread"] == 0 < entries[-2]["model_spread"] < entries[-1]["model_spread"]
    )
    assert "BSP, random trees" in (tmp_path / "e.svg").read_text()


def test_divergence_and_bad_usage(stale):
    assert "diverged" in stale("completion", "--step", 50, "--slack", 1, ranks=2, status=1).stdout
    assert "above 0" in stale("--wpc", 0, ranks=3, status=2).stderr
    assert "million clocks" in stale("--wpc", 1e-9, ranks=3, status=2).stderr


def test_counts_go_past_those_of_a_float(stale, tmp_path):
    tokens = 36_000_000  # of one word in one document, so each of two topics has over 2^24
    (tmp_path / "long").write_text(f"1\n1\n1\n1 1 {tokens}\n")
    document = stale.json("lda", "long", "--topics", 2, "--epochs", 1)
    # For counts near a half each, Stirling's formula gives this but for terms of about log(tokens).
    assert document["log_likelihood"] == pytest.approx([-tokens * math.log(2)] * 2, abs=50)


def test_a_read_past_its_bound_is_a_finding(stale, redscope, tmp_path):
    document = stale.json("--generate", 100, "--epochs", 4, "--wpc", 2, "--plot", "s.svg", ranks=3)
    run = document["contenders"][0]["runs"][0]
    assert run["max_work_lacked"] == pytest.approx(2 - 1 / 34)  # 34 documents, the last one's read
    assert "wpc × (slack + 1)" in (tmp_path / "s.svg").read_text()
    assert "bound" not in verdict_on(redscope, document)
    run["max_work_lacked"] = 2.5
    assert verdict_on(redscope, document).startswith("Under A-BSP wpc 2, a read lacked 2.5 passes")


@pytest.mark.parametrize("ranks, words", [(2, "not covered: two workers"), (3, "over 3 workers")])
def test_the_yardsticks_have_the_ranks_and_clocks_of_the_run(stale, redscope, ranks, words):
    options = "--generate", 1000, "--epochs", 4, "--runs", 2, "--wpc", 0.5, "--slack", 1
    document = stale.json("completion", *options, ranks=ranks)
    assert named(document, "A-BSP wpc 0.5, random trees")["runs"][0]["wpc"] == 0.5
    assert words in verdict_on(redscope, document)


def set_course(document, name, scores):
    for run in named(document, name)["runs"]:
        run["progress"]["score"], run["quality"] = scores, scores[-1]


def test_the_verdict_leads_with_what_slack_did(stale, redscope):
    document = stale.json("--generate", 100, "--epochs", 4, "--slack", 2, "--repeats", 3, ranks=3)
    set_course(document, "SSP slack 2", [-90, -80, -70, -60, -50])
    set_course(document, "BSP", [-90, -50, -40, -30, -20])  # at -70 after half a pass, not two
    set_seconds(document, "BSP", [8, 16, 24])
    set_seconds(document, "SSP slack 2", [4, 8, 12])
    assert verdict_on(redscope, document).startswith(
        "Against BSP, SSP slack 2 is 0.5 times as fast to the goal (0.5 to 0.5): a pass is 0.5 "
        "times as long (0.5 to 0.5), and the passes needed are 4 times as many (4 to 4). "
        "The log-likelihood falls from -20 (BSP) to -50 (SSP slack 2)"
    )
    set_seconds(document, "SSP slack 2", [1, 2, 3])
    assert "SSP slack 2 is 2 times as fast to the goal" in verdict_on(redscope, document)
    set_seconds(document, "SSP slack 2", [0.5, 2, 7])
    assert "SSP slack 2 is not clearly different" in verdict_on(redscope, document)


def test_a_wider_gap_in_noisy_runs_does_not_contradict_a_clear_one(stale, redscope):
    options = "--generate", 100, "--epochs", 4, "--experiment", "sweep", "--runs", 2
    document = stale.json(*options, ranks=3)
    for entry in document["contenders"]:
        for run in entry["runs"]:
            run["quality"] = -25 if entry["name"] == "SSP slack 1" else -20
    named(document, "SSP slack 3")["runs"][0]["quality"] = -40
    text = verdict_on(redscope, document)
    assert "falls from -20 (BSP) to -25 (SSP slack 1)." in text
    assert "A wider gap in the log-likelihood, to -30 (SSP slack 3), is not clear" in text


def test_the_verdict_leads_with_what_stragglers_cost(stale, redscope):
    options = "--generate", 100, "--epochs", 4, "--experiment", "stragglers", "--runs", 1
    document = stale.json(*options, ranks=3)
    names = [entry["name"] for entry in document["contenders"]]
    for name in names:
        set_course(document, name, [-90, -80, -70, -60, -50])
        set_seconds(document, name, [2 if "SSP" in name else 1])
    set_seconds(document, names[-2], [6])
    set_seconds(document, names[-1], [3])
    text = verdict_on(redscope, document)
    assert text.startswith("With stragglers of")
    assert "a pass is 6 times as long under BSP, and 1.5 times as long under SSP slack 3." in text
    assert (
        "Against BSP, SSP slack 3 is 2 times as fast to the goal with stragglers, and 0.5 times as "
        "fast to the goal without." in text
    )
    set_course(document, names[-1], [-90, -89, -88, -87, -86])
    assert "SSP slack 3 is short of the goal with stragglers" in verdict_on(redscope, document)


def test_the_verdicts_of_pairs_and_traffic(stale, redscope):
    options = "--generate", 100, "--epochs", 4, "--runs", 1, "--experiment"
    traffic = verdict_on(redscope, stale.json(*options, "traffic", ranks=3))
    assert traffic.startswith("Against wpc 2, the traffic at wpc 0.125 is 16 times as large under")
    assert verdict_on(redscope, stale.json(*options, "traffic")).startswith(
        "One rank sends nothing"
    )

    document = stale.json(*options, "pairs")
    for entry, seconds in zip(document["contenders"], [6, 2, 6, 3, 6, 12], strict=True):
        passes = entry["runs"][0]["progress"]["passes"]
        set_course(document, entry["name"], [10 * done - 90 for done in passes])
        set_seconds(document, entry["name"], [seconds])
    assert verdict_on(redscope, document).startswith(
        "Against A-BSP with the same bound on staleness, SSP is 3 times as fast to the goal at a "
        "bound of 1; 2 times as fast to the goal at a bound of 2; 0.5 times as fast to the goal at"
    )
