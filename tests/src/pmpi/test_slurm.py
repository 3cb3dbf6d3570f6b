"""Under a one-node Slurm of our own. `.ci/thorough slurm` runs this, as root."""

import json
import socket
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
CONFIGURATION = """
ClusterName=redscope
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
TmpFS={folder}
MailProg=/bin/true
MpiDefault=pmix
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
KillWait=5
NodeName={host} NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def output_of(*command):
    words = [str(word) for word in command]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, timeout=60).stdout.strip()


def wait_until(is_so, seconds=150):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture(scope="module", autouse=True)
def slurm(tmp_path_factory):
    # This Slurm trusts every client, and srun listens on all addresses.
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("needs a network of only the loopback device; run .ci/thorough slurm")
    folder = tmp_path_factory.mktemp("slurm")
    host = socket.gethostname().split(".")[0]
    (folder / "slurm.conf").write_text(CONFIGURATION.format(host=host, folder=folder))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
        daemons = [
            subprocess.Popen([f"/usr/sbin/{name}", "-D"]) for name in ("slurmctld", "slurmd")
        ]
        try:
            wait_until(lambda: output_of("sinfo", "-h", "-o", "%t") == "idle", 60)
            yield
            output_of("scancel", "--me")
            wait_until(lambda: not output_of("squeue", "-h"))
        finally:
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait()


@pytest.fixture(params=["before", "after"])
def srun(request, redscope):
    """The words that run a program under a command, with redscope before or after srun."""

    def words(command, *program):
        parts = [[redscope.path, *command.split(), "--"], ["srun", "-n", 3]]
        first, second = parts if request.param == "before" else reversed(parts)
        return [str(word) for word in (*first, *second, *program)]

    return words


@pytest.mark.parametrize("command", ["observe", "fix"])
def test_all_ranks_are_interposed(srun, program, tmp_path, command):
    run = program("/usr/bin/env")(*srun(f"{command} --json out.json", program("simulation").path))
    document = json.loads((tmp_path / "out.json").read_text())
    assert document["run"]["ranks"] == 3 and sum(site["calls"] for site in document["sites"]) == 5
    assert "on 3 ranks" in run.stderr and "nothing was intercepted" not in run.stderr
    assert command != "fix" or "drift 1\n" in run.stdout  # 1 + 1e16 - 1e16
    assert [path.name for path in tmp_path.iterdir()] == ["out.json"]


def test_vary_finds_the_drift(redscope, program):
    launch = "srun", "-n", 3, program("simulation").path
    found = json.loads(redscope("vary", "--json", "-", "--", *launch, status=None).stdout)
    drift = found["output"].index(next(line for line in found["output"] if "drift" in line)) + 1
    assert [number["distinct"] for number in found["numbers"] if number["line"] == drift] == [2]


def test_explain_finds_the_bug(redscope, tmp_path):
    subprocess.run(
        ["mpicc", "-g", ROOT / "docs/examples/rod.c", "-o", tmp_path / "rod"], check=True
    )
    run = redscope("explain", "--over", "3,4", "--", "srun", "-n", "{}", "./rod", status=1)
    assert "NOT ROUNDING. It starts at reduction 33" in run.stdout


@pytest.mark.parametrize("ending", ["CANCELLED", "TIMEOUT"])
def test_a_batch_job_that_is_ended_keeps_its_calls(srun, redscope, program, tmp_path, ending):
    app = program("sudden_end").path
    program("/usr/bin/env")(*srun("observe --json whole.json", app, 50))
    line = " ".join(srun("observe --json cut.json", app, 37, "wait", 0))
    options = "--parsable", "-n", 3, "--time", 1, "-o", "log", "--wrap", line
    job = program("/usr/bin/sbatch")(*options).stdout.strip()
    log = tmp_path / "log"
    wait_until(lambda: log.exists() and "done" in log.read_text())
    if ending == "CANCELLED":
        output_of("scancel", job)
    wait_until(lambda: output_of("squeue", "-h", "-t", "all", "-j", job, "-o", "%T") == ending)
    assert json.loads((tmp_path / "cut.json").read_text())["unfinished"]
    found = redscope.json("diff", "cut.json", "whole.json", status=3)
    assert (found["cause"], found["matching_calls"]) == ("unfinished", 37)
