target_sources(redscope_input PRIVATE
  boxes.cpp classic_netcdf.cpp foam_fields.cpp fortran_records.cpp held_array.cpp held_fields.cpp
  npy_arrays.cpp number_decoder.cpp open_fields.cpp paged_file.cpp raw_arrays.cpp stored_fields.cpp
  text_cursor.cpp)
target_link_libraries(redscope_input PRIVATE ${CMAKE_DL_LIBS})
target_sources(redscope_input PRIVATE plain_reals.cpp)
target_link_libraries(redscope_input PRIVATE PkgConfig::Highway)
set_source_files_properties(plain_reals.cpp TARGET_DIRECTORY redscope_input PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Each library is behind a module that is loaded on first use, so that redscope starts without it.
function(redscope_field_module name)
  add_library(redscope_${name} MODULE ${name}_module.cpp)
  target_link_libraries(redscope_${name} PRIVATE fmt::fmt ${ARGN})
  target_compile_options(redscope_${name} PRIVATE -O1)  # builds faster; the library does the work
  set_target_properties(redscope_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}-reader
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/redscope INSTALL_RPATH $ORIGIN/..)
  add_dependencies(redscope_input redscope_${name})
endfunction()

find_package(HDF5 1.10.3 COMPONENTS C)  # prefers the serial build
if(HDF5_FOUND)
  redscope_field_module(hdf5 HDF5::HDF5 $<$<BOOL:${HDF5_IS_PARALLEL}>:MPI::MPI_CXX>)
  target_sources(redscope_hdf5 PRIVATE hdf5_types.cpp)
  target_compile_definitions(redscope_hdf5 PRIVATE H5_USE_110_API)
  target_sources(redscope_hdf5 PRIVATE boxes.cpp hdf5_chunks.cpp hdf5_contiguous.cpp)
  set_source_files_properties(hdf5_chunks.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_UNITY_BUILD_INCLUSION ON)
  pkg_check_modules(Deflate IMPORTED_TARGET libdeflate)
  target_link_libraries(redscope_hdf5 PRIVATE $<IF:$<BOOL:${Deflate_FOUND}>,PkgConfig::Deflate,ZLIB::ZLIB>)
  target_compile_definitions(redscope_hdf5 PRIVATE $<$<BOOL:${Deflate_FOUND}>:REDSCOPE_HAS_LIBDEFLATE>)
endif()
pkg_check_modules(NetCDF IMPORTED_TARGET netcdf>=4.6)
if(NetCDF_FOUND)
  redscope_field_module(netcdf PkgConfig::NetCDF)
endif()
