# Makes hone::mpi if there is an MPI. It is only a header, so it takes whichever one the application
# has, and libhone links none.
if(NOT TARGET MPI::MPI_CXX)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(TARGET MPI::MPI_CXX AND NOT TARGET hone::mpi)
  add_library(hone::mpi INTERFACE IMPORTED GLOBAL)
  target_link_libraries(hone::mpi INTERFACE hone::hone ${MPI_CXX_LIBRARIES})
  # Not through MPI::MPI_CXX, which only the directory that found it can see.
  get_target_property(hone_mpi_includes MPI::MPI_CXX INTERFACE_INCLUDE_DIRECTORIES)
  if(hone_mpi_includes)
    target_include_directories(hone::mpi INTERFACE ${hone_mpi_includes})
  endif()
  if(MPI_CXX_LINK_FLAGS)
    target_link_options(hone::mpi INTERFACE "SHELL:${MPI_CXX_LINK_FLAGS}")
  endif()
  target_compile_definitions(hone::mpi INTERFACE ${MPI_CXX_COMPILE_DEFINITIONS})
endif()
