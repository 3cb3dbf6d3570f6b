# It enters every process of a run, shells and launchers too, so it needs the C library alone.
add_library(redscope_guard MODULE
  changing_calls.cpp looking_calls.cpp numbered_calls.cpp opening_calls.cpp starting_calls.cpp
  loaded_files.cpp own_version.cpp run.cpp target.cpp temporary.cpp view.cpp ../sanitizer_options.cpp)
# -O2 in every build, for the jump in dlopen.
target_compile_options(redscope_guard PRIVATE
  -O2 -fno-exceptions -fno-rtti -fno-sanitize=all -U_GLIBCXX_ASSERTIONS -U_FORTIFY_SOURCE)
target_link_options(redscope_guard PRIVATE -fno-sanitize=all LINKER:--as-needed LINKER:-z,defs)
target_link_libraries(redscope_guard PRIVATE ${CMAKE_DL_LIBS})
