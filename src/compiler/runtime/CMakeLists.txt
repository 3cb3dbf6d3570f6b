# What a rebuilt program calls. It knows nothing of MPI, so that a threaded program needs none.
add_library(redscope_compile SHARED
  arithmetic.cpp atomic_sum.cpp blas.cpp calls.cpp doubts.cpp environment.cpp memory.cpp
  operands.cpp fortran_library.cpp rounding.cpp slot_ring.cpp wide_residuals.cpp)
target_link_libraries(redscope_compile PRIVATE redscope_quick_start redscope_exact)
# A lazy binding would run the loader in the middle of a sum, perhaps in a signal handler.
target_link_options(redscope_compile PRIVATE LINKER:-z,nodelete,-z,now LINKER:--exclude-libs,ALL)
target_compile_options(redscope_compile PRIVATE -fno-semantic-interposition)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(redscope_compile PRIVATE -mcx16)
endif()
