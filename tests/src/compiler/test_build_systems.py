"""The compilers of one word, in CMake and autoconf, from the build tree and from an install."""

import math
import os
import shutil
from pathlib import Path

import pytest
from conftest import BUILD, Program
from rebuilding import needs_plugin, wrapper

pytestmark = [
    needs_plugin,
    pytest.mark.skipif("REDSCOPE_PLUGIN" in os.environ, reason="these use the GCC on the PATH"),
]

PROJECT = Path(__file__).parent / "mixed_project"
HARMONIC = math.fsum(1 / i for i in range(1, 100001))


@pytest.fixture(scope="module")
def folders(tmp_path_factory, plain_users):
    """Of our programs."""
    root = tmp_path_factory.mktemp("install")
    Program("cmake", root)("--install", BUILD, "--prefix", root / "first")
    return {"built": BUILD / "bin", "moved": (root / "first").rename(root / "moved") / "bin"}


def path_with(folder):
    return {"PATH": f"{folder}:{Path(wrapper('mpicc')).parent}:{os.environ['PATH']}"}


def sums(program):
    """All the numbers that it prints on 1 and on 3 ranks."""
    return {float(word) for ranks in (1, 3) for word in program(ranks=ranks).stdout.split()}


@pytest.mark.parametrize(
    ("tree", "generator", "compilers", "lto"),
    [
        ("built", "Unix Makefiles", "gcc g++ gfortran", "OFF"),
        ("moved", "Ninja", "gcc g++ gfortran", "ON"),
        ("built", "Ninja", "mpicc mpicxx mpifort", "OFF"),
        ("moved", "Unix Makefiles", "mpicc mpicxx mpif90", "OFF"),
    ],
)
def test_a_mixed_cmake_project(folders, tmp_path, tree, generator, compilers, lto):
    if not shutil.which("gfortran") or (generator == "Ninja" and not shutil.which("ninja")):
        pytest.skip("no gfortran, or no ninja")
    options = ["-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_INTERPROCEDURAL_OPTIMIZATION={lto}"]
    for language, name in zip(("C", "CXX", "Fortran"), compilers.split(), strict=True):
        options.append(f"-DCMAKE_{language}_COMPILER=redscope-{name}")
    cmake, env = Program("cmake", tmp_path), path_with(folders[tree])
    assert cmake("-S", PROJECT, "-B", ".", "-G", generator, *options, env=env).stderr == ""
    cmake("--build", ".", env=env)
    for name in ("cpp_main", "fortran_main"):
        assert sums(Program(tmp_path / name, tmp_path)) == {HARMONIC}


@pytest.mark.parametrize("tree", ["built", "moved"])
def test_an_autoconf_project(folders, tmp_path, tree):
    if not shutil.which("autoconf"):
        pytest.skip("no autoconf")
    (tmp_path / "configure.ac").write_text(
        "AC_INIT([sum], [1])\nAC_PROG_CC\nAC_PROG_CPP\nAC_CHECK_HEADERS([mpi.h])\n"
        "AC_CHECK_FUNCS([MPI_Init MPI_Nothing])\nAC_CHECK_SIZEOF([double])\n"
        "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
    )
    (tmp_path / "Makefile.in").write_text(
        f"CC = @CC@\nCFLAGS = @CFLAGS@\nVPATH = {PROJECT}\napp: app.o sum.o\n"
    )
    (tmp_path / "app.c").write_text(
        "#include <mpi.h>\n#include <stdio.h>\ndouble sum_in_c(void);\n"
        'int main(void) { MPI_Init(0, 0); printf("%.17g\\n", sum_in_c()); MPI_Finalize(); }\n'
    )
    env = path_with(folders[tree])
    Program("autoconf", tmp_path)()
    found = Program("./configure", tmp_path)("CC=redscope-mpicc", env=env).stdout
    for answer in ("mpi.h... yes", "MPI_Init... yes", "MPI_Nothing... no", "double... 8"):
        assert answer in found
    Program("make", tmp_path)(env=env)
    assert sums(Program(tmp_path / "app", tmp_path)) == {HARMONIC}
