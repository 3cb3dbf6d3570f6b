"""What a run gets without being asked: its input, its cores, and leave to use a sanitizer."""

import json
import os
import shlex
import subprocess

import pytest
from conftest import MPIEXEC


def outputs_of_runs(folder):
    return [path.read_text() for path in sorted(folder.glob("runs/run-*/stdout"))]


@pytest.fixture
def shell(redscope, program):
    """Runs a line in which EXPLAIN stands for `redscope explain`."""
    explain = shlex.join(redscope.command("explain"))
    return lambda line, **options: program("/bin/sh")(
        "-c", line.replace("EXPLAIN", explain), **options
    )


@pytest.mark.parametrize(
    "writer, lines",
    [("seq 3", 3), ("seq 200000", 200000), ("(echo 1; sleep 0.5; echo 2)", 2)],
)
def test_every_run_reads_what_is_piped_in(shell, tmp_path, writer, lines):
    shell(f"{writer} | EXPLAIN --keep runs -- cksum", status=None)
    assert set(outputs_of_runs(tmp_path)) == {shell(f"seq {lines} | cksum").stdout}


def test_a_loop_around_redscope_keeps_its_lines(shell):
    loop = "while read n; do EXPLAIN -- echo 1.2345678 > /dev/null; echo $n; done"
    assert shell(f"seq 3 | {loop}").stdout.split() == ["1", "2", "3"]


def test_a_silent_pipe_holds_nothing_up(redscope):
    command = redscope.command("explain", "--", "sh", "-c", "cat; echo 1.2345678")
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=redscope.folder) as run:
        assert run.wait(timeout=300) == 0


@pytest.fixture
def cores(is_open_mpi):
    count = len(os.sched_getaffinity(0))
    if not is_open_mpi or count < 2:
        pytest.skip("no launcher here binds a rank to fewer cores than there are")
    return count


def test_jobs_at_once_share_all_cores_and_keep_their_thread_counts(
    redscope, program, cores, tmp_path
):
    # nproc heeds OMP_NUM_THREADS.
    rank = "nproc; env -u OMP_NUM_THREADS nproc; echo $OMPI_MCA_orte_tmpdir_base >&2"
    launch = [MPIEXEC, "-n", 1, "sh", "-c", rank]
    threads = program("/usr/bin/env")(*launch).stdout.split()[0]
    options = ["--rounding", "--runs", 2, "--jobs", 2, "--stdout", "--keep", "runs"]
    redscope("vary", *options, "--", *launch, status=None)
    assert set(outputs_of_runs(tmp_path)) == {f"{threads}\n{cores}\n"}
    folders = {path.read_text().strip() for path in tmp_path.glob("runs/run-*/stderr")}
    assert len(folders) == 2 and not any(map(os.path.exists, folders))


def test_our_own_threads_get_the_cores_unless_the_user_binds_them(tool, cores):
    version = subprocess.run([MPIEXEC, "--version"], capture_output=True, text=True).stdout
    if ") 4." not in version:
        pytest.skip("only Open MPI 4 tells a rank whether its binding was asked for")
    small = ["svm", "--generate", 100, "--epochs", 1, "--runs", 1, "--scheme", "hogwild"]
    hogwild = tool("redscope-hogwild")
    assert hogwild.json(*small, ranks=1)["cores"] == cores
    bound = {"OMPI_MCA_hwloc_base_binding_policy": "hwthread"}
    assert hogwild.json(*small, ranks=1, env=bound)["cores"] == 1


def test_a_program_with_addresssanitizer_needs_no_options(
    redscope, program, libraries, is_sanitized, tmp_path
):
    (tmp_path / "a.c").write_text('#include <stdio.h>\nint main(void) { puts("1.2345678"); }\n')
    built = program("/usr/bin/env")("gcc", "-fsanitize=address", "a.c", status=None)
    if is_sanitized or built.returncode != 0:
        pytest.skip("there is no AddressSanitizer for a program of its own")
    own = "ASAN_OPTIONS=detect_leaks=0"
    for library in ("pmpi", "guard"):
        preload = f"LD_PRELOAD={libraries}/libredscope_{library}.so"
        assert program("/usr/bin/env")(own, preload, "./a.out").stdout == "1.2345678\n"
    run = redscope("explain", "--json", "-", "--", "env", own, "./a.out")
    assert json.loads(run.stdout)["verdict"] == "same"


def test_a_crash_that_a_pipe_hides_is_not_called_unintercepted(redscope, program):
    launch = shlex.join(program("sudden_end").command(3, "kill", 1, ranks=3))
    env = {"OMPI_MCA_odls_base_sigkill_timeout": "0"}
    run = redscope("vary", "--json", "-", "--", "sh", "-c", launch + " | cat", env=env, status=3)
    assert "crashed or was killed" in json.loads(run.stdout)["obstacle"]
