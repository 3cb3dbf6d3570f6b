"""The controlled clock."""

import time

import pytest

MILLISECOND = 1_000_000
PYTHON_CLOCKS = """import resource, time
def memory(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
for clock in time.time, time.monotonic, time.perf_counter:
    for i in range(100):
        start = clock()
        print(f"{clock.__name__}{i}", start, clock() - start)
print("cpu", time.process_time(), memory())
"""
PYTHON_WAITS = """import queue, subprocess, sys, threading, time
def expires(wait, *arguments, **options):
    try: wait(*arguments, **options)
    except (queue.Empty, subprocess.TimeoutExpired): pass
def busy(): sum(i for i in range(1_000_000))
start = time.monotonic()
time.sleep(0.2)
threading.Event().wait(0.2)
expires(queue.Queue().get, timeout=0.2)
expires(subprocess.run, ["sleep", "100"], capture_output=True, timeout=0.2)
print(time.monotonic() - start)
threads = [threading.Thread(target=busy) for _ in range(3)]
for thread in threads: thread.start()
for thread in threads: thread.join()
"""


def number(text):
    return float.fromhex(text) if "0x" in text else float(text)


@pytest.fixture
def clocked(redscope):
    """Runs a command on the controlled clock. Each line of its output is a name and two numbers."""

    def run(*command, tick=MILLISECOND, date=0, rounding="nearest", ranks=None):
        options = ["--clock-tick", tick, "--clock-date", date, "--rounding", rounding]
        output = redscope("observe", "--quiet", *options, "--", *command, ranks=ranks).stdout
        rows = map(str.split, output.splitlines())
        return {name: tuple(map(number, numbers)) for name, *numbers in rows}

    return run


@pytest.fixture(params=["clocks", "ranks", "use_mpi", "mpi_f08", "python"])
def readings(request, clocked, program):
    """A reading and a difference for each clock of a program. CPU times start with "cpu"."""
    command, ranks = {
        "clocks": ([program("clocks").path, "clocks"], None),
        "ranks": ([program("clocks").path, "ranks"], 2),
        "use_mpi": ([program("fortran_clocks_use_mpi").path], 1),
        "mpi_f08": ([program("fortran_clocks_mpi_f08").path], 1),
        "python": (["/usr/bin/python3", "-c", PYTHON_CLOCKS], None),
    }[request.param]
    return lambda **options: clocked(*command, ranks=ranks, **options)


def test_the_tick_moves_every_timing_and_the_date_none(readings):
    first = readings()
    assert first and readings() == first
    slower = readings(tick=3 * MILLISECOND + 700_000)
    for name, (_, difference) in first.items():
        assert 0 < difference != slower[name][1], name
    for date in (1, 37):
        for name, (reading, difference) in readings(date=date).items():
            assert (reading == first[name][0]) == name.startswith("cpu"), name
            assert difference == first[name][1], name


def test_steps_are_uneven_and_differ_by_rank(clocked, program):
    ranks = clocked(program("clocks").path, "ranks", ranks=2)
    assert ranks["0"] != ranks["1"]
    assert all(0.04 < difference < 0.06 for _, difference in ranks.values())  # of 50 readings


def test_the_rounding_mode_moves_no_timer(clocked, program):
    command = [program("clocks").path, "ranks"]
    assert clocked(*command, ranks=2, rounding="up") == clocked(*command, ranks=2)


@pytest.mark.parametrize("date", [1, 2, 64, 10**12])
def test_a_date_changes_every_field(redscope, date):
    def fields(date):
        words = [
            "--clock-tick",
            1000,
            "--clock-date",
            date,
            "--",
            "date",
            "+%Y %m %d %H %M %S %s %N",
        ]
        return [int(word) for word in redscope("observe", *words).stdout.split()]

    first, other = fields(0), fields(date)
    assert all(a != b for a, b in zip(first[:7], other[:7], strict=True))
    assert 2**30 < first[6] < other[6] < time.time()
    assert other[7] - first[7] == date % 64 * 10**9 // 64


@pytest.mark.parametrize("tick", [0, 1000, MILLISECOND])
def test_a_wait_lasts_as_long_as_asked_on_both_clocks(clocked, program, tick):
    waits = clocked(program("clocks").path, "waits", tick=tick, date=5)
    assert len(waits) == 15
    for name, (by_program, in_truth) in waits.items():
        assert 0.1 <= by_program < (0.11 if tick else 10) and 0.09 < in_truth < 10, name


def test_pythons_waits_end(redscope):
    start = time.monotonic()
    run = redscope("observe", "--clock-tick", 1000, "--", "/usr/bin/python3", "-c", PYTHON_WAITS)
    assert 0.8 <= float(run.stdout) < 0.9 and 0.8 < time.monotonic() - start < 60


def test_a_loop_on_the_clock_ends(clocked, program):
    clocked(program("clocks").path, "spin")


def test_a_thread_starts_at_its_parents_time_and_leaves_that_alone(clocked, program):
    first, again = (clocked(program("clocks").path, "thread") for _ in range(2))
    in_thread, in_parent = first["thread"]
    assert first == again and in_thread == 0 and 0 < in_parent < 0.002


def test_without_a_tick_the_clock_is_real(clocked, program):
    clocks = clocked(program("clocks").path, "clocks", tick=0, date=3)
    for name in ("realtime", "gettimeofday", "timespec_get", "time", "system_clock"):
        assert abs(clocks[name][0] - time.time()) < 100, name


def test_a_launcher_keeps_the_real_clock(redscope, tmp_path):
    (tmp_path / "srun").symlink_to("/bin/date")
    run = redscope("observe", "--clock-tick", 1000, "--", "./srun", "+%s")
    assert abs(int(run.stdout) - time.time()) < 100
