"""A random program against a serial model; REDSCOPE_SOAK_CALLS makes it longer."""

import os

import pytest

CALLS = int(os.environ.get("REDSCOPE_SOAK_CALLS", "6000"))


def figures(run):
    return [(int(line.split()[0]), int(line.split()[2])) for line in run.stdout.splitlines()]


@pytest.mark.parametrize("mode", ["fix", "perturb", "observe"])
def test_no_mismatch_no_hang_and_flat_memory(under, is_sanitized, mode):
    run, document = under(mode, "soak", CALLS, "exact" if mode == "fix" else "rounded", ranks=3)
    assert [mismatches for mismatches, _ in figures(run)] == [0, 0, 0]
    assert is_sanitized or max(growth for _, growth in figures(run)) < 8000
    assert sum(site["calls"] for site in document["sites"]) > CALLS / 2
    assert not document["uncovered"] and "WRONG" not in run.stderr and "DIFFER" not in run.stderr


def test_the_model_notices_rounding(program):
    assert any(mismatches for mismatches, _ in figures(program("soak")(400, "exact", ranks=3)))
