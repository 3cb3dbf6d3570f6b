"""Every covered call, from every binding, against Python's own arithmetic."""

import math
import sys
from functools import cache, reduce
from operator import add

import pytest

ALLREDUCE, REDUCE, SCATTER, SCATTER_BLOCK, SCAN, EXSCAN = range(6)


def canon(terms):
    return reduce(add, terms)


def results_in(folder, ranks):
    return [(folder / f"results.{rank}").read_text() for rank in range(ranks)]


def check_results(folder, ranks, count, combine):
    @cache
    def sums(first, last):
        return [
            combine([(-1.0) ** r / (3 + r + 7 * i) for r in range(first, last)])
            for i in range(count)
        ]

    for rank, text in enumerate(results_in(folder, ranks)):
        share = count // ranks
        whole = sums(0, ranks)
        wanted = {
            ALLREDUCE: whole,
            REDUCE: whole if rank == ranks - 1 else [],
            SCATTER: whole[:1] if rank == 0 else whole[1:] if rank == ranks - 1 else [],
            SCATTER_BLOCK: whole[rank * share :][:share],
            SCAN: sums(0, rank + 1),
            EXSCAN: sums(0, max(rank, 1)),  # rank 0 keeps its operands
        }
        assert len(text.splitlines()) == 24
        for which, *values in map(str.split, text.splitlines()):
            assert list(map(float.fromhex, values)) == wanted[int(which)], (rank, which)


@pytest.mark.parametrize("ranks, count", [(3, 3), (5, 2001), (8, 17), (17, 17)])
def test_fix_and_perturb_give_their_reducers_bits(under, tmp_path, ranks, count):
    run, document = under("fix", "every_call", count, ranks=ranks)
    check_results(tmp_path, ranks, count, math.fsum)
    assert float.fromhex(run.stdout) == 2**-30
    assert "depend on the rank count" in " ".join(run.stderr.split())
    assert len(document["sites"]) == 12 and document["uncovered"] == []
    under("perturb --reducer canon", "every_call", count, ranks=ranks)
    check_results(tmp_path, ranks, count, canon)


@pytest.mark.parametrize("ranks, count", [(1, 1), (3, 3), (5, 2001), (8, 17)])
def test_observe_changes_no_bit(under, program, tmp_path, ranks, count):
    plain = program("every_call")(count, ranks=ranks).stdout, results_in(tmp_path, ranks)
    run, document = under("observe", "every_call", count, ranks=ranks)
    assert (run.stdout, results_in(tmp_path, ranks)) == plain
    assert sum(site["calls"] for site in document["sites"]) == 25
    measured = [site for site in document["sites"] if "worst" in site]
    assert ranks == 1 or measured == document["sites"]
    assert all(site["ranks_agree"] and not site["beyond_rounding"] for site in measured)


def test_a_seed_repeats_and_another_differs(under, tmp_path):
    seen = []
    for options in ("--seed 1", "--seed 1", "--seed 2", "--reducer two-level"):
        under(f"perturb {options}", "every_call", 50, ranks=5)
        seen.append(results_in(tmp_path, 5))
    assert seen[0] == seen[1] != seen[2] != seen[3]


def test_a_revealed_order_is_replayed_where_it_fits(redscope, under, force, program, tmp_path):
    ring = force("allreduce", 4)
    redscope("reveal", "--count", 50, "--json", "ring.json", ranks=5, env=ring)
    program("every_call")(50, ranks=5, env=ring)
    on_the_cluster = results_in(tmp_path, 5)[0].splitlines()[0]
    _, document = under("perturb --reducer ring.json", "every_call", 50, ranks=5)
    assert results_in(tmp_path, 5)[0].splitlines()[0] == on_the_cluster
    assert ["another count" in entry["reason"] for entry in document["uncovered"]] == [True]


def test_linking_and_variables_are_enough(program, tmp_path):
    run = program("every_call_linked")(5, ranks=3, env={"REDSCOPE_MODE": "fix"})
    check_results(tmp_path, 3, 5, math.fsum)
    assert "25 of 25" in run.stderr
    assert program("every_call_linked")(5, ranks=3, env={"REDSCOPE_MODE": "off"}).stderr == ""
    assert (
        "REDSCOPE_SEED"
        in program("every_call_linked")(5, ranks=3, env={"REDSCOPE_SEED": "x"}, status=2).stderr
    )


@pytest.mark.parametrize("binding", ["mpif_h", "use_mpi", "mpi_f08"])
def test_fortran(redscope, under, program, binding):
    name = f"fortran_{binding}"
    rest = ["3.0", "3.0", "1.0", "3.0"]
    run, document = under("fix", name, ranks=3)
    assert run.stdout.split() == ["1.0"] * 14 + rest
    assert {entry["reason"] for entry in document["uncovered"]} == {"one-sided"}
    assert under("perturb --reducer canon", name, ranks=3)[0].stdout.split() == ["0.0"] * 14 + rest
    under("observe", name, "abort", ranks=3, status=7)
    # All ranks abort, and the last to save may be killed before it has named the frames.
    document = redscope.json("report", "out.json")
    assert sum(site["calls"] for site in document["sites"]) == 17
    assert any(frame["file"].endswith("every_call.F90") for frame in document["sites"][0]["stack"])
    assert under("observe", name, ranks=3)[0].stdout == program(name)(ranks=3).stdout


def test_mpi4py(under, system_mpi):
    script = """if True:
        import numpy as np
        from mpi4py import MPI
        world = MPI.COMM_WORLD
        x = np.array([[1, 1e16, -1e16, 0][world.rank]], float)
        pair = np.array([world.rank, 1.0])
        request = world.Iallreduce(MPI.IN_PLACE, pair)
        world.Allreduce(MPI.IN_PLACE, x)
        request.Wait()
        if world.rank == 0:
            print(x[0], *pair)"""
    assert under("fix", sys.executable, "-c", script, ranks=4)[0].stdout == "1.0 6.0 4.0\n"
    run, document = under("observe", sys.executable, "-c", script, ranks=4)
    assert run.stdout.endswith(" 6.0 4.0\n") and len(document["sites"]) == 2


def test_persistent_and_large_count_reductions(under, program, is_open_mpi):
    options = ["any order"] if is_open_mpi else []
    plain = program("persistent")(*options, ranks=3).stdout
    if not plain:
        pytest.skip("this library has neither")
    fixed, _ = under("fix", "persistent", *options, ranks=3)
    assert set(fixed.stdout.split()) == {"0x1p-60"} != set(plain.split())
    observed, document = under("observe", "persistent", *options, ranks=3)
    assert observed.stdout == plain and not document["uncovered"]
    assert sum(site["calls"] for site in document["sites"]) >= len(plain.split())
    assert not any(site["beyond_rounding"] for site in document["sites"])
