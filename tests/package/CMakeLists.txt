find_program(HONE_NVCC nvcc HINTS ${HONE_CUDA_INCLUDE_DIR}/../bin)
mark_as_advanced(HONE_NVCC)
if(HONE_BUILD_CLI)
  set(with_cli ON)
endif()
if(TARGET hone::mpi)
  set(components mpi)
endif()
configure_file(settings.sh.in settings.sh @ONLY)

function(hone_add_package_test name script)
  add_test(NAME Package.${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${CMAKE_CURRENT_BINARY_DIR}/settings.sh)
  set_tests_properties(Package.${name} PROPERTIES
    LABELS package SKIP_RETURN_CODE 77 TIMEOUT 600 ${ARGN})
endfunction()

hone_add_package_test(ExportsOnlyThePublicApi exports.sh)
hone_add_package_test(NeedsOnlySystemLibraries needed.sh)
hone_add_package_test(EachHeaderCompilesAloneAsCxx17 headers.sh)
hone_add_package_test(HeadersCompileUnderNvcc nvcc.sh)
hone_add_package_test(OneFileEmbedsItselfWithItsTargetsOptions one_file.sh)
hone_add_package_test(FindsCudaInEveryLayout cuda_layouts.sh)
hone_add_package_test(MissingDependencyNamesItsInstallCommand missing.sh)
hone_add_package_test(BuildTreeRunsAfterAMove build_tree.sh)
hone_add_package_test(DemoShowsTimesOnlyWithADevice demo.sh)
hone_add_package_test(LayersOnlyLookDown layers.sh)
if(HONE_INSTALL)
  hone_add_package_test(TutorialGivesThePlainProgramsBits tutorial.sh
    LABELS "gpu\;package" RESOURCE_LOCK "gpu\;install")
  hone_add_package_test(InstalledPackageWorksAfterAMove installed.sh RESOURCE_LOCK install)
  hone_add_package_test(DebianPackageWorksWithPkgConfig deb.sh RESOURCE_LOCK install)
  hone_add_package_test(ApplicationKeepsItsOwnSpdlog own_spdlog.sh RESOURCE_LOCK install)
endif()
# With no ccache it compiles the library again, so it starts first.
hone_add_package_test(FetchContentAndAddSubdirectoryLeaveTheParentAlone from_source.sh
  TIMEOUT 1800 COST 1000)

# Never built: it gives the consumer's sources compile commands, for editors and clang-tidy.
add_library(hone_package_consumer OBJECT EXCLUDE_FROM_ALL consumer/app.cpp consumer/embedded.cpp
  consumer/own_spdlog.cpp)
hone_embed(hone_package_consumer "consumer/my kernels/increment.cu" INCLUDE_DIRS consumer/headers)
add_dependencies(hone_embedded_headers hone_embed.hone_package_consumer.increment_cu)
set_target_properties(hone_package_consumer PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(hone_package_consumer PRIVATE hone::hone hone_dependencies)
