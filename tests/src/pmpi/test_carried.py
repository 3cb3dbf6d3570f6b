"""Residuals travel with the messages of a rebuilt job; carried.cpp stands in for one."""

import re

import pytest

LOST = "some totals may have been received without their residuals"


def note_of(done):
    assert done.stdout == "done\n"
    heading, *lines = done.stderr.splitlines() or [""]
    assert "may still depend on the layout" in heading or done.stderr == ""
    return [line.strip() for line in lines]


@pytest.mark.parametrize("task", ["messages", "movements"])
@pytest.mark.parametrize("ranks", [1, 2, 3, 7])
def test_residuals_reach_the_totals_that_mpi_moves(program, task, ranks):
    assert note_of(program("carried")(task, ranks=ranks)) == []


@pytest.mark.parametrize("binding", ["mpif_h", "use_mpi", "mpi_f08"])
def test_they_do_so_in_fortran(program, binding):
    assert note_of(program(f"carried_{binding}")(ranks=3)) == []


def test_they_do_so_on_communicators_with_the_same_members(program):
    assert note_of(program("carried")("twins", ranks=3)) == []


def test_they_do_so_on_several_threads(program):
    assert note_of(program("carried")("threads", ranks=3)) == []


@pytest.mark.parametrize("command", [["carried", "messages"], ["carried_use_mpi"]])
def test_they_do_so_while_arrivals_are_followed(under, command):
    done, result = under("observe --quiet", *command, ranks=3)
    assert done.stdout == "done\n" and result["arrivals"] and "inexact" not in result


@pytest.mark.parametrize(("call", "note"), [("send", []), ("receive", [LOST]), ("wait", [LOST])])
def test_a_call_past_the_interposer_loses_only_its_own_residuals(program, call, note):
    assert note_of(program("carried")("past", call, ranks=3)) == note


def test_companions_stop_piling_up_at_a_rank_that_takes_none(program):
    lost, left = note_of(program("carried")("flood", ranks=2))
    assert lost == LOST and "calls of MPI_Send (it sent totals without" in left


@pytest.mark.parametrize("task", ["errors", "device", "freed"])
def test_a_buffer_that_cannot_take_them_is_noted(program, task):
    assert note_of(program("carried")(task, ranks=3)) == [LOST]


def test_so_is_a_rank_that_is_not_rebuilt(program):
    plain = program("carried_without_runtime").path
    done = program("carried")("broadcast", ":", "-n", 2, plain, "broadcast", ranks=1)
    assert note_of(done) == [LOST]


def test_other_routes_are_listed_if_they_leave_an_amount_behind(program):
    lines = note_of(program("carried")("others", ranks=3))
    pattern = r".*carried.cpp:\d+.*: 1 call of (\w+) \(it sent totals without their residuals\)"
    assert sorted(re.sub(pattern, r"\1", line) for line in lines) == ["MPI_Iallgather", "MPI_Put"]


def test_the_note_has_the_doubts_of_all_ranks_once(program):
    lines = ["all.c:7: a common doubt", *(f"own.c:{n}: a rare doubt" for n in (1, 2, 3))]
    assert note_of(program("carried")("doubts", ranks=3)) == lines
    assert note_of(program("carried")("doubts", "sum", ranks=3)) == ["a doubt about sums", *lines]
    assert note_of(program("carried")("doubts", ranks=3, env={"REDSCOPE_QUIET": "1"})) == []


def test_the_note_is_brief_and_the_result_has_all(redscope, program, under):
    lines = note_of(program("carried")("doubts", ranks=9))
    assert len(lines) == 7 and lines[-1].startswith("and 4 more")
    done, result = under("fix", "carried", "doubts", ranks=9)
    assert len({entry["where"] for entry in result["inexact"]}) == 10
    assert "own.c:9: a rare doubt" in done.stderr
    assert lines[0] in redscope("report", "--inexact", "--quiet", "out.json").stderr
