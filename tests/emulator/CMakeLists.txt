hone_add_test_library(ptx_emulator arithmetic.cpp decode.cpp emulator.cpp)
target_compile_options(ptx_emulator PRIVATE -O1)
target_link_libraries(ptx_emulator PUBLIC hone_dependencies)
target_include_directories(ptx_emulator PUBLIC
  .. ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(core_tests PRIVATE ptx_emulator)

hone_add_tests(core_tests SOURCES emulator_test.cpp)
