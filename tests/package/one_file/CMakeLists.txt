cmake_minimum_required(VERSION 3.22)
project(one_file LANGUAGES CXX CUDA)

find_package(hone REQUIRED)
add_executable(app app.cu)
hone_embed(app app.cu DEFINES "COUNT=min(1,8>>1)")
target_link_libraries(app PRIVATE hone::hone)
target_include_directories(app PRIVATE headers /usr/include)
target_compile_definitions(app PRIVATE CONFIG="config.cuh" NUMBER=REAL UNUSED COUNT=1)
target_compile_options(app PRIVATE -O1 "SHELL:--define-macro REAL=float"
  $<$<COMPILE_LANGUAGE:CUDA>:-prec-div=false>)
