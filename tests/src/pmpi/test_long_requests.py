"""Long non-blocking calls, which no rank gathers whole. Blocking ones take other routes."""

import pytest

CALLS = ["allreduce", "reduce", "scatter", "scan", "exscan"]
KINDS = [call + suffix for call in CALLS for suffix in ("", "-float", "-complex")]
PAST_GATHERING = 2**28 // 8 // 3 + 1  # doubles on each of three ranks


def rows_of(document):
    """In order, without their site and clock."""
    rows = [row for trace in document["traces"] for row in trace["window"]]
    return [row[2:] for row in sorted(rows, key=lambda row: row[1])]


@pytest.mark.parametrize("wild", [{}, {"WILD": "1"}])
@pytest.mark.parametrize("ranks", [8, 11])
def test_fix_gives_the_exact_sums_though_one_rank_alone_waits(under, ranks, wild):
    run, document = under("fix", "long_requests", 9001, *KINDS, ranks=ranks, env=wild)
    assert run.stdout.split() == ["0"] * len(KINDS)
    assert sum(site["changed_calls"] for site in document["sites"]) == 2 * len(KINDS)


def test_order_moves_those_sums(program, force):
    run = program("long_requests")(9001, "allreduce", ranks=11, env=force("allreduce", 1))
    assert int(run.stdout) > 0


def test_observe_finds_what_it_finds_in_a_blocking_call(under):
    kinds = "allreduce", "reduce-float", "allreduce-complex", "max"
    _, document = under("observe", "long_requests", 9001, *kinds, ranks=9, env={"WILD": "1"})
    rows = rows_of(document)
    assert len(rows) == 2 * len(kinds)
    for early, late in zip(rows[::2], rows[1::2], strict=True):
        same = [0, 1, 3, 4, 5, 6, 8, 9, 10, 12, 13]  # all but the results
        assert [early[i] for i in same] == [late[i] for i in same]
    assert rows[-2] == rows[-1]
    for site in document["sites"]:
        assert site["ranks_agree"] and not site["beyond_rounding"]


@pytest.mark.parametrize("fault", ["wrong", "disagree"])
def test_observe_finds_a_bad_result(under, fault):
    env = {"MPI_FAULT_CALL": "0"}
    _, document = under(
        "observe", "long_requests", 9001, "allreduce", ranks=8, fault=fault, env=env
    )
    found = {
        site["call"]: site["beyond_rounding"] if fault == "wrong" else not site["ranks_agree"]
        for site in document["sites"]
    }
    assert found == {"MPI_Iallreduce": True, "MPI_Allreduce": False}


def test_calls_of_any_length_are_covered(under):
    run, document = under("fix", "long_requests", PAST_GATHERING, "allreduce", ranks=3)
    assert (run.stdout.split(), document["uncovered"]) == (["0"], [])
    _, document = under("observe", "long_requests", PAST_GATHERING, "scatter", "exscan", ranks=3)
    assert document["uncovered"] == []
    rows = rows_of(document)
    assert [row[1] for row in rows[::2]] == [row[1] for row in rows[1::2]]
    for site in document["sites"]:
        assert not site["beyond_rounding"] and sum(site["histogram"]) >= PAST_GATHERING
    _, document = under("perturb", "long_requests", PAST_GATHERING, "reduce", ranks=3)
    assert [call["call"] for call in document["uncovered"]] == ["MPI_Ireduce"]


def test_so_are_a_rebuilt_programs(program, under):
    assert "more exact sums than" in program("rebuilt")("long", ranks=3).stderr
    _, result = under("observe", "rebuilt", "long", ranks=3)
    assert result["uncovered"] == []
    assert [(s["beyond_rounding"], s["ranks_agree"]) for s in result["sites"]] == [(False, True)]
