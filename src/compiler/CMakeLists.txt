# What `redscope compile` makes of the user's command.
add_library(redscope_compiler_command STATIC
  compiler_arguments.cpp compiler_command.cpp compiler_identity.cpp)
target_link_libraries(redscope_compiler_command PUBLIC redscope_support)
target_compile_options(redscope_compiler_command PRIVATE -O1)  # builds faster, and nothing here is hot

add_subdirectory(plugin)
add_subdirectory(runtime)
