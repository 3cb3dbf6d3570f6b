add_library(redscope_exact STATIC exact_rounding.cpp exact_sum.cpp fixed_sum.cpp narrow_sum.cpp
  sparse_sums.cpp vector_sums.cpp)
target_link_libraries(redscope_exact PRIVATE PkgConfig::Highway)
