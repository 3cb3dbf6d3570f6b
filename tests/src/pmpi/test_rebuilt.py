"""The interposer in a program that redscope compile has built; rebuilt.cpp stands in for one."""

import json
import re

import pytest

EVERY_CASE = re.compile(r"(288|432) cases are exact\n")


@pytest.mark.parametrize("ranks", [1, 2, 3, 5])
def test_every_call_gives_the_exact_sum_of_the_sums_behind_its_operands(program, ranks):
    assert EVERY_CASE.fullmatch(program("rebuilt")("calls", ranks=ranks).stdout)


@pytest.mark.parametrize("command", ["observe --rounding up", "perturb --traced"])
def test_every_mode_leaves_them_exact_and_blames_no_library(under, command):
    done, result = under(command, "rebuilt", "calls", ranks=3)
    assert EVERY_CASE.fullmatch(done.stdout)
    assert result["rebuilt"]
    assert {(s["beyond_rounding"], s["ranks_agree"]) for s in result["sites"]} == {(False, True)}
    changed = [site for site in result["sites"] if site["changed_calls"] > 0]
    assert {site.get("operands") for site in changed} == (
        {"extreme"} if "perturb" in command else set()
    )
    assert "no order moves them" in " ".join(done.stderr.split())
    assert "WRONG" not in done.stderr
    assert ("other calls took another order" in " ".join(done.stderr.split())) == bool(changed)


def test_a_plain_run_is_silent_and_the_same_on_any_rank_count(program, tmp_path):
    runs = [program("rebuilt")("steps", ranks=ranks) for ranks in (1, 4, 17)]
    assert len({run.stdout for run in runs}) == 1 and runs[0].stdout.count("step") == 5
    assert [run.stderr for run in runs] == [""] * 3
    assert list(tmp_path.iterdir()) == []


def test_the_run_lists_what_may_still_depend_on_the_rank_count(program, tmp_path):
    heading, *lines = program("rebuilt")("inexact", ranks=3).stderr.splitlines()
    assert heading.endswith("may still depend on the layout, because of:")
    expected = [
        r"sum_over_ranks \(rebuilt.cpp:\d+\) ← with_a_plain.*: 3 calls of MPI_Allreduce .*no exact",
        r"with_long_doubles .*: 1 call of MPI_Allreduce \(another type",
        r"with_a_product .*\(a product\)",
        r"with_too_many_sums .*MPI_Iallreduce \(more exact sums than",
    ]
    assert len(lines) == len(expected)
    assert all(any(re.search(pattern, line) for line in lines) for pattern in expected), lines
    assert list(tmp_path.iterdir()) == []
    assert program("rebuilt")("inexact", ranks=3, env={"REDSCOPE_QUIET": "1"}).stderr == ""


@pytest.mark.parametrize("command", ["observe", "fix"])
def test_the_list_is_saved_and_reported(under, command):
    done, result = under(command, "rebuilt", "plain", ranks=3)
    assert sum(entry["calls"] for entry in result["inexact"]) == 3
    assert result["inexact"][0]["stack"][0]["file"].endswith("rebuilt.cpp")
    assert "listed as inexact may still depend" in " ".join(done.stderr.split())


def test_one_rebuilt_program_makes_the_whole_job_exact(program, tmp_path):
    rebuilt, linked = program("rebuilt"), program("rebuilt_without_runtime")
    done = linked("plain", ":", "-n", 2, rebuilt.path, "plain", ranks=1)
    assert done.stdout == "plain 4.5\n"  # 3 calls of 0 + 0.5 + 1; rank 0's own sum is not seen
    assert "no exact sum behind it" in done.stderr
    assert list(tmp_path.iterdir()) == []
    linked("plain", ranks=2)
    assert "rebuilt" not in json.loads((tmp_path / "redscope-observe.json").read_text())


def test_a_flipped_operand_is_not_hidden_by_the_sum_behind_it(program, under):
    flip = "perturb --reducer exact --flip operand --flip-call 3 --flip-bit 51"
    plain = program("rebuilt")("steps", ranks=1).stdout.splitlines()
    flipped = under(flip, "rebuilt", "steps", ranks=1)[0].stdout.splitlines()
    assert [a == b for a, b in zip(plain, flipped, strict=True)] == [True, False, True, True, True]


def test_diff_and_explain_find_only_real_differences(redscope, program):
    path = program("rebuilt").path
    for name, ranks, fault in (("3", 3, -1), ("4", 4, -1), ("faulty", 4, 3)):
        redscope("observe", "--quiet", "--json", name, "--", path, "steps", fault, ranks=ranks)
    assert "agree in all 10 calls" in redscope("diff", "3", "4").stdout
    assert redscope.json("diff", "3", "faulty", status=1)["matching_calls"] == 6
    line = program("rebuilt").command("steps", 3, ranks="{}")
    verdict = redscope("explain", "--over", "3,4", "--", *line, status=1).stdout
    assert "NOT ROUNDING. It starts at reduction 6" in verdict and "library" not in verdict
