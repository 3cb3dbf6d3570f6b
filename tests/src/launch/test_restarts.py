"""`explain` holds a run that stops and goes on against the same steps of an unbroken one."""

import json
import shutil
import subprocess

import pytest
from conftest import BUILD, MPIEXEC
from launch_case import words

LAUNCHERS = {
    "parallel": f"{MPIEXEC} -n 3 {BUILD}/tests/bin/resumable",
    "serial": f"{BUILD}/tests/bin/resumable_serial",
}

# How the restart is launched, after the user's own unbroken run has left a checkpoint if need be.
BOTH = "app 0 20 && app 20 40"
FIRST_SILENT = "app 0 20 >/dev/null && app 20 40"
AFTER_WHOLE = "app 0 40 && app 20 40"
ONLY_LATER = "app 20 40"


@pytest.fixture
def explain(redscope, tmp_path):
    def run(restart, options="", *, kind="serial", over="whole,restart", status):
        if restart in (AFTER_WHOLE, ONLY_LATER):
            options += " saves"
        if restart == ONLY_LATER:
            subprocess.run([LAUNCHERS["serial"], "0", "20"], cwd=tmp_path, capture_output=True)
        script = f'app() {{ {LAUNCHERS[kind]} "$@" {options}; }}\n'
        script += f"if [ $1 = whole ]; then app 0 40; else {restart}; fi\n"
        (tmp_path / "case.sh").write_text(script)
        launch = "--over", over, "--json", "result.json", "--", "sh", "case.sh", "{}"
        report = words(redscope("explain", *launch, status=status))
        result = json.loads((tmp_path / "result.json").read_text())
        return result, {ground["reason"] for ground in result.get("grounds", [])}, report

    return run


@pytest.mark.parametrize("restart", [BOTH, FIRST_SILENT, AFTER_WHOLE, ONLY_LATER])
@pytest.mark.parametrize("options", ["", "bare", "quiet"])
@pytest.mark.parametrize("over", ["whole,restart", "restart,whole"])
def test_printed_lines_are_paired_by_the_steps_that_the_runs_share(explain, restart, options, over):
    result, _, report = explain(restart, options, over=over, status=0)
    assert result["verdict"] == "same" and "with restart is a restart" in report
    result, reasons, _ = explain(restart, options + " forgets", over=over, status=1)
    assert result["first"]["file"] == "standard output"
    # Without a banner, two launches print just what one does.
    assert ("parts-at-restart" in reasons) == ((restart, options) != (BOTH, "quiet"))


@pytest.mark.parametrize(
    ("restart", "over"), [(BOTH, "whole,restart"), (ONLY_LATER, "restart,whole")]
)
def test_so_are_reductions(explain, restart, over):
    result, _, _ = explain(restart, "iterates", kind="parallel", over=over, status=0)
    assert result["verdict"] == "same" and result["judged_calls"] >= 20 * 4
    assert "checkpoint (a checkpoint)" in result["not_compared"]
    result, _, report = explain(restart, "forgets", kind="parallel", over=over, status=1)
    assert "at the first step after the restart, so the checkpoint lacks some state" in report
    assert result["first"]["call"] == (21 if over.startswith("whole") else 1)


def test_a_later_fault_is_not_blamed_on_the_checkpoint(explain):
    result, reasons, _ = explain(BOTH, "late", kind="parallel", status=1)
    assert result["first"]["call"] == 30 and "parts-at-restart" not in reasons


@pytest.mark.parametrize("restart", [BOTH, FIRST_SILENT])
@pytest.mark.parametrize("fault", ["skips", "skips bare", "ignores", "ignores bare"])
def test_a_restart_at_another_step_does_not_pass(explain, restart, fault):
    assert explain(restart, fault, status=1)[0]["verdict"] == "not-rounding"


def test_a_row_that_a_field_lacks_is_no_earlier_step(explain):
    result, _, _ = explain(FIRST_SILENT, "loses", status=3)
    assert [place["file"] for place in result["unsettled"]] == ["field.txt"]


def test_a_run_that_only_lacks_its_first_lines_is_no_restart(explain):
    _, reasons, _ = explain("app 0 40 | tail -n +8", status=3)
    assert "restart" not in reasons


def test_a_baseline_keeps_the_lines_that_the_restart_lacks(explain, redscope):
    explain(FIRST_SILENT, status=0)
    check = "check", "result.json", "--", "sh", "case.sh"
    redscope(*check, "whole")
    redscope(*check, "restart", status=1)


@pytest.mark.usefixtures("system_mpi")
@pytest.mark.skipif(not shutil.which("lmp"), reason="needs LAMMPS")
def test_lammps_with_and_without_its_thermostat_s_state(redscope, tmp_path):
    """LAMMPS gives the saved state of a fix only to one with the same id."""
    start = """lattice fcc 0.8442
        region box block 0 4 0 4 0 4
        create_box 1 box
        create_atoms 1 box
        mass 1 1.0
        velocity all create 3.0 87287 loop geom
        pair_style lj/cut 2.5
        pair_coeff 1 1 1.0 1.0 2.5"""
    steps = "neigh_modify every 1 delay 0\nthermo 10\nfix {} all nvt temp 1.5 1.5 0.5\nrun {} upto"
    decks = {
        "whole": [start, steps.format("a", 60)],
        "first": [start, steps.format("a", 30), "write_restart half"],
        "second": ["read_restart half", steps.format("a", 60)],
        "forgetful": ["read_restart half", steps.format("b", 60)],
    }
    for name, lines in decks.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    launch = "--json", "-", "--", "sh", "-c", "for deck in {}; do lmp -in $deck; done"
    right = json.loads(
        redscope("explain", "--over", "whole,first second", *launch, status=3).stdout
    )
    assert right["verdict_on_results"] == "rounding"
    wrong = redscope("explain", "--over", "whole,first forgetful", *launch, status=1).stdout
    assert "at the first step after the restart" in " ".join(json.loads(wrong)["reasons"])
