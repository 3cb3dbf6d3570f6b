# What a program that was built with --trace calls.
add_library(redscope_trace SHARED blocks.cpp messages.cpp parts.cpp probes.cpp process.cpp stack.cpp threads.cpp)
target_link_libraries(redscope_trace PRIVATE redscope_quick_start Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(redscope_trace PRIVATE ${PROJECT_SOURCE_DIR})
target_link_options(redscope_trace PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
target_compile_options(redscope_trace PRIVATE -fno-semantic-interposition)
