add_subdirectory(instruction_sets)
add_subdirectory(exact)
add_subdirectory(ops)
add_subdirectory(library)
if(REDSCOPE_LIBRARY_ONLY)
  return()
endif()

add_library(redscope_numbers STATIC numbers/float_type.cpp numbers/join.cpp numbers/parse_real.cpp
  numbers/decimal_mark.cpp numbers/rounding.cpp)
target_link_libraries(redscope_numbers PUBLIC redscope_support)

add_library(redscope_joins STATIC joins/predefined_join.cpp)
target_link_libraries(redscope_joins PUBLIC redscope_numbers)

add_library(redscope_trees STATIC
  random/random_stream.cpp trees/algorithms.cpp trees/compensated.cpp trees/family.cpp trees/layout.cpp
  trees/reducer.cpp trees/serial_orders.cpp trees/shape.cpp trees/tree.cpp)
target_link_libraries(redscope_trees PUBLIC redscope_numbers)

add_library(redscope_sampling STATIC
  random/random_lanes.cpp sampling/step_sequence.cpp sampling/queue_machine.cpp sampling/sampler.cpp
  sampling/link_machine.cpp sampling/short_queue.cpp sampling/short_sampler.cpp sampling/short_shuffler.cpp
  sampling/shuffler.cpp sampling/stack_machine.cpp sampling/step_lanes.cpp sampling/trials.cpp)
target_link_libraries(redscope_sampling PUBLIC redscope_trees PRIVATE PkgConfig::Highway Threads::Threads)
set_target_properties(redscope_sampling PROPERTIES UNITY_BUILD OFF)  # Highway takes one file at a time

add_subdirectory(mpi)
