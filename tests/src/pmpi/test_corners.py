"""Spawned jobs, sessions, error handlers, rounding modes, and the rarer requests."""

import json

import pytest

LACKING = 77
STATUSES = {}  # of plain runs, by their arguments
EXACT = "0x1p-60"
# Open MPI's shared memory does not reach from one job to another.
BETWEEN_JOBS = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}


@pytest.fixture
def needs(program):
    def skip_without(*arguments):
        if arguments not in STATUSES:
            STATUSES[arguments] = program("corners")(*arguments, ranks=3, status=None).returncode
        if STATUSES[arguments] == LACKING:
            pytest.skip("the library or the processor lacks this")

    return skip_without


def calls_in(document):
    return sum(site["calls"] for site in document["sites"])


def uncovered_in(document):
    return {(entry["call"], entry["reason"]) for entry in document["uncovered"]}


@pytest.mark.parametrize(
    "mode, how, variable",
    [
        ("observe", "spawn", "A=1"),
        ("fix", "spawn", "LD_PRELOAD="),
        ("perturb", "spawn_multiple", "A=1"),
        ("observe", "connect", "A=1"),
    ],
)
def test_jobs_that_merge(redscope, program, tmp_path, is_open_mpi, mode, how, variable):
    if how == "connect" and not is_open_mpi:
        pytest.skip("conda-forge's MPICH cannot open a port")
    line = program("corners").command(how, variable, ranks=1)
    run = redscope(mode, "--json", "out.json", "--", *line, env=BETWEEN_JOBS)
    assert run.stdout == "0x1.cp+2 0x1.cp+2\n"
    parent = json.loads((tmp_path / "out.json").read_text())
    merged = {(call, "ranks of several jobs") for call in ["MPI_Allreduce", "MPI_Iallreduce"]}
    call = "MPI_Comm_spawn_multiple" if how == "spawn_multiple" else "MPI_Comm_spawn"
    assert calls_in(parent) == 1
    assert uncovered_in(parent) == merged | {(call, "the new job's reductions")}
    children = [json.loads(path.read_text()) for path in tmp_path.glob("out-spawned-*.json")]
    expected = [] if variable == "LD_PRELOAD=" else [(5, merged)]
    assert [(calls_in(child), uncovered_in(child)) for child in children] == expected


@pytest.mark.parametrize("steps", ["osc", "oscosc", "IoscF", "oIscF", "oscIF"])
def test_sessions_are_covered(under, needs, steps):
    needs("sessions", "oc")
    run, document = under("fix --traced", "corners", "sessions", steps, ranks=3)
    assert run.stdout.split() == [EXACT] * 2 * steps.count("s")
    assert calls_in(document) == 2 * steps.count("s")
    assert not document["uncovered"] and "only_rank" not in document


def test_a_session_after_finalize_is_said_to_be_missed(under, needs):
    needs("sessions", "oc")
    _, document = under("observe", "corners", "sessions", "IoFsc", ranks=3)
    assert uncovered_in(document) == {("MPI_Session_init", "its reductions after MPI_Finalize")}


@pytest.mark.parametrize("mode", ["observe", "fix"])
def test_an_error_handler_may_throw(under, mode):
    _, document = under(mode, "corners", "throwing", ranks=3)
    assert calls_in(document) == 2


@pytest.mark.parametrize(
    "task", ["round_up all 1", "round_up some 1", "round_up some 9000", "round_up_late"]
)
def test_a_programs_own_rounding_is_not_wrong(under, task):
    run, document = under("observe", "corners", *task.split(), ranks=3)
    assert "WRONG" not in run.stderr and document["conditions"]["own_rounding"]
    assert max(site["max_ulps"] for site in document["sites"]) > 0.99


@pytest.mark.parametrize("count", [1, 9000])
def test_perturb_rounds_as_the_program_does_and_fix_does_not(under, count):
    def sums(command):
        return set(under(command, "corners", "round_up", "all", count, ranks=3)[0].stdout.split())

    assert sums("perturb --reducer canon") == {"0x1.0000000000002p+0"}
    assert sums("fix") == {"0x1p+0"}


def test_flush_to_zero(under, needs):
    needs("flush_to_zero")
    run, _ = under("perturb --traced", "corners", "flush_to_zero", ranks=3)
    assert run.stdout.split() == ["0x0p+0"] * 2
    assert "WRONG" not in under("observe", "corners", "flush_to_zero", ranks=3)[0].stderr


@pytest.mark.parametrize("mode", ["fix", "fix --record-arrivals order"])
def test_the_status_of_many_requests(under, needs, mode):
    needs("get_statuses")
    assert under(mode, "corners", "get_statuses", ranks=3)[0].stdout.split() == [EXACT] * 6


@pytest.mark.parametrize("binding", ["mpif_h", "use_mpi", "mpi_f08"])
def test_persistent_reductions_from_fortran(under, program, binding):
    name = f"persistent_{binding}"
    if not program(name).path.exists():
        pytest.skip("the library has none")
    assert under("fix", name, ranks=3)[0].stdout.split() == ["1.0"] * 30
    run, document = under("observe", name, ranks=3)
    assert calls_in(document) == 30 and not document["uncovered"]
    assert "WRONG" not in run.stderr and "0.0" in run.stdout


@pytest.mark.parametrize("binding", ["use_mpi", "mpi_f08"])
def test_a_spawn_from_fortran_is_counted_once(under, binding):
    _, document = under("fix", f"corners_{binding}", "spawn", ranks=1, env=BETWEEN_JOBS)
    assert [(e["call"], e["calls"]) for e in document["uncovered"]] == [("MPI_Comm_spawn", 1)]


@pytest.mark.parametrize("binding", ["use_mpi", "mpi_f08"])
def test_a_session_from_fortran(under, needs, binding):
    needs("sessions", "oc")
    run, document = under("fix", f"corners_{binding}", "sessions", ranks=3)
    assert run.stdout.split() == ["1.0"] * 3 and "only_rank" not in document
