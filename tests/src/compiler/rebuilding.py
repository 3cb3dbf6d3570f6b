"""Builds the programs of the tests of `redscope compile`."""

import os
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, MPIEXEC, Program

PROGRAMS = Path(__file__).parent / "programs"
PLUGIN = Path(os.environ.get("REDSCOPE_PLUGIN", BUILD / "lib/redscope/redscope_gcc.so"))

LEVELS = ["-O0", "-O2", "-O3"]

needs_plugin = pytest.mark.skipif(not PLUGIN.exists(), reason="built without GCC's plugin headers")


def wrapper(name):
    """The compiler wrapper of the MPI library that the build uses."""
    return shutil.which(name, path=os.path.dirname(MPIEXEC) or None)


def nearest_float(exact):
    """Rounds a Fraction once, which going through a double would not."""
    guess = np.float32(float(exact))
    around = [np.nextafter(guess, np.float32(side)) for side in ("-inf", "inf")]
    return float(
        min(
            [guess, *around],
            key=lambda x: (abs(Fraction(float(x)) - exact), int(x.view(np.uint32)) % 2),
        )
    )


def compiler(name):
    """The words that run the gcc, g++ or gfortran that the plugin was built for."""
    variable = {"gcc": "OMPI_CC", "g++": "OMPI_CXX", "gfortran": "OMPI_FC"}[name]
    return os.environ.get(variable, name).split()


def words_for(name):
    return [wrapper(name)] if name.startswith("mpi") else compiler(name)


def plain(folder, name, *words, output="plain"):
    """Builds without redscope."""
    first, *rest = words_for(name)
    Program(shutil.which(first), folder)(*rest, "-ffp-contract=off", *words, "-o", output)
    return Program(folder / output, folder)


def rebuilt(folder, name, *words, options=(), output="app"):
    """Builds with redscope and GCC's own checks. The result's `said` is what the build said."""
    command = ["compile", *options, "--", *words_for(name), "-fchecking", *words, "-o", output]
    app = Program(folder / output, folder)
    app.said = Program(BUILD / "bin/redscope", folder)(*command).stderr
    return app


def threads(count):
    return {"OMP_NUM_THREADS": str(count), "OMP_WAIT_POLICY": "passive"}


def total(terms):
    return sum((Fraction(float(term)) for term in terms), Fraction())


def rounded(exact, real):
    return nearest_float(exact) if real == "float" else float(exact)


def differing(output, expected):
    """The first word of each line that is not as expected."""
    assert expected
    lines = zip(output.splitlines(), expected.splitlines(), strict=True)
    return sorted({wanted.split()[0] for line, wanted in lines if line != wanted})
