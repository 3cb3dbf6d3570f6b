# Programs that know nothing of redscope.
foreach(program arrival_corners.c arrival_order.c clocks.cpp conditions.cpp every_call.c operands.cpp persistent.cpp
    pitfalls.cpp simulation.cpp soak.cpp sudden_end.c)
  get_filename_component(name ${program} NAME_WE)
  add_executable(${name} ${program})
  target_compile_options(${name} PRIVATE -O1 -g)
  target_link_libraries(${name} PRIVATE MPI::MPI_CXX Threads::Threads)
endforeach()

find_package(OpenMP QUIET COMPONENTS CXX)
add_executable(serial serial.cpp)
target_compile_options(serial PRIVATE -O0 -fno-builtin)  # so that it calls the C library
target_link_libraries(serial PRIVATE Threads::Threads m)
foreach(target clocks conditions serial)
  target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endforeach()

get_property(features GLOBAL PROPERTY REDSCOPE_MPI_FEATURES)
target_compile_definitions(persistent PRIVATE ${features})

add_executable(every_call_linked every_call.c)
target_link_libraries(every_call_linked PRIVATE redscope::pmpi MPI::MPI_CXX)

foreach(target rebuilt rebuilt_without_runtime)
  add_executable(${target} rebuilt.cpp)
  target_compile_options(${target} PRIVATE -O1 -g)
  target_compile_definitions(${target} PRIVATE ${features})
  target_link_libraries(${target} PRIVATE redscope::pmpi redscope_exact MPI::MPI_CXX PkgConfig::MPFR)
endforeach()
set_target_properties(rebuilt PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(rebuilt_without_runtime PRIVATE WITHOUT_RUNTIME)

foreach(binding mpif_h use_mpi mpi_f08)
  add_executable(fortran_${binding} every_call.F90)
  add_executable(arrival_order_${binding} arrival_order.F90)
  foreach(target fortran_${binding} arrival_order_${binding})
    target_compile_definitions(${target} PRIVATE BINDING_${binding})
    # mpif.h declares no interfaces, so its calls differ in their argument types. An optimiser may
    # give each rank a call site of its own.
    target_compile_options(${target} PRIVATE -O0 -g -w $<$<Fortran_COMPILER_ID:GNU>:-fallow-argument-mismatch>)
    target_link_libraries(${target} PRIVATE MPI::MPI_Fortran)
  endforeach()
endforeach()

add_executable(own_op own_op.f90)
add_executable(ieee_routine ieee_routine.f90)
foreach(binding use_mpi mpi_f08)
  add_executable(fortran_clocks_${binding} fortran_clocks.F90)
  target_compile_definitions(fortran_clocks_${binding} PRIVATE BINDING_${binding})
endforeach()
foreach(target own_op ieee_routine fortran_clocks_use_mpi fortran_clocks_mpi_f08)
  target_compile_options(${target} PRIVATE -w)
  target_link_libraries(${target} PRIVATE MPI::MPI_Fortran)
endforeach()

redscope_unit_tests(log_file SOURCES log_file_test.cpp ${PROJECT_SOURCE_DIR}/src/pmpi/saving/log_file.cpp
                    LIBRARIES redscope_support)
redscope_unit_tests(process_record SOURCES process_record_test.cpp LIBRARIES redscope_observation)

add_library(other_mpi MODULE other_mpi.c)

add_library(corners_code OBJECT corners.cpp)
target_compile_options(corners_code PRIVATE -O1 -g)
target_compile_definitions(corners_code PRIVATE ${features})
target_link_libraries(corners_code PUBLIC MPI::MPI_CXX)
add_executable(corners)
add_executable(corners_with_tool stand_in_tool.c)
target_link_libraries(corners PRIVATE corners_code)
target_link_libraries(corners_with_tool PRIVATE corners_code)
foreach(tool plain_tool dlsym_tool init_tool)
  add_library(${tool} MODULE stand_in_tool.c)
  target_link_libraries(${tool} PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})
endforeach()
target_link_options(plain_tool PRIVATE LINKER:-z,relro,-z,now)
target_compile_definitions(dlsym_tool PRIVATE BY_DLSYM)
target_compile_definitions(init_tool PRIVATE BY_DLSYM ONLY_INIT)

foreach(binding use_mpi mpi_f08)
  add_executable(corners_${binding} corners.F90)
  target_compile_definitions(corners_${binding} PRIVATE BINDING_${binding} ${features})
  target_compile_options(corners_${binding} PRIVATE -w)
  target_link_libraries(corners_${binding} PRIVATE MPI::MPI_Fortran)
endforeach()
if(features MATCHES PERSISTENT)
  foreach(binding mpif_h use_mpi mpi_f08)
    add_executable(persistent_${binding} persistent.F90)
    target_compile_definitions(persistent_${binding} PRIVATE BINDING_${binding} ${features})
    target_compile_options(persistent_${binding} PRIVATE -w $<$<Fortran_COMPILER_ID:GNU>:-fallow-argument-mismatch>)
    target_link_libraries(persistent_${binding} PRIVATE MPI::MPI_Fortran)
  endforeach()
endif()
redscope_program_tests(test_corners.py test_other_tools.py)

# The interposer knows a GPU's driver by its file's name. They are kept off the library path.
target_link_libraries(operands PRIVATE ${CMAKE_DL_LIBS})
foreach(driver cuda amdhip64)
  add_library(stand_in_${driver} MODULE gpu_stand_in.c)
  set_target_properties(stand_in_${driver} PROPERTIES OUTPUT_NAME ${driver} C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/stand_ins)
  target_include_directories(stand_in_${driver} SYSTEM PRIVATE $<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(stand_in_${driver} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

redscope_program_tests(test_arrivals.py test_calls.py test_conditions.py test_observe.py test_operands.py
  test_pitfalls.py test_real_programs.py test_rebuilt.py test_soak.py)
redscope_program_tests(test_clock.py test_launchers.py test_processes.py test_unfinished.py)
