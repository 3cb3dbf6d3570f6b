"""redscope before Open MPI's launcher, with the ranks on nodes that get none of its environment."""

import json
import shlex
import shutil

import pytest

NODES = "127.0.0.2", "127.0.0.3"
# Stands for ssh. It runs the command here, with a bare environment and its own temporary folder.
REMOTE_SHELL = """#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
node=$(dirname "$0")/$1
shift
exec env -i PATH="$PATH" HOME="$node" TMPDIR="$node" sh -c "$*"
"""


@pytest.fixture
def cluster(is_open_mpi, is_sanitized, redscope, program, tmp_path, tmp_path_factory, monkeypatch):
    """Runs a launch line under redscope, with ./app as a program of two sums."""
    if not is_open_mpi:
        pytest.skip("other launchers pass on the whole environment")
    if is_sanitized:
        pytest.skip("the nodes would lack the sanitizer's options")
    shell = tmp_path_factory.mktemp("nodes") / "shell"
    shell.write_text(REMOTE_SHELL)
    shell.chmod(0o755)
    shutil.copy(program("sudden_end").path, tmp_path / "app")
    (tmp_path / "hosts").write_text("".join(f"{node} slots=2\n" for node in NODES))
    for node in NODES:
        (shell.parent / node).mkdir()
    # mpirun would pass this on. A daemon that starts would then remove the folders of the other.
    monkeypatch.delenv("OMPI_MCA_orte_tmpdir_base", raising=False)
    (tmp_path / "own-tmp").mkdir()
    nodes = {
        "OMPI_MCA_plm_rsh_agent": str(shell),
        "PRTE_MCA_plm_ssh_agent": str(shell),
        "OMPI_MCA_btl": "self,tcp",
        "OMPI_MCA_btl_tcp_if_include": "lo",
        "TMPDIR": str(tmp_path / "own-tmp"),
        "REDSCOPE_START_SECONDS": "20",
    }

    def run(line, env=None, command="fix --json out.json", status=0):
        words = shlex.split(
            line.replace("MPIRUN", f"{redscope.command(ranks=1)[0]} --hostfile hosts")
        )
        return redscope(*command.split(), "--", *words, env=nodes | (env or {}), status=status)

    return run


@pytest.mark.parametrize(
    "line, env",
    [
        ("MPIRUN -n 1 ./app 2 : -n 2 ./app 2", {}),
        ("env A=1 nice sh -c 'MPIRUN -n 3 app 2'", {}),
        ("MPIRUN --app programs", {}),
        ("MPIRUN -n 3 sh needs-mine", {"MINE": "1", "OMPI_MCA_mca_base_env_list": "MINE"}),
        ("MPIRUN --mca mca_base_env_list MINE=1 -n 3 sh needs-mine", {}),
        ("MPIRUN --tune parameters -n 3 sh needs-mine", {}),
        ("MPIRUN -x MINE=1 -x LD_PRELOAD=libm.so.6 -n 3 sh needs-mine", {}),
        ("MPIRUN -n 3 sh needs-mine", {"AGENT": "env MINE=1"}),
    ],
)
def test_every_rank_gets_the_interposer(cluster, tmp_path, line, env):
    (tmp_path / "programs").write_text("-n 1 ./app 2\n-n 2 ./app 2\n")
    (tmp_path / "parameters").write_text("--mca mca_base_env_list MINE=1\n")
    (tmp_path / "needs-mine").write_text('[ "$MINE" = 1 ] && exec ./app 2\n')
    if "AGENT" in env:
        env = dict.fromkeys(
            ["OMPI_MCA_orte_fork_agent", "PRTE_MCA_odls_base_exec_agent"], env["AGENT"]
        )
    run = cluster(line, env)
    document = json.loads((tmp_path / "out.json").read_text())
    assert (document["run"]["ranks"], document["sites"][0]["changed_calls"]) == (3, 2)
    assert "nothing was intercepted" not in run.stderr
    assert not list(tmp_path.glob(".redscope-*"))


def test_the_start_sign_is_in_the_shared_folder_and_the_time_limit_is_the_users(cluster, tmp_path):
    line = "MPIRUN -n 1 sh -c 'echo $REDSCOPE_START_SECONDS $REDSCOPE_START_SIGN $TMPDIR'"
    run = cluster(line, {"REDSCOPE_START_SECONDS": "123"})
    seconds, sign, temporary = run.stdout.split()
    assert seconds == "123" and sign.startswith(f"{tmp_path}/.redscope-start-")
    assert temporary.endswith("127.0.0.2") and "nothing was intercepted" in run.stderr
    assert not list(tmp_path.glob(".redscope-*"))


def test_a_shared_home_is_enough_to_show_that_ranks_started(cluster, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    # The ranks cannot reach the first sign, which is that of the current folder.
    rank = "REDSCOPE_START_SIGN=${REDSCOPE_START_SIGN#*:} exec ./app 2"
    run = cluster(f"MPIRUN -n 3 sh -c '{rank}'", {"HOME": str(home)})
    assert "2 of 2 covered calls" in run.stderr and "nothing was intercepted" not in run.stderr
    assert not list(tmp_path.glob("**/.redscope-*"))


def test_the_nodes_daemons_share_no_folder(cluster):
    folders = cluster("MPIRUN -n 3 printenv PMIX_SERVER_TMPDIR").stdout.split()
    assert [any(f"/{node}/" in folder for node in NODES) for folder in folders] == [True] * 3


def test_vary_reaches_other_nodes(cluster, program):
    line = f"env MPIRUN -n 3 {program('simulation').path}"
    document = json.loads(cluster(line, command="vary --runs 2 --json -", status=None).stdout)
    assert document.get("failed_run") is None
    assert document["covered"]["calls"] == 5


def test_ranks_on_other_nodes_write_into_the_runs_folder(cluster, program, tmp_path):
    (tmp_path / "log").write_text("mine\n")
    with open(tmp_path / "large", "wb") as file:
        file.truncate(20 << 20)
    rank = f"echo x >> log; echo x >> {tmp_path}/large; exec {program('simulation').path}"
    line = f"MPIRUN -x LD_PRELOAD=libm.so.6 -n 3 sh -c '{rank}'"
    run = cluster(line, command="vary --runs 2 --controls 1 --json -", status=None)
    assert {"log", "large"} <= set(json.loads(run.stdout)["output_names"])
    assert (tmp_path / "log").read_text() == "mine\n"
    assert (tmp_path / "large").stat().st_size == 20 << 20
