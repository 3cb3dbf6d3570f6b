"""Beside another user of MPI's profiling interface."""

import json

import pytest

EXACT = "0x1p-60 0x1p-60"


@pytest.fixture
def preloaded(program, libraries, tmp_path):
    """Runs two sums with those libraries, and returns what was printed."""

    def run(names, mode, name="corners", status=0):
        paths = ":".join(str(libraries / f"lib{each}.so") for each in names.split())
        variables = [f"LD_PRELOAD={paths}", f"REDSCOPE_MODE={mode}", "REDSCOPE_JSON=out.json"]
        done = program("/usr/bin/env")(
            *variables, program(name).path, "sums", ranks=3, status=status
        )
        if status != 0:
            return done.stderr
        sites = json.loads((tmp_path / "out.json").read_text())["sites"]
        assert sum(site["calls"] for site in sites) == 2
        return done.stdout.splitlines()

    return run


@pytest.mark.parametrize(
    "names, name",
    [("plain_tool redscope_pmpi", "corners"), ("redscope_pmpi", "corners_with_tool")],
)
def test_an_earlier_tool_sees_the_programs_calls_alone(preloaded, names, name):
    assert preloaded(names, "fix", name) == [EXACT, "init 1 sum 1 wait 1 gather 0"]


@pytest.mark.parametrize("tool", ["plain_tool", "dlsym_tool"])
def test_a_later_tool_sees_what_goes_to_the_library(preloaded, tool):
    assert preloaded(f"redscope_pmpi {tool}", "observe")[1].startswith("init 1 sum 1 ")
    sums, seen = preloaded(f"redscope_pmpi {tool}", "fix")
    assert sums == EXACT and seen.startswith("init 1 sum 0 ") and seen.endswith("gather 0")


@pytest.mark.parametrize("names", ["init_tool redscope_pmpi", "redscope_pmpi init_tool"])
def test_a_tool_like_darshan_is_no_second_library(preloaded, names):
    assert preloaded(names, "fix") == [EXACT, "init 1 sum 0 wait 0 gather 0"]


def test_an_earlier_tool_that_would_hide_calls_is_refused(preloaded):
    assert "libdlsym_tool.so takes MPI_" in preloaded("dlsym_tool redscope_pmpi", "fix", status=2)
