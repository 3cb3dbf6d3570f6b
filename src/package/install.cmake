# What is installed has to keep working, so the headers in reducers/include are the whole API.
# The programs find the rest through bin/../lib and bin/../share.

set(exported redscope_library)
install(DIRECTORY reducers/include/redscope DESTINATION include)
if(TARGET redscope_fortran)
  list(APPEND exported redscope_fortran)
  install(FILES ${PROJECT_BINARY_DIR}/include/redscope.mod DESTINATION include)
endif()

if(NOT REDSCOPE_LIBRARY_ONLY)
  list(APPEND exported redscope_pmpi)
  install(TARGETS redscope DESTINATION bin)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/redscope DESTINATION share)
  install(DIRECTORY docs DESTINATION share/doc/redscope)
  install(FILES README.md DESTINATION share/doc/redscope)
  foreach(reader redscope_hdf5 redscope_netcdf)
    if(TARGET ${reader})
      install(TARGETS ${reader} DESTINATION lib/redscope)
    endif()
  endforeach()
  if(TARGET redscope-cg.smpi)
    install(TARGETS redscope-cg.smpi DESTINATION lib/redscope)
  endif()
endif()

install(TARGETS ${exported} EXPORT redscope DESTINATION lib)
install(EXPORT redscope NAMESPACE redscope:: FILE redscope-targets.cmake DESTINATION lib/cmake/redscope)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(redscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/redscope-config.cmake
              ${PROJECT_BINARY_DIR}/redscope-config-version.cmake
        DESTINATION lib/cmake/redscope)
configure_file(${CMAKE_CURRENT_LIST_DIR}/redscope.pc.in redscope.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/redscope.pc DESTINATION lib/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The redscope developers" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION "${PROJECT_DESCRIPTION}.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, mpi-default-bin, libunwind8")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsimgrid-dev, mpi-default-dev")
  include(CPack)
endif()
