"""selftest finds what is wrong with a library, and nothing else."""

import json
import sys

import pytest

KNOWN_DEFECTS = """
from mpi4py import MPI
import numpy as np
rank = MPI.COMM_WORLD.rank
least, total = np.zeros(1, "L"), np.zeros(64, "B")
mine = np.array([-rank]).astype("L")
MPI.COMM_WORLD.Allreduce([mine, MPI.UNSIGNED_LONG], [least, MPI.UNSIGNED_LONG], MPI.MIN)
mine = np.full(64, [5, 253][rank], "B")
MPI.COMM_WORLD.Allreduce([mine, MPI.UINT8_T], [total, MPI.UINT8_T], MPI.SUM)
if rank == 0:
    print(least[0] == 0, (total == 2).all())
"""


def checks_of(redscope, **options):
    done = redscope("selftest", "--json", "-", status=None, **options)
    checks = {check["name"]: check for check in json.loads(done.stdout)["checks"]}
    has_defect = any(check["required"] and not check["passed"] for check in checks.values())
    assert done.returncode == (1 if has_defect else 0 if options else 3)
    return checks


def test_known_defects_are_reported_where_they_exist(redscope, program, system_mpi):
    checks = checks_of(redscope, ranks=2)
    minimum, wrapping = program(sys.executable)("-c", KNOWN_DEFECTS, ranks=2).stdout.split()
    assert str(checks["MPI_MIN on MPI_UNSIGNED_LONG"]["passed"]) == minimum
    assert str(checks["MPI_SUM on MPI_UINT8_T"]["passed"]) == wrapping


def test_quadruple_sums_fail_only_if_the_library_does(redscope, program):
    total = program("conditions")("quadruple", ranks=3).stdout
    if not total:
        pytest.skip("the library lacks this type")
    assert checks_of(redscope, ranks=2)["MPI_SUM on MPI_REAL16"]["passed"] == (
        total == "6.600000\n"
    )


@pytest.mark.parametrize("options", [{}, {"ranks": 3}, {"ranks": 5}])
def test_sound_reductions_pass(redscope, options):
    checks = checks_of(redscope, **options)
    sound = [name for name in checks if name.endswith((" MPI_INT", "_DOUBLE", "_COMPLEX", "2INT"))]
    assert len(sound) == 30 and all(checks[name]["passed"] for name in sound)
    fortran = (" MPI_INTEGER", "_LOGICAL", "_PRECISION", " MPI_REAL", "f90_real(15)")
    assert [checks[name]["passed"] for name in checks if name.endswith(fortran)] == 24 * [True]


@pytest.mark.parametrize(
    "fault, name, required",
    [
        ("wrong", "MPI_SUM on MPI_DOUBLE", True),
        ("disagree", "all ranks get the same sum", True),
        ("arrival", "a repeated sum is the same", False),
    ],
)
def test_planted_faults_are_found(redscope, fault, name, required):
    check = checks_of(redscope, ranks=3, fault=fault)[name]
    assert (check["passed"], check["required"]) == (False, required)
    assert check["expected"] != check["got"]
