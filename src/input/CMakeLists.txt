add_library(redscope_input STATIC
  binary_readers.cpp byte_source.cpp collector.cpp columns.cpp fields.cpp line_reader.cpp
  marked_rows.cpp matrix_market.cpp npy_header.cpp number_parser.cpp read_matrix.cpp read_numbers.cpp
  text_header.cpp text_layout.cpp text_reader.cpp text_sample.cpp variable_reader.cpp)
target_link_libraries(redscope_input PUBLIC redscope_numbers PRIVATE ZLIB::ZLIB)
add_subdirectory(fields)
