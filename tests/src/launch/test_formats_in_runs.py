"""explain, vary and check on VTK's pieces, gzip, OpenFOAM's fields and Fortran's records."""

import shlex
import sys

import pytest
from launch_case import words


@pytest.fixture
def mesh(program):
    return lambda ranks, *arguments: [
        "--",
        *program("mesh_writer").command(*arguments, ranks=ranks),
    ]


def test_explain_and_check_match_the_pieces_of_a_mesh(redscope, mesh):
    """With 14 digits, rounding tips the last that is printed."""
    done = redscope("explain", "--over", "2,3", "--json", "b.json", *mesh("{}", "pvtu", 14))
    assert "compared standard output, out.pvtu Note" in words(done)
    done = redscope("check", "b.json", *mesh(3, "pvtu", 14, "bug"), status=1)
    assert "FAILED in 1 place. The worst is out.pvtu:u[300]" in words(done)


@pytest.mark.parametrize(
    "arguments, status, expected",
    [
        ("ranks 17 bug", 1, "It starts at out_{rank}.vtu:u[300]"),
        ("moved 17", 3, "out.pvtu:u, impossible to match"),
    ],
)
def test_a_wrong_copy_is_a_bug_and_an_unknown_order_is_none(
    redscope, mesh, arguments, status, expected
):
    launch = mesh("{}", *arguments.split())
    assert expected in words(redscope("explain", "--over", "2,3", *launch, status=status))


WRITER = """
import gzip, struct, sys
u = [1.5, 2.5123456789 + int(sys.argv[1]) / 4]
foam = "FoamFile { class volScalarField; } boundaryField {}"
foam += "internalField nonuniform List<scalar> 2(%r %r);"
open("p.gz", "wb").write(gzip.compress((foam % tuple(u)).encode()))
open("log.gz", "wb").write(gzip.compress(b"peak %r" % u[1]))
open("fort.10", "wb").write(struct.pack(">i2di", 16, *u, 16))
"""


def test_gzip_and_records_are_compared_by_value(redscope, script, tmp_path):
    (tmp_path / "writer.py").write_text(WRITER)
    launch = "--", sys.executable, "-S", "writer.py"
    options = "--runs", 2, "--raw", "f64", "--json", "b.json"
    redscope("vary", *options, *script(shlex.join(launch[1:]) + " 0"), status=None)
    redscope("check", "b.json", *launch, 0)  # the baseline remembers the type
    report = words(redscope("check", "b.json", *launch, 1, status=1))
    assert "FAILED in 3 places" in report
    assert (
        "p.gz:internalField[1]" in report
        and "fort.10:record1[1]" in report
        and "log.gz:1" in report
    )
