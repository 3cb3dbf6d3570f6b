# A user's project in three languages. C++ and Fortran each link a program.
cmake_minimum_required(VERSION 3.22)
project(mixed C CXX Fortran)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED)

add_library(in_c STATIC sum.c)
add_library(in_fortran SHARED sum.f90)
add_executable(cpp_main main.cpp)
add_executable(fortran_main main.f90)
target_link_libraries(in_c PUBLIC MPI::MPI_C)
target_link_libraries(in_fortran PUBLIC MPI::MPI_Fortran)
target_link_libraries(cpp_main in_c in_fortran MPI::MPI_CXX)
target_link_libraries(fortran_main in_c in_fortran)
