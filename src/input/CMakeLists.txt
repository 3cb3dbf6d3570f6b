add_library(redscope_input STATIC
  byte_source.cpp collector.cpp columns.cpp fields.cpp line_reader.cpp
  log_tables.cpp marked_rows.cpp matrix_market.cpp npy_header.cpp npy_reader.cpp number_parser.cpp read_matrix.cpp
  read_numbers.cpp summary_rows.cpp text_header.cpp text_layout.cpp text_reader.cpp text_sample.cpp
  variable_reader.cpp)
target_link_libraries(redscope_input PUBLIC redscope_numbers PRIVATE ZLIB::ZLIB)
add_subdirectory(fields)
add_subdirectory(vtk)
