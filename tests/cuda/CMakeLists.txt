# The contract suite: what hone relies on in a driver, on the stand-in and on a real GPU alike.
add_library(hone_bare_driver STATIC bare_driver.cpp)
hone_configure_target(hone_bare_driver)
target_include_directories(hone_bare_driver PUBLIC ..)
target_link_libraries(hone_bare_driver PUBLIC hone_core)

add_executable(driver_contract_child child.cpp)
hone_configure_target(driver_contract_child)
target_link_libraries(driver_contract_child PRIVATE hone_bare_driver)
set_target_properties(driver_contract_child PROPERTIES OUTPUT_NAME driver-contract-child)
hone_place_target(driver_contract_child ${HONE_BIN_DIR})

hone_add_tests(driver_contract_tests
  SOURCES context_test.cpp launch_test.cpp memory_test.cpp module_test.cpp process_test.cpp
          stream_test.cpp
  LIBRARIES hone_bare_driver
  DRIVER both)
add_dependencies(driver_contract_tests driver_contract_child)
