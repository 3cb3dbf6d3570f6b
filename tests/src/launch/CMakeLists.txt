redscope_unit_tests(launch SOURCES pairing_test.cpp secrets_test.cpp time_limits_test.cpp
  LIBRARIES redscope_reruns)

# A program that no library can be preloaded into.
add_executable(static_writer static_writer.c)
target_compile_options(static_writer PRIVATE -fno-sanitize=all)
target_link_options(static_writer PRIVATE -static -fno-sanitize=all)
include(CheckLinkerFlag)
check_linker_flag(C -static REDSCOPE_CAN_LINK_STATICALLY)
if(NOT REDSCOPE_CAN_LINK_STATICALLY)
  set_target_properties(static_writer PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_executable(resumable resumable.c)
target_link_libraries(resumable PRIVATE MPI::MPI_CXX m)
add_executable(resumable_serial resumable.c)
target_compile_definitions(resumable_serial PRIVATE SERIAL)
target_link_libraries(resumable_serial PRIVATE m)
add_executable(mesh_writer mesh_writer.cpp)
target_link_libraries(mesh_writer PRIVATE MPI::MPI_CXX)

redscope_program_tests(test_check.py test_check_tolerances.py test_formats_in_runs.py test_guard.py
  test_kept_runs.py test_paired_files.py test_planned_runs.py test_restarts.py test_run_folders.py
  test_surroundings.py test_vary.py test_verdicts.py)
