"""What a stored document gains when it is loaded. test_golden.py checks that it loses nothing."""

import json
from pathlib import Path

import pytest

FIXTURES = Path(__file__).with_name("fixtures")


def stored(name):
    return json.loads((FIXTURES / f"{name}.json").read_text())


@pytest.fixture
def load(redscope, tmp_path):
    def run(document):
        (tmp_path / "r.json").write_text(json.dumps(document))
        return redscope.json("report", "r.json")

    return run


def test_vary_gains_its_source_and_what_was_compared(load):
    old = stored("vary")
    new = load(old)
    lines = len(old["output"])
    assert new["sources"] == [{"name": "standard output", "lines_before": 0, "lines": lines}]
    assert new["compared"] == {"files": [], "stdout": True, "stderr": False}


@pytest.mark.parametrize("option", ["--file", "--match=x", "--number", "--test"])
def test_what_vary_compared_is_not_guessed(load, option):
    old = stored("vary")
    old["run"]["arguments"].append(option)  # after "--", so it is the program's
    assert "compared" in load(old)
    old["run"]["arguments"].insert(1, option)
    assert "compared" not in load(old)


@pytest.mark.parametrize(
    "values, spread",
    [
        ([0.5, 2.0, -1.0], 3),
        ([0.0, -0.0], 0),
        (["inf", "inf"], 0),
        ([1.0, "-inf"], "inf"),
        ([1.0, "nan"], "inf"),
        ([1e308, -1e308], "inf"),
    ],
)
def test_a_number_gains_its_spread_and_noise_is_a_timing(load, values, spread):
    old = stored("vary")
    listed = [{"text": str(value), "value": value, "count": 1} for value in values]
    old["numbers"][0] |= {"noise": True, "values": listed}
    number = load(old)["numbers"][0]
    assert (number.get("spread", 0), number["timing"]) == (spread, True)


def test_noise_is_no_timing_where_the_document_says_what_was_compared(load):
    document = stored("vary-variables")
    document["numbers"][0]["noise"] = True
    document["numbers"][0].pop("timing", None)
    assert "timing" not in load(document)["numbers"][0]


@pytest.mark.parametrize(
    "name, key", [("observe", "sites"), ("fix", "sites"), ("blame", "culprits")]
)
def test_a_site_has_many_orders_from_three_ranks_on(load, name, key):
    old = stored(name)
    for ranks in 2, 3:
        old[key][0]["ranks"] = ranks
        assert load(old)[key][0]["many_orders"] == (ranks == 3)
    old[key][0]["many_orders"] = False
    assert not load(old)[key][0]["many_orders"]


@pytest.mark.parametrize("reason, is_old", [("an integer type", True), ("one-sided", False)])
def test_a_run_that_traced_only_sums_says_so(load, reason, is_old):
    old = stored("observe")
    old["uncovered"] = [{"call": "MPI_Reduce", "reason": reason, "can_round": False, "calls": 3}]
    assert load(old).get("only_float_sums", False) == is_old


def test_a_call_of_diff_is_at_its_first_element(load):
    assert [call["element"] for call in load(stored("diff"))["calls"]] == ["0", "0"]


def test_yardsticks_gain_their_workers(load):
    assert load(stored("hogwild"))["yardstick_workers"] == 8
    assert load(stored("hogwild-stragglers"))["yardstick_workers"] == 3
    assert load(stored("stale"))["yardstick_workers"] == stored("stale")["run"]["ranks"]
    assert "yardstick_workers" not in load(stored("hogwild-threads"))


def test_speculation_without_a_budget_gets_none(load):
    assert load(stored("speculation"))["budget"] == 0


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.json")), ids=lambda path: path.stem)
def test_an_upgraded_document_is_up_to_date(load, path):
    once = load(stored(path.stem))
    assert load(once) == once


@pytest.mark.parametrize("damage", [7, "text", [7], {"ranks": []}, [{"values": [7], "site": 7}]])
@pytest.mark.parametrize(
    "name, key",
    [
        ("vary", "numbers"),
        ("vary", "run"),
        ("observe", "sites"),
        ("observe", "uncovered"),
        ("diff", "calls"),
        ("stale", "contenders"),
        ("stale", "run"),
    ],
)
def test_damage_in_an_old_document_is_still_named(redscope, tmp_path, name, key, damage):
    (tmp_path / "r.json").write_text(json.dumps(stored(name) | {key: damage}))
    assert f'damaged: "{key}' in redscope("plot", "r.json", status=2).stderr
