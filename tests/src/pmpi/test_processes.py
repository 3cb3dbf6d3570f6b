"""The conditions that hold in every process from its start, with or without MPI."""

import os

import pytest

TWO_THREADS = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}
PYTHON = "/usr/bin/python3"


@pytest.fixture
def serial(program):
    if not program("serial")("team").stdout:
        pytest.skip("built without OpenMP")
    return program("serial").path


@pytest.fixture
def recorded(program, libraries, tmp_path):
    """Runs a command with some REDSCOPE_ variables. Returns its output and the records."""

    def run(*command, **settings):
        variables = {f"REDSCOPE_{name.upper()}": str(value) for name, value in settings.items()}
        variables |= TWO_THREADS | {"REDSCOPE_PROCESS_RECORDS": "records", "REDSCOPE_QUIET": "1"}
        preload = f"LD_PRELOAD={libraries}/libredscope_pmpi.so"
        leaks = "ASAN_OPTIONS=detect_leaks=0"
        output = program("/usr/bin/env")(preload, leaks, *command, env=variables).stdout
        records = []
        for path in (tmp_path / "records").iterdir():
            *numbers, name = path.read_text().rstrip("\0").split(maxsplit=4)
            keys = ("reads", "threads", "own_rounding", "mpi")
            records.append(
                dict(zip(keys, map(int, numbers), strict=True), name=name.split("/")[-1])
            )
        return output, records

    return run


def test_a_program_without_mpi_gets_the_mode(recorded, serial):
    output, records = recorded(serial, "team", rounding="up")
    assert output.split() == ["10", "10"]
    assert records == [dict(name="serial", reads=0, threads=2, own_rounding=0, mpi=0)]


def test_a_late_mode_never_comes_without_mpi(recorded, serial):
    output, (record,) = recorded(serial, "team", rounding="up", rounding_after=1)
    assert output.split() == ["00", "00"] and not record["own_rounding"]


def test_a_programs_own_mode_is_obeyed_and_recorded(recorded, serial):
    output, (record,) = recorded(serial, "own", rounding="up")
    assert output == "2\n" and record["own_rounding"]


def test_only_ranks_leave_records(recorded, program):
    command = [
        "timeout",
        300,
        os.environ.get("MPIEXEC", "mpirun"),
        "-n",
        2,
        program("clocks").path,
        "ranks",
    ]
    _, records = recorded(*command, clock_tick="1e6", rounding="down")
    assert [(r["name"], r["reads"], r["mpi"]) for r in records] == 2 * [("clocks", 51, 1)]


@pytest.mark.parametrize("task", ["team", "team_in_thread"])
def test_one_thread_overrides_the_launch_line(recorded, serial, task):
    output, (record,) = recorded("env", "OMP_NUM_THREADS=3", serial, task, one_thread=1)
    assert output == "00\n" and record["threads"] == 1


@pytest.mark.parametrize("one_thread, threads", [(0, 2), (1, 1)])
def test_a_runtime_that_is_loaded_late(recorded, one_thread, threads):
    script = "import ctypes; print(ctypes.CDLL('libgomp.so.1').omp_get_max_threads())"
    output, (record,) = recorded(PYTHON, "-c", script, one_thread=one_thread)
    assert int(output) == record["threads"] == threads


def test_bash_keeps_its_variables(recorded):
    script = "echo $OMP_NUM_THREADS $OMP_WAIT_POLICY"
    assert recorded("bash", "-c", script, one_thread=1, rounding="up")[0] == "1 passive\n"


@pytest.mark.parametrize("mode, printed", [("up", "10"), ("down", "01"), ("zero", "00")])
def test_some_functions_still_round_to_nearest(redscope, program, mode, printed):
    *plain, _ = program("serial")("functions").stdout.splitlines()
    run = redscope("observe", "--rounding", mode, "--", program("serial").path, "functions")
    assert run.stdout.splitlines() == [*plain, printed]


@pytest.mark.parametrize("after", [0, 1])
def test_a_routine_with_ieee_arithmetic_keeps_the_mode(under, after):
    run, document = under(f"observe --rounding up --rounding-after {after}", "ieee_routine")
    assert run.stdout == "T 0.1\n" and not document["conditions"]["own_rounding"]


@pytest.mark.parametrize("command", ["observe", "fix"])
@pytest.mark.parametrize("after", [1, 2, 3, 4])
def test_a_late_mode_counts_the_reductions_over_all_ranks(under, serial, command, after):
    options = f"{command} --rounding up --rounding-after {after}"
    run, document = under(options, "conditions", "in_turn", ranks=2, env=TWO_THREADS)
    assert run.stdout.split() == 2 * after * ["00"] + 2 * (4 - after) * ["10"]
    conditions = document["conditions"]
    assert conditions["rounding"] == "up" and not conditions["own_rounding"]


@pytest.mark.parametrize("flags", [[], ["-E"]])
def test_python_caches_no_constants(redscope, tmp_path, flags):
    (tmp_path / "constants.py").write_text("THIRD = 1 / 3\n")
    command = [PYTHON, *flags, "-c", "import constants; print(constants.THIRD.hex())"]
    run = redscope(
        "observe", "--rounding", "up", "--", *command, env={"PYTHONDONTWRITEBYTECODE": ""}
    )
    assert float.fromhex(run.stdout) > 1 / 3 and not list(tmp_path.glob("__pycache__/*"))


@pytest.mark.parametrize("mode", ["up", "down", "zero"])
def test_numpy_and_mpi4py_start(under, system_mpi, mode):
    script = "import numpy; from mpi4py import MPI; print(numpy.finfo(float).nmant)"
    run, document = under(f"observe --rounding {mode} --clock-tick 1e6", PYTHON, "-c", script)
    assert run.stdout == "52\n"
    assert not document["conditions"]["own_rounding"]
