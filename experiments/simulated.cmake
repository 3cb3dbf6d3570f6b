# Programs for SimGrid's SMPI, where that is installed. Whatever calls MPI is compiled again against
# SimGrid's mpi.h, and each simulated rank loads its own copy of the module.

find_library(SIMGRID_LIBRARY simgrid)
find_path(SMPI_INCLUDE_DIR smpi_helpers.h PATH_SUFFIXES smpi)

# Sets `result` to the full paths of the given targets' sources.
function(sources_of result)
  foreach(target IN LISTS ARGN)
    get_target_property(sources ${target} SOURCES)
    get_target_property(folder ${target} SOURCE_DIR)
    list(TRANSFORM sources PREPEND ${folder}/)
    list(APPEND all ${sources})
  endforeach()
  set(${result} ${all} PARENT_SCOPE)
endfunction()

if(SIMGRID_LIBRARY AND SMPI_INCLUDE_DIR AND NOT REDSCOPE_SANITIZE)
  sources_of(layer redscope_collectives redscope_ops redscope_library)
  add_library(redscope_simulated_layer STATIC ${layer})
  target_include_directories(redscope_simulated_layer SYSTEM PUBLIC ${SMPI_INCLUDE_DIR})
  target_include_directories(redscope_simulated_layer PUBLIC ${PROJECT_SOURCE_DIR}/reducers/include)
  target_link_libraries(redscope_simulated_layer
    PUBLIC redscope_trees redscope_exact ${SIMGRID_LIBRARY} PRIVATE PkgConfig::Highway)
  target_compile_definitions(redscope_simulated_layer PRIVATE  # SimGrid 3.32's header misspells these
    smpi_MPI_CXX_FLOAT_COMPLEX=smpi_MPI_C_FLOAT_COMPLEX smpi_MPI_CXX_DOUBLE_COMPLEX=smpi_MPI_C_DOUBLE_COMPLEX)
  set_target_properties(redscope_simulated_layer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

# redscope_simulated(PROGRAM SOURCES files REBUILT targets that call MPI LIBRARIES those that do not)
# makes lib/redscope/PROGRAM.smpi.
function(redscope_simulated program)
  if(NOT TARGET redscope_simulated_layer)
    return()
  endif()
  cmake_parse_arguments(ARG "" "" "SOURCES;REBUILT;LIBRARIES" ${ARGN})
  sources_of(sources ${ARG_REBUILT})
  add_library(${program}.smpi MODULE ${ARG_SOURCES} ${sources})
  target_link_libraries(${program}.smpi PRIVATE redscope_simulated_layer ${ARG_LIBRARIES})
  target_link_options(${program}.smpi PRIVATE LINKER:--gc-sections)
  set_target_properties(${program}.smpi PROPERTIES PREFIX "" SUFFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/redscope)
  if(ARG_REBUILT)  # the linter need not see them twice
    set_target_properties(${program}.smpi PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endfunction()
