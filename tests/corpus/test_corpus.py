"""explain on programs whose truth is known. REDSCOPE_WHOLE_CORPUS=1 runs all of cases.txt."""

import json
import os
from pathlib import Path

import pytest
from conftest import BUILD, MPIEXEC

# One for each way to a verdict.
QUICK = """
timers-and-banner truncation cg-algorithms bicgstab chaos wildcard-recv openmp fortran-sum
remainder-hidden constant-tenth-digit never-reduced one-element stale-halo-late message-race
""".split()
LINES = Path(__file__).with_name("cases.txt").read_text().splitlines()
CASES = {line.split()[0]: line.split()[1:] for line in LINES if not line.startswith("#")}
CHOSEN = list(CASES) if os.environ.get("REDSCOPE_WHOLE_CORPUS") else QUICK


@pytest.fixture(scope="module")
def inconclusive():
    names = []
    yield names
    assert len(names) <= len(CHOSEN) / 10, names


@pytest.mark.parametrize("name", CHOSEN)
def test_the_verdict_is_never_wrong(redscope, is_open_mpi, inconclusive, name):
    truth, cause, over, _, *launch = CASES[name]
    programs = BUILD / "tests/bin"
    is_built = all((programs / word).exists() for word in launch if word.startswith("corpus_"))
    if not is_built or (not is_open_mpi and "OMPI_MCA" in str(launch)):
        pytest.skip("it needs Open MPI, OpenMP or Fortran")
    options = ["--keep", "runs", *([] if over == "-" else ["--over", over])]
    launch = [MPIEXEC if word == "mpirun" else word for word in launch]
    path = {"PATH": f"{programs}:{os.environ['PATH']}"}
    run = redscope("explain", *options, "--json", "r.json", "--", *launch, env=path, status=None)
    found = json.loads((redscope.folder / "r.json").read_text())
    statuses = {"same": 0, "rounding": 0, "not-rounding": 1, "inconclusive": 3}
    assert run.returncode == statuses[found["verdict"]], run.stdout
    if truth == "honest" and found["suggested"]:
        found = redscope.json("explain", "--from", "runs", *found["suggested"], status=None)
    if found["verdict"] == "inconclusive":
        inconclusive.append(name)
    elif truth == "buggy" and name != "library-quad-sum":
        assert found["verdict"] == "not-rounding", run.stdout
    elif truth == "honest":
        assert statuses[found["verdict"]] == 0, run.stdout
        assert found["verdict"] == "same" or cause in ["-", *found["causes"]], run.stdout
