"""Reruns leave the user's files as they were, whatever the program does and however they end."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading

import pytest
from conftest import is_running, wait_until
from launch_case import LARGE, make_case, state_of, words

VARY = ["vary", "--runs", 4, "--controls", 1]


@pytest.fixture
def case(redscope, tmp_path):
    redscope.folder = make_case(tmp_path)
    yield redscope.folder
    shutil.rmtree(tmp_path)


@pytest.fixture
def static_writer(program):
    if not program("static_writer").path.exists():
        pytest.skip("this system cannot link statically")
    return program("static_writer").path


@pytest.mark.parametrize(
    "command", [VARY, [*VARY, "--jobs", 3], ["blame", "--runs", 2, "--match", "drift"], ["explain"]]
)
def test_every_run_starts_from_the_same_files(redscope, script, case, tmp_path, command):
    files = f"in out/old to-common ../mesh/m {case}/sub/a new ../new {tmp_path}/scratch/new"
    body = (
        f"echo drift $d; for f in {files}; do echo step >> $f; wc -l < $f; done; "
        "printf '\\0' >> large; wc -c < large; mv sub/deep gone; rm ../mesh/parts/p; mkdir ../made"
    )
    before = state_of(tmp_path)
    run = redscope(*command, "--json", "-", *script(body), status=int(command != ["explain"]))
    assert state_of(tmp_path) == before
    found = json.loads(run.stdout)
    assert "failed_run" not in found and not found.get("noise")
    assert {"in", "out/old", "to-common", "../mesh/m", "../new", "large"} <= set(
        found["output_names"]
    )
    if command[0] != "blame":
        assert found["output"][1:10] == [*"22222111", str(LARGE + 1)]
        assert all(number["line"] == 1 for number in found["numbers"] if number["distinct"] > 1)


def test_an_hdf5_file_that_each_run_extends(redscope, script, case, libraries):
    h5py = pytest.importorskip("h5py")
    if not list(libraries.glob("redscope/hdf5*.so")):
        pytest.skip("built without HDF5")
    with h5py.File(case / "results.h5", "w") as file:
        file["step0"] = [1.0]
    before = state_of(case)
    code = "import h5py, sys; f = h5py.File('results.h5', 'a')\n"
    code += "f[f'step{len(f)}'] = [1 + int(sys.argv[1]) * 1e-9]"
    run = redscope(*VARY, *script(shlex.join([sys.executable, "-c", code]) + " $d"), status=1)
    assert "results.h5:step1" in words(run) and "step2" not in words(run)
    assert state_of(case) == before


def test_another_jobs_log_is_neither_cut_nor_compared(redscope, script, case):
    is_over = threading.Event()
    lines = []

    def other_job():
        while not is_over.wait(0.02):
            with open(case / "other.log", "a") as log:
                lines.append(log.write("a line\n"))

    thread = threading.Thread(target=other_job)
    thread.start()
    try:
        run = redscope(*VARY, "--file", "*.log", *script("echo x 1.5 >> run.log"))
    finally:
        is_over.set()
        thread.join()
    assert (case / "other.log").read_text() == "a line\n" * len(lines)
    assert "compared run.log run.log:1" in words(run)
    assert "other.log changed in your folder meanwhile" in words(run)


def test_after_sigkill_nothing_is_left_or_changed(
    redscope, program, case, tmp_path, tmp_path_factory
):
    pids = tmp_path_factory.mktemp("pids") / "pids"
    pids.touch()
    body = f"echo x > large; rm -f in out/old; echo $$ >> {pids}; exec sleep 600"
    before = state_of(tmp_path)
    ranks = program("/bin/sh").command("-c", body, ranks=3)
    process = redscope.start("vary", "--write-through", pids, "--", *ranks)
    wait_until(lambda: len(pids.read_text().split()) == 3)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    wait_until(lambda: not list(tmp_path.glob(".redscope*")))
    assert state_of(tmp_path) == before


@pytest.mark.parametrize("body", ["echo x >> large", "cat ../mesh/large > new; true"])
def test_a_full_disk_is_named_and_harms_nothing(redscope, case, tmp_path, tmp_path_factory, body):
    small = tmp_path_factory.mktemp("small")
    on_small_disk = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        f'mount -t tmpfs -o size=8m none {small} && exec "$@"',
        "sh",
    ]
    if subprocess.run([*on_small_disk, "true"]).returncode != 0:
        pytest.skip("this system lets no user mount a small disk")
    before = state_of(tmp_path)
    command = redscope.command("vary", "--run-in", small, "--", "sh", "-c", body)
    run = subprocess.run([*on_small_disk, *command], cwd=case, capture_output=True, text=True)
    assert run.returncode == 2 and "room" in run.stderr and "--run-in" in run.stderr
    assert state_of(tmp_path) == before


def test_inputs_are_not_copied_for_each_run(redscope, script, case, tmp_path):
    def inodes(body):
        found = json.loads(redscope(*VARY, "--json", "-", *script(body)).stdout)
        assert found["output_names"] == ["standard output"]
        return found["output"]

    both = "large ../mesh/large"
    own = [str((case / name).stat().st_ino) for name in both.split()]
    assert inodes(f"cat {both} > /dev/null; stat -c %i {both}") == own
    # Opened as Fortran opens them, they are copied once. A time of change that varied would show.
    assert (
        inodes(f": 3<> large 4<> ../mesh/large; stat -c '%i %.Z' {both} in")[0].split()[0] != own[0]
    )


def test_the_program_and_its_inputs_may_lie_beside_the_folder(redscope, program, case, tmp_path):
    (tmp_path / "bin").mkdir()
    shutil.copy(program("simulation").path, tmp_path / "bin/app")
    shutil.copy(program("simulation").path, case / "app")
    for app in ("../bin/app", "./app"):
        ranks = [
            *program("x").command(ranks=3)[:-1],
            "sh",
            "-c",
            f"cat ../mesh/m > /dev/null && exec {app}",
        ]
        run = redscope(
            "blame", "--runs", 2, "--match", "drift", "--json", "-", "--", *ranks, status=1
        )
        (culprit,) = json.loads(run.stdout)["culprits"]
        assert "simulation.cpp" in str(culprit["stack"]) and ".redscope-" not in run.stdout


def test_a_static_program_cannot_write_through_to_a_large_file(
    redscope, script, case, tmp_path, static_writer
):
    before = state_of(tmp_path)
    run = redscope(*VARY, *script(f"{static_writer} large in; wc -c < large"))
    assert state_of(tmp_path) == before
    assert "compared standard output, in, large" in words(run) and "statically linked" in words(run)


@pytest.mark.parametrize("file", ["out/old", "to-common", "$CASE/in", "../mesh/m"])
def test_a_write_that_cannot_be_redirected_stops_the_runs(
    redscope, script, case, static_writer, file
):
    run = redscope(*VARY, *script(f"{static_writer} {file}"), env={"CASE": str(case)}, status=2)
    name = file.removeprefix("$CASE/")
    assert f"{name} changed during a run" in run.stderr
    assert (case / name).read_text().count("more") == 1


@pytest.mark.parametrize("file", ["../in", "../../mesh/parts/p", "../../common"])
def test_a_static_programs_writes_beside_the_folder_stop_the_runs(
    redscope, script, case, static_writer, file
):
    redscope.folder = case / "sub"
    (case / "sub/list").write_text(file)
    run = redscope(*VARY, *script(f"{static_writer} $(cat list)"), status=2)
    assert f"{os.path.basename(file)} changed during a run" in run.stderr
    assert (case / "sub" / file).read_text().count("more") == 1


def test_what_is_moved_into_a_real_folder_is_a_copy(redscope, script, case, tmp_path):
    (through := tmp_path / "through").mkdir()
    body = f"mv large sub; mv sub ../common {through}; cd {through}"
    body += "; echo 1.5 | tee -a common sub/large; rm -r common sub"
    before = state_of(tmp_path)
    redscope(*VARY, "--write-through", through, *script(body))
    assert state_of(tmp_path) == before


@pytest.mark.parametrize("is_there_at_first", [True, False])
def test_another_job_may_make_a_temporary_folder_anew(redscope, case, tmp_path, is_there_at_first):
    """As each mpirun does with the folder that all of a user's jobs share."""
    shared = tempfile.mkdtemp()
    if not is_there_at_first:
        os.rmdir(shared)
    (signs := tmp_path / "signs").mkdir()
    body = f"""mkdir -m700 {shared}; mkdir -p {shared}/own; touch {signs}/made
        until [ -e {signs}/anew ]; do sleep 0.02; done
        {"" if is_there_at_first else f"mkdir {shared}/own"}
        mkdir {shared}/own/job && echo x > {shared}/own/job/f && cp {shared}/own/job/f {signs}"""
    process = redscope.start("vary", "--write-through", signs, "--", "sh", "-c", body)
    wait_until((signs / "made").exists)
    shutil.rmtree(shared)
    os.mkdir(shared, 0o700)
    (signs / "anew").touch()
    process.communicate()
    shutil.rmtree(shared)
    assert (signs / "f").read_text() == "x\n"


def test_a_temporary_folder_that_is_opened_to_all_is_still_removed(redscope, case, tmp_path):
    """As the launcher of Open MPI 5 does with its own."""
    (temporary := tmp_path / "temporary").mkdir()
    body = "d=$(mktemp -d); touch $d/early; chmod 755 $d; touch $d/late; rm -r $d"
    redscope("vary", "--", "sh", "-c", body, env={"TMPDIR": str(temporary)}, status=None)
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("main", ["return f();", 'return !dlopen("libf.so", RTLD_NOW);'])
def test_a_rebuilt_library_is_never_passed_over(redscope, script, case, plain_users, main):
    (case / "f.c").write_text("int f(void) { return 0; }")
    (case / "m.c").write_text(f"#include <dlfcn.h>\nint f(void); int main(void) {{ {main} }}")
    build = "cc -shared -fPIC f.c -o libf.so"
    link = f"cc m.c -o m -Wl,--as-needed -L. -lf -ldl -Wl,-rpath,{case}"
    subprocess.run(f"{build} && {link}", shell=True, cwd=case, check=True)
    launch = script(f"{build} && ./m && echo 1.5")
    redscope(*VARY, *launch)  # the same bytes
    (case / "f.c").write_text("int f(void) { return 1; }")
    assert "rebuilt or removed libf.so" in redscope(*VARY, *launch, status=2).stderr


def test_hard_links_stay_together_and_git_sees_no_runs(redscope, script, case):
    os.link(case / "in", case / "sub/twin")
    body = "echo x >> in; wc -l < sub/twin; cat ../.redscope-*/.gitignore"
    run = redscope(*VARY, "--stdout", "--json", "-", *script(body))
    assert json.loads(run.stdout)["output"] == ["2", "*"]


@pytest.mark.parametrize("put", ["mv", "ln"])
@pytest.mark.parametrize("folder", [".", "../mesh"])
def test_a_file_that_is_only_renamed_is_compared(redscope, program, case, folder, put):
    for ranks in (3, 4):
        (case / folder / f"s{ranks}").write_text(f"peak {ranks}.500001\n")
    line = shlex.join(program("corpus_sums_double").command("integral", ranks="{}"))
    launch = ["sh", "-c", f"{line}; {put} {folder}/s{{}} result.txt"]
    assert "result.txt:1" in words(redscope("explain", "--over", "3,4", "--", *launch, status=1))


def test_shared_memory_is_no_way_round(redscope, script, case):
    data = f"/dev/shm/redscope-test-{os.getpid()}"
    with open(data, "w"):
        pass
    try:
        assert data in redscope(*VARY, *script(f"echo 1.5 >> {data}"), status=2).stderr
        assert os.path.getsize(data) == 4
        redscope(*VARY, "--write-through", data, *script(f"echo 1.5 | tee -a {data}"))
        assert os.path.getsize(data) == 4 + 9 * 4
    finally:
        os.remove(data)


def test_results_never_replace_an_input_or_the_program(redscope, script, program, case):
    shutil.copy(program("simulation").path, case / "app.svg")
    for name in ("deck.json", "table.csv", "named.csv"):
        (case / name).write_text("1\n")
    before = state_of(case)
    for command in (["vary"], ["explain"], ["blame"], ["observe"]):
        for output, line in [
            (["--plot", "app.svg"], ["./app.svg"]),
            (["--json", "deck.json"], ["true"]),
            (["--plot", "named.csv"], ["sh", "-c", "true --table=./named.csv"]),
        ]:
            assert "would be lost" in redscope(*command, *output, "--", *line, status=2).stderr
    run = redscope(*VARY, "--plot", "table.csv", *script("cat t*.csv"), status=2)
    assert "table.csv is an input" in run.stderr
    assert state_of(case) == before
    for _ in range(2):
        redscope(*VARY, "--json", "r.json", "--plot", "table.csv", *script("echo 1.5"))


def test_secrets_stay_out_of_all_that_is_saved(redscope, program, tmp_path):
    line = shlex.join(program("simulation").command(ranks=3)) + "; echo login $DB_PASSWORD $1"
    for command in (VARY, ["blame", "--runs", 2], ["explain"], ["observe"], ["check", "vary.json"]):
        launch = [
            "env",
            f"DB_PASSWORD=hunter2{command[0]}",
            "sh",
            "-c",
            line,
            "sh",
            "--token=hunter2",
        ]
        saved = ["--json", f"{command[0]}.json", "--plot", f"{command[0]}.html"]
        run = redscope(*command, *saved, "--", *launch, status=None)
        assert run.returncode == (command[0] in ("vary", "blame")), run.stdout + run.stderr
    assert len(list(tmp_path.iterdir())) == 10
    for file in tmp_path.iterdir():
        assert "hunter2" not in file.read_text(), file.name
    assert "DB_PASSWORD=***" in (tmp_path / "vary.json").read_text()


def test_a_failed_run_shows_the_end_of_its_errors(redscope, script, program, native_drift):
    fail = "seq 1000 >&2; echo no such deck >&2; exit 7"
    for launch, status in [
        (["--", *program("/bin/sh").command("-c", fail, ranks=1)], 3),
        (script(f"[ $d = {native_drift} ] || {{ {fail}; }}"), 1),
    ]:
        said = words(redscope(*VARY, *launch, status=status))
        assert (
            "with exit status 7" in said and "999 1000 no such deck" in said and " 900 " not in said
        )


def test_what_open_mpi_leaves_in_a_folder_of_other_jobs_is_no_output(redscope, case, tmp_path):
    shared = tmp_path / "scratch/ompi.node.0/pid.7"
    shared.mkdir(parents=True)
    launch = "--", "sh", "-c", f"echo 1.5; echo $$ > {shared}/contact"
    assert "SAME" in words(redscope("explain", *launch))
