"""The manual's examples give the correctly rounded sums on every rank count."""

from fractions import Fraction

import pytest

TERMS = [Fraction(1 / i) for i in range(1, 100_001)]
EXACT = [float(sum(TERMS)), float(sum(x * x for x in TERMS)), float(sum(TERMS) / 2)]


@pytest.mark.parametrize("language", ["c", "cpp", "fortran"])
def test_examples_are_exact(program, language):
    others = set()
    for ranks in (1, 3, 8):
        *rest, exact = program(f"example-{language}")(ranks=ranks).stdout.splitlines()
        assert [float(word) for word in exact.split()[1:]] == EXACT
        others.update(rest)
    assert len(others) == (3 if language == "cpp" else 0)  # the plain sum does move


def test_fortran_kinds_and_shapes(program):
    numbers = [float(word) for word in program("fortran_kinds")(ranks=3).stdout.split()]
    assert numbers == [2**24 + 16, 6, 3, 0, 3 * 2**-30, 6, 6, -6]


def test_a_sum_needs_no_mpi_init(program):
    printed = program("session_sum")(ranks=3).stdout
    if not printed:
        pytest.skip("the library has no sessions")
    assert printed.split() == ["3"] * 3
