add_subdirectory(input)
add_subdirectory(cli)
add_subdirectory(compiler)
add_subdirectory(pmpi)
