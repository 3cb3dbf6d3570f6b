# What a rebuilt program calls. It knows nothing of MPI, so that a threaded program needs none.
add_library(redscope_compile SHARED blas.cpp buffer.cpp memory.cpp routines.cpp shadow.cpp)
target_link_libraries(redscope_compile PRIVATE redscope_exact Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(redscope_compile PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
