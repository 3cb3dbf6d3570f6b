# The programs, the library and the Python package. docs/install.md has the command that builds it.
package:
  name: redscope
  version: 0.1.0

source:
  path: ../../..

build:
  number: 0
  skip: not linux
  script:
    # pip configures, and builds what the module needs. The rest is then built in the same folder.
    - $PYTHON -m pip install . --no-deps --no-build-isolation -v -C build-dir=build
    - cmake --build build
    - cmake --install build --prefix "$PREFIX"

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ compiler('fortran') }}
    - ${{ stdlib('c') }}
    - cmake
    - make
    - pkg-config
  host:
    - cli11
    - elfutils
    - fmt
    - gmp
    - hdf5
    - libboost-devel
    - libdeflate
    - libhwy
    - liblzma-devel
    - libnetcdf
    - lz4-c
    - mpfr
    - mpi4py  # not for building: it keeps Python to a version that has it
    - nlohmann_json
    - openmpi
    - pip
    - pugixml
    - pybind11
    - python
    - scikit-build-core
    - zlib
  run:
    - gnuplot
    - numpy
    - python
  ignore_run_exports:
    by_name: [libboost]

tests:
  - python:
      imports: [redscope]
  - requirements:
      run: [mpi4py]
    files:
      source: [docs/examples/exact_sum.py, docs/examples/melt-atoms.csv]
    script:
      - export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,sm
      - export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      - redscope sample docs/examples/melt-atoms.csv --column energy --trials 100 --json e.json --plot e.svg
      - python -c "import redscope; assert '<svg' in redscope.load('e.json')._repr_html_()"
      - mpirun -np 3 python docs/examples/exact_sum.py | grep -F 'exact 12.090146129863427'

about:
  summary: Measures, finds and cures the effect of reduction order in MPI programs
