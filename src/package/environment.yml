# All that building and running need, without root. docs/install.md has the commands.
name: redscope
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - fortran-compiler
  - cmake
  - make
  - pkg-config
  - openmpi
  - cli11
  - elfutils
  - fmt
  - gnuplot
  - hdf5
  - libboost-devel
  - libdeflate
  - libhwy
  - liblzma-devel
  - libnetcdf
  - lz4-c
  - mpfr
  - nlohmann_json
  - pugixml
  - zlib
  # For the Python package.
  - mpi4py
  - numpy
  - pip
  - pybind11
  - python
  - scikit-build-core
