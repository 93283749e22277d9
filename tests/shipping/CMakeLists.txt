hone_add_tests(api_tests DRIVER both SOURCES export_test.cpp require_test.cpp)
hone_embed(api_tests ${PROJECT_SOURCE_DIR}/examples/kernels/heat.cu)
add_dependencies(hone_embedded_headers hone_embed.api_tests.heat_cu)
