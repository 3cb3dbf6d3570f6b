# The GCC plugin. It fits only the compiler that builds it, so this is also a project of its own:
#   CXX=another-g++ cmake -S THIS_FOLDER -B DIR && cmake --build DIR
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.22)
  project(redscope_gcc CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  set(plugin_folder ${CMAKE_BINARY_DIR})
  set(without_headers FATAL_ERROR)
else()
  set(plugin_folder ${PROJECT_BINARY_DIR}/lib/redscope)
  set(without_headers NOTICE)
endif()

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=plugin
                OUTPUT_VARIABLE gcc_plugin_root OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11
   OR NOT EXISTS ${gcc_plugin_root}/include/gcc-plugin.h)
  message(${without_headers} "redscope compile's plugin is not built: it needs GCC 11 or later "
          "with its plugin headers, such as Debian's gcc-12-plugin-dev")
  return()
endif()

add_library(redscope_gcc MODULE
  accesses.cpp additions.cpp calls.cpp carriers.cpp chain_choices.cpp chains.cpp choices.cpp code.cpp
  destinations.cpp entries.cpp exact_sums.cpp facts.cpp flags.cpp forgetting.cpp lanes.cpp last_uses.cpp
  library_calls.cpp listing.cpp loop_sums.cpp motion.cpp operations.cpp origins.cpp places.cpp plugin.cpp promotion.cpp routines.cpp
  scratch.cpp single_chain.cpp sinks.cpp statements.cpp sweeps.cpp unreached.cpp update_choices.cpp updates.cpp versions.cpp
  perforation/callees.cpp perforation/catalogue.cpp perforation/dependences.cpp
  perforation/flow_graph.cpp perforation/iteration.cpp perforation/loop_names.cpp
  perforation/parts.cpp perforation/perforation.cpp perforation/skipping.cpp
  tracing/formulas.cpp tracing/source_names.cpp tracing/tracing.cpp)
set_target_properties(redscope_gcc PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${plugin_folder})
target_include_directories(redscope_gcc PRIVATE ../../..)
target_include_directories(redscope_gcc SYSTEM PRIVATE ${gcc_plugin_root}/include)
# GCC has no RTTI, and cannot host a sanitizer.
target_compile_options(redscope_gcc PRIVATE -O1 -fno-rtti -fno-sanitize=all)
target_link_options(redscope_gcc PRIVATE -fno-sanitize=all)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -dumpfullversion OUTPUT_VARIABLE gcc_version)
file(WRITE ${plugin_folder}/redscope_gcc.version ${gcc_version})
