# Programs that know nothing of redscope, and whose truth is known: see cases.txt.
find_package(OpenMP QUIET COMPONENTS C)

# corpus_program(SOURCE LIBRARY ...): builds corpus_NAME_float and corpus_NAME_double.
function(corpus_program source)
  get_filename_component(name ${source} NAME_WE)
  set(types float double)
  set(kinds real32 real64)
  foreach(type kind IN ZIP_LISTS types kinds)
    add_executable(corpus_${name}_${type} ${source})
    target_compile_definitions(corpus_${name}_${type} PRIVATE CORPUS_REAL=${type} CORPUS_KIND=${kind})
    target_compile_options(corpus_${name}_${type} PRIVATE -g -O2)
    target_link_libraries(corpus_${name}_${type} PRIVATE m ${ARGN})
    add_dependencies(corpus corpus_${name}_${type})
  endforeach()
endfunction()

add_custom_target(corpus)
foreach(source messages.c solvers.c stencils.c sums.c)
  corpus_program(${source} MPI::MPI_CXX)
endforeach()
if(OpenMP_C_FOUND)
  corpus_program(threads.c MPI::MPI_CXX OpenMP::OpenMP_C)
endif()
if(MPI_Fortran_FOUND)
  corpus_program(model.F90 MPI::MPI_Fortran)
endif()

add_executable(corpus_traps traps.c)
target_compile_options(corpus_traps PRIVATE -g -O1)
target_link_libraries(corpus_traps PRIVATE m MPI::MPI_CXX)

redscope_program_tests(test_corpus.py test_evidence.py test_explain.py)
