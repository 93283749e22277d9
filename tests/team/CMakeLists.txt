hone_add_tests(core_tests SOURCES leader_test.cpp)
hone_add_tests(api_tests DRIVER both LABEL threads SOURCES collective_test.cpp)
hone_add_tests(api_tests DRIVER standin SOURCES gpus_test.cpp)

if(NOT TARGET hone::mpi OR NOT MPIEXEC_EXECUTABLE)
  add_test(NAME Mpi.IsMissing COMMAND ${CMAKE_COMMAND} -E echo "no MPI")
  set_tests_properties(Mpi.IsMissing PROPERTIES SKIP_REGULAR_EXPRESSION "no MPI")
  return()
endif()

add_executable(mpi_tests mpi_test.cpp)
hone_configure_test_target(mpi_tests)
target_link_libraries(mpi_tests PRIVATE hone_api_fixtures hone_test_main hone::mpi)
hone_place_target(mpi_tests ${HONE_BIN_DIR})
add_dependencies(mpi_tests hone_standin)

# Open MPI wants to be told that root may run it, and that four ranks may share fewer cores.
set(variables OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_btl=^tcp,openib,ofi OMPI_MCA_pml=ob1 HONE_MODE=retune)
set(four_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4)
foreach(driver standin gpu)
  add_test(NAME ${driver}.Mpi.FourRanksAgree COMMAND ${four_ranks} $<TARGET_FILE:mpi_tests>)
  add_test(NAME ${driver}.example.mpi_solver COMMAND ${four_ranks}
    $<TARGET_FILE:hone_example_mpi_solver> $<IF:$<STREQUAL:${driver},gpu>,4099,65>)
  set(own HONE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache/${driver})
  set(properties LABELS gpu RESOURCE_LOCK gpu SKIP_REGULAR_EXPRESSION "no NVIDIA driver|no GPU")
  if(driver STREQUAL standin)
    list(APPEND own "HONE_FLAGS=-rest=baseline -prec-div=auto -fold=auto")
    set(properties ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${HONE_STANDIN_DIR})
  endif()
  set_tests_properties(${driver}.Mpi.FourRanksAgree ${driver}.example.mpi_solver PROPERTIES
    TIMEOUT 300 ENVIRONMENT "${variables};${own}" FAIL_REGULAR_EXPRESSION "baseline on " ${properties})
endforeach()
