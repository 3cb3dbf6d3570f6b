"""Runs the built programs the way a user does."""

import json
import os
import shlex
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("REDSCOPE_BUILD", ROOT / "build"))
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "^ucx",
    "MPIR_CVAR_CH4_PROGRESS_THROTTLE": "1",
    "MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT": "4",
}
MPIEXEC = os.environ.get("MPIEXEC", "mpirun")


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


class Program:
    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def command(self, *arguments, ranks=None, fault=None):
        launcher = [MPIEXEC, "-n", ranks] if ranks else []
        if fault:
            launcher += ["env", f"LD_PRELOAD={BUILD}/lib/libfaulty_mpi.so", f"MPI_FAULT={fault}"]
        return [str(word) for word in (*launcher, self.path, *arguments)]

    def __call__(self, *arguments, ranks=None, fault=None, status=0, stdin="", env=None):
        """Runs in the test's own folder, and checks the exit status unless that is None."""
        done = subprocess.run(
            self.command(*arguments, ranks=ranks, fault=fault),
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            cwd=self.folder,
            env=os.environ | MPI_ENVIRONMENT | (env or {}),
            timeout=int(os.environ.get("REDSCOPE_TEST_SECONDS", "400")),
        )
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def start(self, *arguments):
        """For a test that interrupts it."""
        environment = os.environ | MPI_ENVIRONMENT
        options = {"cwd": self.folder, "env": environment, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen(self.command(*arguments), **options)

    def peak_bytes(self, *arguments, status=0):
        child = subprocess.Popen(self.command(*arguments), stdout=subprocess.DEVNULL)
        _, ending, usage = os.wait4(child.pid, 0)
        assert os.waitstatus_to_exitcode(ending) == status
        return usage.ru_maxrss * 1024

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", "-", **options).stdout)


@pytest.fixture
def redscope(tmp_path):
    return Program(BUILD / "bin" / "redscope", tmp_path)


@pytest.fixture
def tool(tmp_path):
    """Another of our programs, by its name."""
    return lambda name: Program(BUILD / "bin" / name, tmp_path)


@pytest.fixture(scope="session")
def is_open_mpi():
    return "Open" in subprocess.run([MPIEXEC, "--version"], capture_output=True, text=True).stdout


@pytest.fixture
def system_mpi():
    """For tests of programs that the system built against its own MPI library."""
    if os.path.dirname(MPIEXEC) not in ("", "/usr/bin"):
        pytest.skip("built for another MPI library than the system's programs")


@pytest.fixture(scope="session")
def is_sanitized():
    return bool(os.environ.get("REDSCOPE_SANITIZE"))


@pytest.fixture(scope="session")
def plain_users(is_sanitized):
    """For tests that load our libraries into programs built without the build's flags."""
    if is_sanitized:
        pytest.skip("a sanitized library needs sanitized users")


@pytest.fixture(scope="session")
def true_memory(is_sanitized):
    """For tests that cap or measure memory."""
    if is_sanitized:
        pytest.skip("a sanitizer takes memory of its own")


@pytest.fixture(scope="session")
def force(is_open_mpi):
    """The environment that makes Open MPI use one algorithm for a call."""
    if not is_open_mpi:
        pytest.skip("only Open MPI can be forced like this")
    return lambda call, number: {
        "OMPI_MCA_coll_tuned_use_dynamic_rules": "1",
        f"OMPI_MCA_coll_tuned_{call}_algorithm": str(number),
    }


@pytest.fixture
def program(tmp_path):
    """A program that was built for the tests, or any other by its full path."""
    return lambda name: Program(BUILD / "tests" / "bin" / name, tmp_path)


@pytest.fixture
def libraries():
    return BUILD / "lib"


@pytest.fixture
def melt_atoms():
    return ROOT / "docs" / "examples" / "melt-atoms.csv"


@pytest.fixture
def script(program):
    """A launch line that runs shell commands in which $d is 0 or 1, by the order of one sum."""
    drift = shlex.join(program("simulation").command(ranks=3)) + " | sed -n 's/^drift //p'"
    return lambda body: ["--", "sh", "-c", f"d=$({drift}); {body}"]


@pytest.fixture
def native_drift(program):
    return int(program("simulation")(ranks=3).stdout.split()[-1])
