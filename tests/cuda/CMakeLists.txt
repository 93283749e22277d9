# The contract suite: what hone relies on in a driver, on the stand-in and on a real GPU alike.
hone_add_test_library(hone_bare_driver bare_driver.cpp)
target_include_directories(hone_bare_driver PUBLIC ..)
target_link_libraries(hone_bare_driver PUBLIC hone_core)

add_executable(driver_contract_child child.cpp)
hone_configure_test_target(driver_contract_child)
target_link_libraries(driver_contract_child PRIVATE hone_bare_driver hone_core)
set_target_properties(driver_contract_child PROPERTIES OUTPUT_NAME driver-contract-child)
hone_place_target(driver_contract_child ${HONE_BIN_DIR})

target_link_libraries(core_tests PRIVATE hone_bare_driver)
add_dependencies(core_tests driver_contract_child)
hone_add_tests(core_tests DRIVER both
  SOURCES context_test.cpp launch_test.cpp memory_test.cpp module_test.cpp process_test.cpp
          stream_test.cpp)
