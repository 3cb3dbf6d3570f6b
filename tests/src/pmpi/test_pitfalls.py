"""Legal programs that hang or break under a careless interposer."""

import re
import subprocess

import pytest

MODES = ["observe", "perturb", "fix --sites 000000000000 --elsewhere two-level"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "case",
    [
        "interleaved",
        "overtaken",
        "threads",
        "traps",
        "attributes",
        "communicators",
        "odd_arguments",
    ],
)
def test_the_program_sees_no_harm(under, mode, case):
    run, document = under(mode, "pitfalls", case, ranks=4 if case == "interleaved" else 3)
    assert document["sites"] and "only_rank" not in document
    assert ("never reached" in run.stderr) == ("--sites" in mode)


def test_many_ranks_can_sum_at_finalize(under):
    assert (
        sum(site["calls"] for site in under("fix", "pitfalls", "attributes", ranks=17)[1]["sites"])
        == 3
    )


def test_ranks_on_different_stacks_make_one_choice(under):
    _, document = under("observe", "pitfalls", "different_stacks", ranks=5)
    of_one_rank = [site["id"] for site in document["sites"] if "through<1>" in str(site["stack"])]
    assert len(of_one_rank) == 2 and len(document["sites"]) == 4
    everywhere = under("perturb", "pitfalls", "different_stacks", ranks=5)[0].stdout
    assert (
        under(f"perturb --sites {','.join(of_one_rank)}", "pitfalls", "different_stacks", ranks=5)[
            0
        ].stdout
        == everywhere
    )
    assert (
        under(f"perturb --sites {of_one_rank[0]}", "pitfalls", "different_stacks", ranks=5)[
            0
        ].stdout
        != everywhere
    )


@pytest.mark.parametrize("mode", ["observe", "fix"])
def test_what_is_not_covered_is_counted(under, mode):
    run, document = under(mode, "pitfalls", "uncovered", ranks=3)
    assert {entry["reason"]: entry["can_round"] for entry in document["uncovered"]} == {
        "an intercommunicator": True,
    }
    assert "Not covered" in run.stderr and len(document["sites"]) == 3


@pytest.mark.parametrize("end", ["abort", "exit"])
def test_an_early_end_keeps_what_was_gathered(under, end):
    run, document = under("observe", "pitfalls", end, ranks=3, status=None)
    # After an exit, MPICH's launcher may report the signal with which it killed the other ranks.
    assert run.returncode == 7 or (end, run.returncode) == ("exit", 9)
    assert document["only_rank"] == 1 and document["sites"][0]["calls"] == 5
    assert "without MPI_Finalize" in run.stderr


def test_memory_is_flat_and_diff_still_finds_a_late_call(true_memory, redscope, under, tmp_path):
    assert (
        sum(site["calls"] for site in under("observe", "pitfalls", "millions", ranks=2)[1]["sites"])
        > 10**6
    )
    (tmp_path / "out.json").rename(tmp_path / "a.json")
    assert (tmp_path / "a.json").stat().st_size < 5e6
    under("observe", "pitfalls", "millions", ranks=2, env={"PITFALLS_LAST": "1"})
    found = redscope.json("diff", "a.json", "out.json", status=1)
    assert found["cause"] == "outside_window" and 0 <= 1_100_000 - found["matching_calls"] < 20_000


def test_nothing_intercepted_is_said_and_the_status_is_the_programs(redscope):
    run = redscope(
        "observe",
        "--",
        "sh",
        "-c",
        'echo "$0 $LD_PRELOAD"; exit 5',
        "[a,b]",
        status=5,
        env={"LD_PRELOAD": "libm.so.6"},
    )
    assert run.stdout.startswith("[a,b] ") and run.stdout.endswith(
        "libredscope_pmpi.so:libm.so.6\n"
    )
    assert "nothing was intercepted" in run.stderr
    assert redscope("fix", "--", "no-such-program", status=2).stderr.count("redscope:") == 1


def test_another_mpi_library_is_refused(redscope, program, libraries):
    other = {"LD_PRELOAD": str(libraries / "libother_mpi.so")}
    run = redscope("fix", "--", program("simulation").path, env=other, status=2)
    assert "different MPI libraries" in run.stderr and "libother_mpi" in run.stderr


@pytest.mark.parametrize(
    "others, cause", [("off", "did not answer"), ("perturb", "differ in their")]
)
def test_ranks_that_are_set_up_differently_do_not_hang(program, others, cause):
    linked = program("every_call_linked").path
    rank = "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}"
    script = f'[ "{rank}" = 0 ] || export REDSCOPE_MODE={others}; exec "$0" 5'
    run = program("/bin/sh")(
        "-c", script, linked, ranks=3, env={"REDSCOPE_START_SECONDS": "1"}, status=2
    )
    assert cause in run.stderr


def test_the_library_that_compile_links_against_has_only_mpis_names(libraries):
    command = ["nm", "-D", "--defined-only", libraries / "redscope" / "libredscope_pmpi.so"]
    symbols = [
        line.split()[-1] for line in subprocess.check_output(command, text=True).splitlines()
    ]
    assert "MPI_Allreduce" in symbols
    assert all(name.lower().startswith(("mpi_", "mpix_", "pmpi_")) for name in symbols)


def test_only_wrappers_are_exported_and_nothing_heavy_is_loaded(libraries):
    def words_of(*command):
        return subprocess.check_output([*command, libraries / "libredscope_pmpi.so"], text=True)

    symbols = [line.split()[-1] for line in words_of("nm", "-D", "--defined-only").splitlines()]
    others = {name for name in symbols if not name.lower().startswith(("mpi_", "mpix_", "pmpi_"))}
    wrappers = {
        line.split()[-1]
        for line in words_of("nm", "--defined-only").splitlines()
        if "next_" in line
    }
    assert "MPI_Allreduce" in symbols and "clock_gettime" in others
    assert {name for name in others if re.match("_Z(?!GV[b-e]N|NSt6chrono)", name)} == set()
    # Each wrapper of the C library has a function that finds the next definition.
    wrapped = {m[1] for name in wrappers if (m := re.search(r"\dfind_next_(\w+)Ev$", name))}
    assert "time" in wrapped and wrapped <= others
    assert not any(
        heavy in words_of("readelf", "-d") for heavy in ("mpfr", "boost", "libdw", "unwind")
    )
