"""Rounding modes, threads, traced values, and what else a run saves of its conditions."""

import pytest

TWO_THREADS = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}


@pytest.fixture
def open_mp(program):
    if not program("conditions")("threads").stdout:
        pytest.skip("built without OpenMP")


def rows_of(document):
    return [row for trace in document["traces"] for row in trace["window"]]


@pytest.mark.parametrize("mode, printed", [("nearest", "00"), ("up", "10"), ("down", "01")])
def test_the_mode_holds_in_all_threads_before_and_after_mpi_init(under, open_mp, mode, printed):
    run, document = under(
        f"observe --rounding {mode}", "conditions", "early_threads", env=TWO_THREADS
    )
    assert run.stdout.split() == 4 * [printed]
    conditions = document["conditions"]
    assert conditions["rounding"] == mode and not conditions["own_rounding"]
    assert conditions["threads"] == 2


def test_one_thread(under, open_mp):
    run, document = under("fix --one-thread", "conditions", "threads", env=TWO_THREADS)
    assert run.stdout == "00\n" and document["conditions"]["threads"] == 1


@pytest.mark.parametrize(
    "mode, task", [("nearest", "own_before"), ("nearest", "own_during"), ("zero", "own_after")]
)
def test_a_programs_own_mode_is_noticed(under, mode, task):
    assert under(f"observe --rounding {mode}", "conditions", task)[1]["conditions"]["own_rounding"]


def test_an_unknown_mode_is_refused(redscope):
    assert "up, down" in redscope("observe", "--rounding", "x", "--", "true", status=2).stderr


@pytest.mark.parametrize("mode", ["up", "down", "zero"])
def test_directed_rounding_is_not_wrong(under, mode):
    run, document = under(f"observe --rounding {mode}", "simulation", ranks=3)
    assert "WRONG" not in run.stderr and document["sites"][0]["max_ulps"] > 0
    assert not document["conditions"]["own_rounding"]


@pytest.mark.parametrize("count, block", [(5, 1), (5000, 5)])
@pytest.mark.parametrize(
    "command, ranks", [("observe", 1), ("observe", 3), ("perturb --traced", 3)]
)
def test_traced_values(under, command, ranks, count, block):
    _, document = under(command, "conditions", "arrays", count, ranks=ranks)
    sums = [sum(range(i + 1, i + block + 1)) / 8 for i in range(0, count, block)]
    assert [row[10:] for row in rows_of(document)] == 3 * [[ranks, False, sums, sums, sums, block]]


def test_fix_traces_the_calls_that_observe_does(under):
    observed = rows_of(under("observe", "simulation", ranks=3)[1])
    fixed = rows_of(under("fix --traced", "simulation", ranks=3)[1])
    assert [row[:3] for row in fixed] == [row[:3] for row in observed] != []
    assert all(row[12] == row[13] for row in fixed)


@pytest.mark.parametrize("value, depends", [("-1", False), ("-0", True), ("nan", True)])
def test_an_extreme_that_depends_on_order(under, value, depends):
    _, document = under("observe", "conditions", "greatest", value, ranks=2)
    assert document["conditions"]["order_dependent_extreme"] == depends


@pytest.mark.parametrize("task", ["long_double", "quadruple"])
def test_wide_sums_are_wrong_only_if_the_library_is(under, task):
    run, document = under("observe", "conditions", task, ranks=3)
    if not run.stdout:
        pytest.skip("the library lacks this type")
    is_wrong = run.stdout != "6.600000\n"
    assert ("WRONG: at 2 sites" in run.stderr) == is_wrong
    expected = [float(wrong["expected"]) for wrong in document.get("wrong_results", [])]
    assert expected == 2 * is_wrong * [6.6]
    assert [site["operands"] for site in document["sites"]] == 2 * ["wide"]
    assert all((site["max_ulps"] > 2) == is_wrong for site in document["sites"])


@pytest.mark.parametrize("command", ["observe", "fix"])
def test_a_crash_leaves_no_earlier_result(under, redscope, command):
    assert "unfinished" not in under(command, "conditions", "arrays", 1)[1]
    _, document = under(command, "conditions", "crash", status=None)
    assert document["unfinished"] and document["run"]["arguments"][-1] == "crash"
    assert "is unfinished" in redscope("report", "out.json", status=None).stdout


def test_sample_opens_the_sum_that_order_moves_most(under, redscope):
    _, document = under("fix --traced", "conditions", "movable", ranks=3)
    (site,) = document["sites"]
    assert (site["worst"]["element"], site["most_movable"]["element"]) == (0, 1)
    under("observe", "conditions", "movable", ranks=3)
    sampled = redscope.json("sample", "out.json", "--exhaustive")
    assert [result["value"] for result in sampled["families"]["rora"]["results"]] == [0, 1]
