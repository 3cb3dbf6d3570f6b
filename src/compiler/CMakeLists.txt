# What `redscope compile` makes of the user's command.
add_library(redscope_compiler_command STATIC
  compiler_arguments.cpp compiler_command.cpp compiler_identity.cpp)
target_link_libraries(redscope_compiler_command PUBLIC redscope_support)
target_compile_options(redscope_compiler_command PRIVATE -O1)  # builds faster, and nothing here is hot

add_subdirectory(plugin)
add_subdirectory(runtime)
add_subdirectory(loop_runtime)
add_subdirectory(trace_runtime)

# The plugin's source goes with the product, since users build it for their other GCCs.
set(shipped ${PROJECT_BINARY_DIR}/share/redscope)
foreach(header src/compiler/runtime/abi.hpp src/compiler/loop_runtime/schedule.hpp
               reducers/include/redscope/perforate.hpp analysis/trace/trace_format.hpp)
  configure_file(${PROJECT_SOURCE_DIR}/${header} ${shipped}/${header} COPYONLY)
endforeach()
add_custom_target(redscope_plugin_source
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/plugin
          ${shipped}/src/compiler/plugin)
add_dependencies(redscope_compile redscope_plugin_source)
