"""check, and the comparison of variables."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

VARY = ["vary", "--runs", 4, "--controls", 1]
WRITER = """
import os, sys, time, numpy as np
kind, d, planted = sys.argv[1], int(sys.argv[2]), float(sys.argv[3])
started = time.time()
p = 1 + np.arange(60 * 80.0).reshape(60, 80)
p[10:30] *= 1 + d * 1e-12
p[41, 7] *= 1 + d * 3e-5
p[20, 3] *= 1 + planted
if kind == "npy":
    np.save("out.npy", p)
elif kind == "h5":
    import h5py
    with h5py.File("out.h5", "w") as file:
        file.attrs["date"] = time.ctime()
        if "pmpi" in os.environ.get("LD_PRELOAD", ""):  # or the clock is not controlled
            file.attrs["walltime"] = time.time() - started
        file.create_dataset("p", data=p, compression="gzip" if d else None)
        file["steady"] = np.arange(5)
else:
    import netCDF4
    with netCDF4.Dataset("out.nc", "w", format=kind) as file:
        file.history = str(time.time())
        axes = file.createDimension("y", 60), file.createDimension("x", 80)
        file.createVariable("p", "f8", axes, fill_value=1e30 + d * 1e29)[:50] = p[:50]
"""


def words(run):
    return " ".join(run.stdout.split())


@pytest.fixture
def simulation(program):
    return ["--", *program("simulation").command(ranks=3)]


def test_a_baseline_passes_each_algorithm_and_fails_a_planted_error(redscope, simulation, force):
    redscope("vary", "--ignore", "^step", "--json", "base.json", *simulation, status=1)
    for algorithm in range(1, 7):
        run = redscope("check", "base.json", *simulation, env=force("allreduce", algorithm))
        assert "Passed: 4 numbers" in run.stdout and "1 timing" in run.stdout
    good = "atoms 300, mass 1.600\nenergy 0.60000000000000009 after 9.5 s\ndrift 1\n"
    for old, new, status in [
        ("", "", 0),
        ("0.60000000000000009", "0.6000000000000112", 1),
        ("1.600", "1.601", 1),
        ("drift 1\n", "", 1),
        ("drift", "Drift", 1),
        ("drift 1", "drift nan", 1),
    ]:
        redscope("check", "base.json", "--stdout", "-", stdin=good.replace(old, new), status=status)
    assert "--stdout FILE" in redscope("check", "base.json", status=2).stderr
    assert (
        "oops"
        in redscope("check", "base.json", "--", "sh", "-c", "echo oops >&2; false", status=1).stdout
    )


def test_it_remembers_the_files_and_refuses_a_stale_one(redscope, script, tmp_path):
    launch = script("echo 1.0000000$d > out; echo 2.5 >> log")
    redscope(*VARY, "--file", "out", "--file", "log", "--json", "base.json", *launch, status=1)
    redscope("check", "base.json", *launch)
    assert "no new out" in redscope("check", "base.json", "--", "true", status=1).stdout
    assert (
        "log:1"
        in redscope(
            "check", "base.json", *script("echo 1.0 > out; echo 2.6 >> log"), status=1
        ).stdout
    )
    assert "holds many runs" in redscope("check", "base.json", status=2).stderr


@pytest.mark.parametrize("start, end", [("\ufeff", "\n"), ("", "\r\n"), ("", "\r")])
def test_a_byte_order_mark_and_line_ends_neither_count_nor_hide(redscope, start, end):
    baseline = Path(__file__).parents[2] / "fixtures/vary.json"
    text = start + end.join([*json.loads(baseline.read_text())["output"], "progress 100%", ""])
    check = ["check", baseline, "--ignore", "^progress", "--stdout", "-"]
    redscope(*check, stdin=text)
    wrong = redscope(*check, stdin=text.replace("0.6", "0.7"), status=1)
    assert "FAILED in 1 place" in wrong.stdout


def test_bytes_have_no_tolerance(redscope, script):
    launch = script('printf "\\\\0$d" > moved; printf "\\\\0" > steady')
    redscope(*VARY, "--file", ".", "--json", "base.json", *launch, status=1)
    other = ["--", "sh", "-c", "printf '\\0x' > moved; printf '\\0' > steady"]
    assert "no tolerance" in words(redscope("check", "base.json", *other, status=3))
    redscope("check", "base.json", "--ignore", "moved", *other)
    (redscope.folder / "moved").write_bytes(b"\0x")
    (redscope.folder / "steady").write_bytes(b"\0\0")
    redscope("check", "base.json", "--ignore", "moved", status=1)


def test_what_cannot_be_a_baseline(redscope):
    fixtures = Path(__file__).parents[2] / "fixtures"
    for name in ("vary-obstacle", "sample"):
        assert (
            "cannot be a baseline" in redscope("check", fixtures / f"{name}.json", status=2).stderr
        )
    lines = "\n".join(json.loads((fixtures / "vary.json").read_text())["output"])
    redscope("check", fixtures / "vary.json", "--stdout", "-", stdin=lines)
    redscope(
        "check",
        fixtures / "vary.json",
        "--stdout",
        "-",
        stdin=lines.replace("0.6", "0.7"),
        status=1,
    )


@pytest.mark.parametrize(
    "kind, file, module",
    [
        ("npy", "out.npy", "numpy"),
        ("h5", "out.h5", "h5py"),
        ("NETCDF3_CLASSIC", "out.nc", "netCDF4"),
    ],
)
def test_variables(
    redscope, script, program, libraries, is_sanitized, tmp_path, kind, file, module
):
    pytest.importorskip(module)
    if kind != "npy" and not list(libraries.glob("redscope/*.so")):
        pytest.skip("built without HDF5 and NetCDF")
    (tmp_path / "write.py").write_text(WRITER)
    unloaded = ["env", "-u", "LD_PRELOAD"] if is_sanitized else []
    write = [*unloaded, sys.executable, "write.py", kind]
    options = ["--file", file, "--json", "base.json", "--plot", "p.svg", "--min-digits"]
    run = redscope(*VARY, *options, 5, *script(shlex.join(write) + " $d 0"), status=1)
    (moved,) = [
        v for v in json.loads((tmp_path / "base.json").read_text())["variables"] if v["moved"]
    ]
    assert (moved["digits"], moved["worst"]["index"], moved["differing"]) == (4, [41, 7], 1601)
    assert f"{file}:{moved['variable']}[41, 7]" in words(run) and "under one order" not in words(
        run
    )
    assert "digits kept" in (tmp_path / "p.svg").read_text()
    for drift in (0, 1):
        redscope("check", "base.json", "--", *write, drift, 0)
    assert "[20, 3]" in redscope("check", "base.json", "--", *write, 0, 1e-10, status=1).stdout
    program(shutil.which("env"))(*write, 0, 1e-10)
    assert "[20, 3]" in redscope("check", "base.json", status=1).stdout
    next((tmp_path / "base.json.fields").iterdir()).write_bytes((tmp_path / file).read_bytes())
    assert "has changed" in redscope("check", "base.json", status=2).stderr


def test_a_baseline_holds_every_file_unless_told_otherwise(redscope, script, tmp_path):
    def launch(energy):
        return script(f"echo Version 1.300; echo energy {energy}$d > out; echo step 1 >> log")

    redscope(*VARY, "--json", "base.json", *launch("7.66770910947"), status=1)
    (tmp_path / "log").write_text("step 1\n")  # from a run by hand
    redscope("check", "base.json", *launch("7.66770910947"))
    assert "out:1" in redscope("check", "base.json", *launch("9.66770910947"), status=1).stdout
    assert (
        "no new out"
        in redscope("check", "base.json", *script("echo step 1 >> log"), status=1).stdout
    )
    more = script(
        "echo Version 1.300; echo energy 7.667709109470 > out; echo step 1 >> log; touch core"
    )
    assert "core" in redscope("check", "base.json", *more, status=1).stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["base.json", "log"]


def test_a_banner_is_no_baseline_but_a_short_result_is(redscope, script, simulation, tmp_path):
    launch = script("echo Version 1.300, tolerance 1.000000e-08; echo $d > out")
    run = redscope(*VARY, "--stdout", "--json", "base.json", *launch)
    assert "will not take it for a baseline" in words(run)
    refusal = redscope("check", "base.json", *launch, status=2).stderr
    assert "nothing but a banner" in refusal and "again with out" in refusal
    stored = json.loads((tmp_path / "base.json").read_text())
    del stored["follows_reductions"]
    (tmp_path / "base.json").write_text(json.dumps(stored))
    assert "nothing but a banner" in redscope("check", "base.json", *launch, status=2).stderr

    redscope(*VARY, "--match", "mass", "--json", "base.json", *simulation)
    assert "Passed: 2 numbers" in redscope("check", "base.json", *simulation).stdout


def test_a_backup_of_an_old_output_is_no_result(redscope, script, tmp_path):
    (tmp_path / "dumps").mkdir()
    for name in ("out", "dumps/last"):
        (tmp_path / name).write_text("old 1\n")
    body = "mv out out.bak; mv dumps dumps.old; mkdir dumps; echo 1.2345678$d > out"
    launch = script(f"[ -e aside ] && mv aside put; {body}")
    run = redscope(*VARY, "--json", "base.json", *launch, status=1)
    assert "out.bak (a backup)" in words(run)
    for name in ("out", "dumps/last", "aside"):
        (tmp_path / name).write_text("old 2\n")
    redscope("check", "base.json", *launch)


def test_a_header_that_only_a_new_log_gets(redscope, script, tmp_path):
    def launch(rows):
        return script(f"[ -e log ] || echo step energy > log; printf '{rows}' $d >> log")

    rows = "1 1.2345678%s\\nend 2\\n"
    redscope(*VARY, "--json", "base.json", *launch(rows), status=1)
    (tmp_path / "log").write_text("step energy\n1 1.23456780\nend 2\n")
    redscope("check", "base.json", *launch(rows))
    assert "header only when" in words(
        redscope("check", "base.json", *launch("end 2\\n"), status=1)
    )


def test_stars_in_a_baseline_stand_for_any_secret(redscope, script, tmp_path):
    launch = [*script("echo $2 -8.5812345$d; echo as ${3#*=} step $d"), "sh", "--key", "energy"]
    redscope(*VARY, "--json", "base.json", *launch, "--token=abc-123", status=1)
    assert json.loads((tmp_path / "base.json").read_text())["output"][0].startswith("energy")
    check = ["check", "base.json", "--stdout", "-", "--json", "-"]
    good = "energy -8.58123450\nas xyz-456 step 0\n"
    redscope(*check, stdin=good)
    for old, new in [("8.58", "8.68"), ("energy", "force"), ("0\nas", "0\nxyz-456\nas")]:
        assert "xyz" not in redscope(*check, stdin=good.replace(old, new), status=1).stdout


def test_a_baseline_that_holds_a_secret_or_a_launchers_line(redscope, script, tmp_path):
    def launch(residual):
        body = f"echo as ${{1#*=}} 1.234567$d; echo '[node1:123] residual {residual}' >&2"
        return [*script(body), "sh", "--token=abc-123"]

    redscope(*VARY, "--json", "all.json", *launch(1.5), status=1)
    redscope("check", "all.json", *launch(2.5))
    redscope(*VARY, "--stdout", "--stderr", "--json", "base.json", *launch(1.5), status=1)
    stored = json.loads((tmp_path / "base.json").read_text().replace("***", "abc-123"))
    stored["numbers"][0]["index"] += 1  # the secret has a number in it
    (tmp_path / "base.json").write_text(json.dumps(stored))
    redscope("check", "base.json", *launch(1.5))
    redscope("check", "base.json", *launch(2.5), status=1)
    assert (
        "abc-123"
        not in redscope("check", "base.json", "--json", "-", "--", "true", status=1).stdout
    )
