"""An installed tree that has been moved, the packages, and projects that use the library."""

import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, ROOT

HARMONIC = "12.090146129863427"


def run(*words, **options):
    done = subprocess.run([str(w) for w in words], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def setting(name):
    lines = (BUILD / "CMakeCache.txt").read_text().splitlines()
    return next(line.split("=", 1)[1] for line in lines if line.startswith(name + ":"))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory, plain_users):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def build_outside(folder, program, *options):
    mpi = [
        f"-DMPI_{name}_COMPILER={setting(f'MPI_{name}_COMPILER')}" for name in ("CXX", "Fortran")
    ]
    mpicc = Path(setting("MPI_CXX_COMPILER")).with_name("mpicc")
    run(
        "cmake",
        "-S",
        ROOT / "tests/outside",
        "-B",
        folder,
        *mpi,
        f"-DMPI_C_COMPILER={mpicc}",
        *options,
    )
    run("cmake", "--build", folder)
    for language in ("c", "cpp", "f90"):
        sums = program(folder / language)(ranks=3).stdout.splitlines()[-1].split()
        assert float(sums[1]) == float(HARMONIC)


def test_only_the_chosen_api_is_installed(prefix):
    headers = {path.name for path in (prefix / "include").rglob("*.*")}
    assert headers == {"exact.h", "exact.hpp", "ops.h", "perforate.hpp", "redscope.mod"}
    symbols = run("nm", "-DC", "--defined-only", prefix / "lib/libredscope.so").splitlines()
    public = ("redscope_", "redscope::sum<", "redscope::dot<")
    assert not [s for s in symbols if "redscope" in s and not any(word in s for word in public)]
    for path in prefix.rglob("*.cmake"):
        assert str(BUILD) not in path.read_text()


def test_the_moved_launcher_finds_its_library(prefix, program):
    solver = prefix / "bin/redscope-cg", "--points", 3
    assert "became exact" in program(prefix / "bin/redscope")("fix", "--", *solver, ranks=3).stderr
    assert str(BUILD) not in run("ldd", solver[0])


def test_the_moved_tree_is_a_cmake_projects_launcher(prefix, program, tmp_path):
    if not (BUILD / "lib/redscope/redscope_gcc.so").exists():
        pytest.skip("built without GCC's plugin headers")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(atoms C)\nfind_package(MPI REQUIRED)\n"
        f'add_executable(atoms "{ROOT}/docs/examples/atoms.c")\n'
        "target_link_libraries(atoms MPI::MPI_C)\n"
    )
    launchers = [
        f"-DCMAKE_C_{step}_LAUNCHER={prefix}/bin/redscope;compile;--"
        for step in ("COMPILER", "LINKER")
    ]
    mpicc = Path(setting("MPI_CXX_COMPILER")).with_name("mpicc")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "b", f"-DMPI_C_COMPILER={mpicc}", *launchers)
    run("cmake", "--build", tmp_path / "b")
    for ranks in (1, 3, 4):  # the forces cancel exactly
        done = program(tmp_path / "b/atoms")(ranks=ranks)
        assert (done.stdout.split()[-1], done.stderr) == ("0.000000e+00", "")
    assert (prefix / "share/redscope/src/compiler/runtime/abi.hpp").exists()


def test_the_cmake_package(prefix, program, tmp_path):
    build_outside(tmp_path / "b", program, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_pkg_config(prefix, program, tmp_path):
    flags = run("pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/redscope.pc").split()
    mpicc = Path(setting("MPI_CXX_COMPILER")).with_name("mpicc")
    compiler = "env", "OMPI_CC=cc", "MPICH_CC=cc", mpicc, f"-Wl,-rpath,{mpicc.parents[1]}/lib"
    run(*compiler, ROOT / "docs/examples/exact_sum.c", *flags, "-o", tmp_path / "c")
    assert HARMONIC in program(tmp_path / "c")(ranks=2).stdout


def test_a_subproject_needs_only_mpi_and_highway(prefix, program, tmp_path):
    build_outside(tmp_path / "b", program, f"-DSOURCE={ROOT}")
    cache = (tmp_path / "b/CMakeCache.txt").read_text()
    assert not [name for name in ("MPFR", "CLI11", "Boost", "fmt_DIR") if name in cache]


@pytest.mark.parametrize("generator", ["DEB", "TGZ"])
def test_the_main_job_runs_from_a_package(prefix, program, tmp_path, generator):
    is_system_mpi = setting("MPI_CXX_COMPILER").startswith("/usr/bin")
    if generator == "DEB" and not (shutil.which("dpkg-shlibdeps") and is_system_mpi):
        pytest.skip("a Debian package needs Debian's tools and libraries")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", tmp_path / "made")
    (package,) = (tmp_path / "made").glob("redscope*")
    if generator == "DEB":
        assert "libmpfr" in run("dpkg-deb", "--field", package, "Depends")
        run("dpkg-deb", "--extract", package, tmp_path / "root")
    else:
        shutil.unpack_archive(package, tmp_path / "root")
    (redscope,) = (tmp_path / "root").glob("*/bin/redscope")
    (atoms,) = (tmp_path / "root").rglob("melt-atoms.csv")
    program(redscope)("sample", atoms, "--column", "energy", "--trials", 100, "--plot", "e.svg")
    assert "RORA" in (tmp_path / "e.svg").read_text()


@pytest.mark.parametrize("missing", ["Python", "pybind11"])
def test_the_python_package_is_optional(tmp_path, missing):
    options = [f"-D{name}={setting(name)}" for name in ("CMAKE_CXX_COMPILER", "MPI_CXX_COMPILER")]
    options += ["-DCMAKE_Fortran_COMPILER=NOTFOUND", f"-DCMAKE_DISABLE_FIND_PACKAGE_{missing}=ON"]
    options += ["-DREDSCOPE_TESTS=OFF", "-DREDSCOPE_BENCHMARKS=OFF"]
    assert "Python package is left out" in run("cmake", "-S", ROOT, "-B", tmp_path, *options)
