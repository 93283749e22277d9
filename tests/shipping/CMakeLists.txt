hone_add_tests(shipping_tests SOURCES export_test.cpp require_test.cpp
  LIBRARIES hone_service_fixture DRIVER both)
hone_embed(shipping_tests ${PROJECT_SOURCE_DIR}/examples/kernels/heat.cu)
add_dependencies(hone_embedded_headers hone_embed.shipping_tests.heat_cu)
