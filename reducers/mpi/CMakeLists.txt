add_library(redscope_collectives STATIC
  call.cpp collectives.cpp combiner.cpp exact_columns.cpp fixed_collective.cpp group.cpp handshake.cpp native.cpp
  operand_exchange.cpp sum_pairs.cpp term_forecast.cpp)
target_link_libraries(redscope_collectives
  PUBLIC redscope_ops redscope_trees
  PRIVATE redscope_exact PkgConfig::Highway)
