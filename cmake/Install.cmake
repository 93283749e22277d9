include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS hone EXPORT hone
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS hone_worker hone_embed EXPORT hone RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/hone)
install(DIRECTORY include/hone DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/hone)

if(TARGET hone_cli)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(hone_cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
  # To make room for a rewrite, CMake pads the build tree's RPATH with an empty entry, which the
  # loader takes as the current directory. With the usual layout no rewrite is needed.
  if(bin_to_lib STREQUAL "../lib")
    set_target_properties(hone_cli PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  endif()
  install(TARGETS hone_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
  install(TARGETS hone_nvcc hone_stub DESTINATION ${CMAKE_INSTALL_LIBDIR}/hone)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hone)
install(EXPORT hone NAMESPACE hone:: FILE honeTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(honeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/honeConfigVersion.cmake cmake/honeConfig.cmake cmake/Embed.cmake
  cmake/Mpi.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hone.pc.in hone.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hone.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A parent project has its own package.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "hone's maintainers" CACHE STRING "The Debian package's maintainer")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS binutils)  # for hone nvcc
  include(CPack)
endif()
