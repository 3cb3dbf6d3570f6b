"""UNTRIED: this file has never been run through Spack. docs/install.md has the commands."""

# ruff: noqa: F403, F405
from spack.package import *


class Redscope(CMakePackage):
    """Measures, finds and cures the effect of reduction order in MPI programs."""

    manual_download = True  # for `spack dev-build` in a checkout
    version("0.1.0")

    variant("python", default=True, description="Build the Python package")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("boost@1.74:", type="build")
    depends_on("cli11", type="build")
    depends_on("nlohmann-json", type="build")
    depends_on("elfutils")
    depends_on("fmt")
    depends_on("hdf5@1.10.3:")
    depends_on("highway")
    depends_on("libdeflate")
    depends_on("lz4")
    depends_on("mpfr")
    depends_on("mpi")
    depends_on("netcdf-c@4.6:")
    depends_on("pugixml")
    depends_on("xz")
    depends_on("zlib-api")
    depends_on("gnuplot@5.4:+cairo", type="run")

    with when("+python"):
        extends("python")
        depends_on("python@3.10:", type=("build", "link", "run"))
        depends_on("py-pybind11@2.10:", type="build")
        depends_on("py-numpy@1.21:", type="run")
        depends_on("py-mpi4py@3.1:", type="run")

    requires("platform=linux")

    def cmake_args(self):
        return [
            self.define("REDSCOPE_TESTS", False),
            self.define("REDSCOPE_BENCHMARKS", False),
            self.define("MPI_CXX_COMPILER", self.spec["mpi"].mpicxx),
            self.define_from_variant("REDSCOPE_PYTHON", "python"),
        ]

    @run_after("install", when="+python")
    def install_python_package(self):
        with working_dir(self.build_directory):
            cmake("--install", ".", "--component", "python", "--prefix", python_platlib)
