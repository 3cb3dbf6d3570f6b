"""User ops, extremes, integers, wide reals, GPU memory and Python's sites."""

import csv
import json
import platform
import random
import re
import sys
from fractions import Fraction

import pytest


def lines_of(run, word):
    return [line.split(" ", 1)[1] for line in run.stdout.splitlines() if line.split()[0] == word]


def sites_of(document, operands):
    return [site for site in document["sites"] if site.get("operands") == operands]


def test_perturb_takes_any_legal_order_and_a_seed_keeps_its_sums(under):
    run, _ = under("perturb", "operands", "sums", "trees", "extremes", ranks=5)
    ordered, free = (set(lines_of(run, word)) for word in ("ordered", "any"))
    assert len(ordered) > 5 and {re.sub(r"\D", "", tree) for tree in ordered} == {"01234"}
    leaves = {re.sub(r"\D", "", tree) for tree in free}
    assert len(leaves) > 10 and all(sorted(order) == list("01234") for order in leaves)
    zeros, speeds, plain = (set(c) for c in zip(*map(str.split, lines_of(run, "max")), strict=True))
    assert zeros == {"0", "-0"} and "nan" in speeds and len(speeds) > 1 and plain == {"4.5"}

    mixed, _ = under("perturb --traced", "operands", "sums", ranks=5, env={"OPERANDS_SHIFT": "1"})
    assert lines_of(mixed, "sum") == lines_of(run, "sum") and len(set(lines_of(run, "sum"))) > 1


@pytest.mark.parametrize("ranks, tree", [(3, "((0,1),2)"), (6, "(((((0,1),2),3),4),5)")])
def test_fix_has_one_tree_and_the_extremes_of_ieee_754(under, ranks, tree):
    run, document = under("fix --traced", "operands", "trees", "extremes", ranks=ranks)
    assert set(lines_of(run, "ordered") + lines_of(run, "any")) == {tree}
    assert set(lines_of(run, "max")) == {f"0 nan {ranks - 0.5}"}
    assert lines_of(run, "min") == ["-0", "nan", "0.5"]
    assert lines_of(run, "minloc") == [f"-0 {10 - ranks}", f"nan {8 if ranks == 3 else 6}", "-1 2"]
    assert not document["uncovered"] and "wrong_results" not in document


def test_a_fortran_op_may_be_freed_while_its_call_is_pending(under):
    assert under("fix", "own_op", ranks=5)[0].stdout == "12345 T\n"


def test_blame_finds_a_users_op(redscope, program):
    launch = program("operands").command("integers", "trees", ranks=3)
    words = ["blame", "--runs", 2, "--match", "any", "--json", "-", "--", *launch]
    culprits = json.loads(redscope(*words, status=1).stdout)["culprits"]
    assert culprits and all("spell_tree" in str(culprit) for culprit in culprits)


def test_observe_checks_each_kind_and_diff_sees_an_integer(under, redscope, tmp_path):
    groups = ["padded", "extremes", "integers"]
    run, document = under("observe", "operands", *groups, ranks=4)
    assert lines_of(run, "padded") == ["6"] and not document["uncovered"]
    assert all(site["ranks_agree"] for site in document["sites"])
    assert [site["checks"]["can_move"] for site in sites_of(document, "extreme")] == 3 * [True]
    assert [site["checks"]["can_move"] for site in sites_of(document, "integer")] == 3 * [False]
    total, is_done, least = lines_of(run, "integers")[0].split()
    assert (total, is_done) == ("6", "0")
    wrong = [(entry["got"], entry["expected"]) for entry in document.get("wrong_results", [])]
    assert wrong == ([] if least == "0" else [(least, "0")])

    (tmp_path / "out.json").rename(tmp_path / "a.json")
    # In shared memory, MPICH would apply the op on one rank and broadcast its result.
    env = {"OPERANDS_SHIFT": "1", "MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM": "recursive_doubling"}
    env["MPIR_CVAR_DEVICE_COLLECTIVES"] = "none"
    run, document = under("observe", "operands", *groups, "uneven", ranks=4, env=env)
    assert sum(not site["ranks_agree"] for site in sites_of(document, "user_op")) == 1
    assert "DIFFER: at 1 site" in run.stderr
    assert redscope.json("diff", "a.json", "a.json")["matching_calls"] == 18
    found = redscope.json("diff", "a.json", "out.json", status=1)
    assert (found["cause"], found["matching_calls"]) == ("upstream", 15)
    assert [(call["element"], call["result"]) for call in found["calls"]] == [("1", 4), ("1", 8)]


def test_ok_is_only_for_results_that_were_checked(under, redscope, tmp_path):
    _, document = under("observe", "operands", "mass", "padded", "extremes", ranks=3)

    def checks(**changes):
        sites = [site | changes for site in document["sites"]]
        (tmp_path / "r.json").write_text(json.dumps(document | {"sites": sites}))
        redscope("plot", "r.json", "-o", "r.csv")
        words = [row["check"] for row in csv.DictReader((tmp_path / "r.csv").open())]
        return {site.get("operands", "sum"): word for site, word in zip(sites, words, strict=True)}

    assert checks() == {"sum": "ok", "extreme": "ok", "user_op": "alike"}
    assert checks(call="MPI_Reduce") == {"sum": "ok", "extreme": "ok", "user_op": "unchecked"}
    document["unfinished"] = True
    assert checks(call="MPI_Iallreduce") == {
        "sum": "legal",
        "extreme": "legal",
        "user_op": "unchecked",
    }


@pytest.mark.parametrize("command", ["observe", "perturb"])
def test_an_op_gets_a_short_call_whole(under, command):
    assert lines_of(under(command, "operands", "lists", ranks=5)[0], "list") == ["512345"]


@pytest.fixture
def observe(under, tmp_path):
    def run(name, *groups, options="", ranks=3, **settings):
        env = {f"OPERANDS_{key.upper()}": str(value) for key, value in settings.items()}
        under(f"observe --quiet {options}", "operands", *groups, ranks=ranks, env=env)
        return (tmp_path / "out.json").rename(tmp_path / name)

    return run


def test_timings_loads_and_padding_hide_no_gap_and_raise_no_alarm(observe, redscope):
    groups = ["timer", "padded", "mass"]
    first, again = observe("a", *groups), observe("b", *groups, padding=1)
    found = redscope.json("diff", first, again, status=3)
    assert (found["cause"], found["matching_calls"]) == ("none", 2)
    assert "find_slowest" in str(found["incidental"][0]["stack"])
    assert "find_slowest" in redscope("diff", first, again, first, status=3).stdout
    assert redscope.json("diff", first, observe("c", *groups, ranks=4), status=3)["cause"] == "none"
    for ranks in (3, 4):
        found = redscope.json("diff", first, observe("c", *groups, ranks=ranks, shift=1), status=1)
        assert [call["total"] for call in found["calls"]] == [0.1, 0.11]
        assert found["incidental"][0]["number"] == 0


def test_a_timing_outside_the_window_is_no_gap_and_no_all_clear(observe, redscope):
    first, again = (observe(name, "timer", "mass", options="--trace-from 2") for name in "ab")
    found = redscope.json("diff", first, again, status=3)
    assert found["cause"] == "none" and found["incidental_gap"] and "incidental" not in found


def test_a_gap_in_a_users_op_is_never_cleared(observe, redscope):
    first, shifted = observe("a", "own_mass"), observe("b", "own_mass", shift=1)
    assert redscope.json("diff", first, shifted, status=1)["cause"] == "upstream"
    up = observe("up", "own_mass", options="--rounding up")
    found = redscope.json("diff", first, shifted, up, first, status=3)
    assert found["unsettled"][0]["call"] == 0


def test_diff_takes_a_run_of_the_release_that_traced_only_sums(observe, redscope):
    old = observe("old", "mass")
    document = json.loads(old.read_text())
    document["uncovered"] = [
        {"call": "MPI_Allreduce", "reason": "an integer type", "can_round": False, "calls": 3}
    ]
    old.write_text(json.dumps(document))
    assert redscope.json("diff", old, observe("new", "integers", "mass"))["matching_calls"] == 1
    found = redscope.json("diff", old, observe("new", "integers", "mass", shift=1), status=1)
    assert [call["total"] for call in found["calls"]] == [0.1, 0.11]


def test_explain_finds_the_order_behind_a_maximum_with_a_nan(redscope, program):
    launch = [word if word != "77" else "{}" for word in program("operands").command(ranks=77)]
    words = ["explain", "--over", "3,4", "--json", "-", "--"]
    found = json.loads(redscope(*words, *launch, "nan").stdout)
    assert (found["verdict"], found["causes"]) == ("rounding", ["reduction-order"])
    found = json.loads(redscope(*words, *launch, "nan", "padded", status=None).stdout)
    assert found["verdict"] in ("inconclusive", "not-rounding")


def rounded(value, digits):
    """Sign, biased exponent and significand of the nearest number with 15 exponent bits."""
    size = abs(value)
    exponent = max(size.numerator.bit_length() - size.denominator.bit_length(), -16382)
    exponent -= size < Fraction(2) ** exponent and exponent > -16382
    significand = round(size / Fraction(2) ** (exponent - digits + 1))
    if significand >> digits:
        significand, exponent = significand >> 1, exponent + 1
    if exponent > 16383:
        return value < 0, 32767, 1 << digits - 1
    return value < 0, (exponent + 16383) * (significand >> digits - 1), significand


def encoded(value, digits):
    sign, exponent, significand = rounded(value, digits)
    width = 64 if digits == 64 else 112  # the x87 stores the leading bit
    return (((sign << 15 | exponent) << width) | significand % (1 << width)).to_bytes(16, "little")


def hard_columns(digits, ranks):
    draw, two = random.Random(digits), Fraction(2)
    huge = (two**digits - 1) * two ** (16384 - digits)
    columns = [
        [1, two**-digits, two**-9000, 0, 0],  # a tie that the last term breaks
        [1, two**-digits, -(two**-9000), 0, 0],
        [huge, huge, -huge, -huge, 3],
        [huge, huge, 0, 0, 0],
        [two**-16400, 5, two**-16400, -5, 0],
        [7, -7, 0, 0, 0],
    ]
    for spread in 300 * [2, digits, 4 * digits]:
        bits = draw.choice([2, digits])
        scales = [two ** draw.randrange(spread) for _ in range(ranks)]
        columns.append([draw.choice([-1, 1]) * draw.getrandbits(bits) * s for s in scales])
    return [[Fraction(value) for value in column] for column in columns]


def test_fix_rounds_wide_sums_once(under, tmp_path):
    long_double = 64 if platform.machine() == "x86_64" else 113
    expected = {}
    for name, digits in {
        "long_double": long_double,
        "complex": long_double,
        "quadruple": 113,
    }.items():
        columns = hard_columns(digits, 5)
        for rank in range(5):
            row = b"".join(encoded(column[rank], digits) for column in columns)
            (tmp_path / f"{name}.{rank}").write_bytes(row)
        expected[f"{name}.sums"] = b"".join(encoded(sum(column), digits) for column in columns)
    _, document = under("fix --traced --rounding up", "operands", "wide", ranks=5)
    sums = {path.name: path.read_bytes() for path in tmp_path.glob("*.sums")}
    assert len(sums) >= 2 and sums == {name: expected[name] for name in sums}
    assert [site["max_ulps"] for site in sites_of(document, "wide")] == len(sums) * [0]


@pytest.mark.parametrize("command", ["fix", "observe"])
def test_cuda_memory_is_staged(under, libraries, command):
    driver = {"LD_PRELOAD": str(libraries / "stand_ins" / "libcuda.so")}
    run, document = under(command, "operands", "device", ranks=3, env=driver)
    assert lines_of(run, "located") == ["2.5"] and not document["uncovered"]
    sums = lines_of(run, "device")
    if command == "fix":
        assert sums == 8 * ["1"]
    else:
        traced = [row[8:10] for row in document["traces"][0]["window"][:8]]
        assert [total for total, _ in traced] == 8 * [1]
        assert {result for _, result in traced} <= {0, 1} and set(sums) <= {"0", "1"}
        assert "WRONG" not in run.stderr


def test_other_gpu_memory_goes_to_the_library(under, libraries):
    runtime = {"LD_PRELOAD": str(libraries / "stand_ins" / "libamdhip64.so")}
    run, document = under("fix", "operands", "device", ranks=3, env=runtime)
    assert lines_of(run, "located") == ["2.5"] and set(lines_of(run, "device")) <= {"0", "1"}
    uncovered = {entry["call"]: entry["calls"] for entry in document["uncovered"]}
    assert uncovered == {"MPI_Allreduce": 5, "MPI_Iallreduce": 4}
    assert [site["changed_calls"] for site in document["sites"]] == [1]


def test_a_python_site_is_a_line_of_the_script(under, system_mpi, tmp_path):
    (tmp_path / "solver.py").write_text(
        """import numpy as np
from mpi4py import MPI
def total(op=MPI.SUM):
    x = np.array([[1, 1e16, -1e16][MPI.COMM_WORLD.rank]], float)
    MPI.COMM_WORLD.Allreduce(MPI.IN_PLACE, x, op)
    return x[0]
def add(a, b, datatype):
    np.frombuffer(b)[:] += np.frombuffer(a)
first = [total() for _ in range(200)][-1]
second = total()
third = total(MPI.Op.Create(add, commute=True))
if MPI.COMM_WORLD.rank == 0:
    print(first, second, third)
"""
    )
    run, document = under("observe", sys.executable, "solver.py", ranks=3)
    sites = {site["stack"][-1]["line"]: site for site in document["sites"]}
    assert {line: site["calls"] for line, site in sites.items()} == {9: 200, 10: 1, 11: 1}
    assert "total (solver.py:5) ← solver.py:10" in run.stderr
    command = f"fix --sites {sites[10]['id']} --elsewhere canon"
    assert under(command, sys.executable, "solver.py", ranks=3)[0].stdout == "0.0 1.0 0.0\n"
