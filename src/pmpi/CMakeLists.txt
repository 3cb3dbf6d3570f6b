add_library(redscope_pmpi_code OBJECT
  host/communicator.cpp host/failed_requests.cpp host/loaded_modules.cpp host/messages.cpp host/module_imports.cpp
  host/mpi_sessions.cpp host/other_tools.cpp host/python_frames.cpp host/session.cpp host/site_table.cpp
  host/soft_error.cpp host/spawned_job.cpp
  process/conditions.cpp process/next_function.cpp process/process_settings.cpp process/rounding.cpp
  process/threads.cpp
  clock/callers.cpp clock/controlled_clock.cpp clock/origins.cpp clock/timeouts.cpp
  memory/datatype_fields.cpp memory/datatype_layout.cpp memory/device_memory.cpp memory/held_handles.cpp
  memory/staging.cpp memory/type_map.cpp
  saving/log_file.cpp saving/progress_saver.cpp saving/report.cpp saving/report_process.cpp
  saving/result_document.cpp
  reductions/blocking.cpp reductions/non_blocking.cpp reductions/observer.cpp reductions/packed_sums.cpp
  reductions/persistent.cpp reductions/program_join.cpp reductions/program_rounding.cpp
  reductions/rank_records.cpp reductions/rebuilt_operands.cpp reductions/rebuilt_sums.cpp
  reductions/reduction.cpp reductions/strategy.cpp reductions/recorded_call.cpp reductions/written_bytes.cpp
  reductions/call_batch.cpp reductions/ledger_entry.cpp reductions/leftovers.cpp reductions/short_calls.cpp
  reductions/background.cpp reductions/gathering_exchange.cpp reductions/sliced_check.cpp
  reductions/spread_exchange.cpp
  arrivals/arrival_calls.cpp arrivals/arrival_log.cpp arrivals/arrivals.cpp arrivals/plain_polls.cpp
  arrivals/posted_receives.cpp
  messages/carried_calls.cpp messages/companions.cpp messages/movement.cpp messages/peers.cpp messages/totals.cpp
  messages/transport.cpp
  process_life.cpp start_up.cpp
  bindings/c_arrivals.cpp bindings/c_control.cpp bindings/c_persistent.cpp bindings/c_reductions.cpp
  bindings/c_uncovered.cpp bindings/fortran_arrivals.cpp bindings/fortran_control.cpp
  bindings/fortran_persistent.cpp bindings/fortran_reductions.cpp bindings/fortran_uncovered.cpp
  bindings/c_messages.cpp bindings/c_movements.cpp bindings/fortran_messages.cpp
  bindings/handles.cpp bindings/sessions.cpp bindings/spawn.cpp bindings/timers.cpp bindings/windows.cpp)
target_link_libraries(redscope_pmpi_code PUBLIC
  redscope_collectives redscope_joins redscope_launch ${CMAKE_DL_LIBS} Threads::Threads)

# These define names of the C library, so they are a unit of their own, apart from our calls of those.
add_library(redscope_pmpi_system OBJECT
  system/clock_readings.cpp system/language_runtimes.cpp system/nearest_math.cpp system/nearest_text.cpp
  system/new_threads.cpp system/timed_waits.cpp ../launch/sanitizer_options.cpp)
target_link_libraries(redscope_pmpi_system PRIVATE redscope_collectives redscope_launch)
# -O2 in every build, for the jumps that end some wrappers. They may run before a sanitizer has started.
target_compile_options(redscope_pmpi_system PRIVATE -O2 -fno-sanitize=all)

foreach(target redscope_pmpi_code redscope_pmpi_system)
  # mpi.h need not mark its functions as exported; the version script hides all else.
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endforeach()

add_library(redscope_pmpi SHARED $<TARGET_OBJECTS:redscope_pmpi_system>)
add_library(redscope::pmpi ALIAS redscope_pmpi)
set_target_properties(redscope_pmpi PROPERTIES EXPORT_NAME pmpi)

# What `redscope compile` links against: the interposer with MPI's names alone. The linker would keep
# the real one for any program that calls printf, with or without MPI. No program loads this file.
add_library(redscope_pmpi_link SHARED)
set_target_properties(redscope_pmpi_link PROPERTIES OUTPUT_NAME redscope_pmpi
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/redscope)
add_dependencies(redscope_pmpi redscope_pmpi_link)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
foreach(target redscope_pmpi redscope_pmpi_link)
  target_link_libraries(${target} PRIVATE redscope_quick_start redscope_pmpi_code)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endforeach()

# The version macros mislead, so look for the functions themselves.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_CXX)
set(CMAKE_REQUIRED_QUIET ON)
check_cxx_symbol_exists(MPI_Allreduce_c mpi.h REDSCOPE_HAS_LARGE_COUNTS)
check_cxx_symbol_exists(MPI_Allreduce_init mpi.h REDSCOPE_HAS_PERSISTENT)
check_cxx_symbol_exists(MPIX_Allreduce_init "mpi.h;mpi-ext.h" REDSCOPE_HAS_PERSISTENT_EXTENSION)
check_cxx_symbol_exists(MPI_Session_init mpi.h REDSCOPE_HAS_SESSIONS)
check_cxx_symbol_exists(MPI_Request_get_status_all mpi.h REDSCOPE_HAS_GET_STATUS_ALL)
foreach(feature LARGE_COUNTS PERSISTENT PERSISTENT_EXTENSION SESSIONS GET_STATUS_ALL)
  if(REDSCOPE_HAS_${feature})
    target_compile_definitions(redscope_pmpi_code PRIVATE REDSCOPE_HAS_${feature})
    set_property(GLOBAL APPEND PROPERTY REDSCOPE_MPI_FEATURES REDSCOPE_HAS_${feature})
  endif()
endforeach()
