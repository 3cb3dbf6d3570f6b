find_package(Catch2 REQUIRED)
find_program(REDSCOPE_PYTEST NAMES pytest-3 pytest REQUIRED)
include(Catch)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_library(redscope_test_main STATIC catch_runner.cpp)
target_link_libraries(redscope_test_main PUBLIC Catch2::Catch2)
target_compile_options(redscope_test_main PRIVATE -O0)

add_library(redscope_serial_test_main STATIC serial_main.cpp)
target_link_libraries(redscope_serial_test_main PUBLIC redscope_test_main)

# redscope_unit_tests(NAME SOURCES ... LIBRARIES ...): one program, each case a CTest test.
function(redscope_unit_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE redscope_serial_test_main ${ARG_LIBRARIES})
  target_compile_options(test_${name} PRIVATE -O1)  # builds in half the time
  catch_discover_tests(test_${name} TEST_PREFIX "${name}: " PROPERTIES TIMEOUT 300)
endfunction()

add_library(redscope_mpi_test_main STATIC mpi_main.cpp)
target_link_libraries(redscope_mpi_test_main PUBLIC redscope_test_main MPI::MPI_CXX)

# Open MPI's settings for running as root, on more ranks than cores, and in shared memory alone.
set(REDSCOPE_MPI_ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  # MPICH's waiting ranks would spin otherwise.
  MPIR_CVAR_CH4_PROGRESS_THROTTLE=1 MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=4)

# Each test gives Open MPI a folder of its own, since an mpirun that ends removes the one that
# another is about to use.
set(REDSCOPE_MPI_FOLDER OMPI_MCA_orte_tmpdir_base=${PROJECT_BINARY_DIR}/tests/mpi-folders)

# redscope_on_ranks(TARGET): runs a test program at even, odd and oversubscribed rank counts.
function(redscope_on_ranks target)
  foreach(ranks 1 2 3 5 8 13)
    add_test(NAME "${target} on ${ranks}" COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:${target}>)
    set_tests_properties("${target} on ${ranks}" PROPERTIES
      TIMEOUT 300 ENVIRONMENT "${REDSCOPE_MPI_ENVIRONMENT};${REDSCOPE_MPI_FOLDER}/${target}-${ranks}")
  endforeach()
endfunction()

# redscope_mpi_tests(NAME SOURCES ... LIBRARIES ...): Catch2 cases that every rank runs.
function(redscope_mpi_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE redscope_mpi_test_main ${ARG_LIBRARIES})
  target_compile_options(test_${name} PRIVATE -O1)
  redscope_on_ranks(test_${name})
endfunction()

# redscope_program_tests(FILE ...): pytest files that run the built programs as a user does.
function(redscope_program_tests)
  foreach(file IN LISTS ARGN)
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME ${name}
             COMMAND ${REDSCOPE_PYTEST} -q -p no:cacheprovider --rootdir ${PROJECT_SOURCE_DIR}/tests
                     ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT
      "${REDSCOPE_MPI_FOLDER}/${name};REDSCOPE_BUILD=${PROJECT_BINARY_DIR};MPIEXEC=${MPIEXEC_EXECUTABLE};PYTHONDONTWRITEBYTECODE=1;REDSCOPE_SANITIZE=${REDSCOPE_SANITIZE}")
  endforeach()
endfunction()

add_library(faulty_mpi MODULE faulty_mpi.cpp)
target_link_libraries(faulty_mpi PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})
set_target_properties(faulty_mpi PROPERTIES CXX_VISIBILITY_PRESET default)

add_subdirectory(reducers)
add_subdirectory(analysis)
add_subdirectory(plots)
add_subdirectory(src)
add_subdirectory(experiments)
add_subdirectory(corpus)
add_subdirectory(fuzz)
redscope_unit_tests(threads SOURCES threads_test.cpp LIBRARIES redscope_approx redscope_sampling)
redscope_program_tests(test_architecture.py test_docs.py test_fixtures.py test_golden.py test_install.py test_robustness.py
                       test_upgrade.py)
