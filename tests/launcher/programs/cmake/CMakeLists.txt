cmake_minimum_required(VERSION 3.22)
project(scaler LANGUAGES C CUDA)

add_library(scale SHARED ../scale.cu)
target_compile_definitions(scale PRIVATE "FACTOR=(2 + 3)")
target_include_directories(scale PRIVATE ..)
target_link_libraries(scale PUBLIC ${RUNTIME})

add_executable(app ../main.c)
target_include_directories(app PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(app PRIVATE scale)
