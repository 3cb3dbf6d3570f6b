"""Builds the programs of the tests of `redscope compile`."""

import os
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, MPIEXEC

PROGRAMS = Path(__file__).parent / "programs"
PLUGIN = Path(os.environ.get("REDSCOPE_PLUGIN", BUILD / "lib/redscope/redscope_gcc.so"))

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
