# A project of its own, which builds against an installed hone. See docs/tutorial.md.
cmake_minimum_required(VERSION 3.22)
project(tutorial LANGUAGES CXX CUDA)
set(CMAKE_CUDA_STANDARD 17)

add_executable(before before.cu)

find_package(hone 0.1 REQUIRED)
add_executable(after after.cu)
target_link_libraries(after PRIVATE hone::hone)
target_compile_definitions(after PRIVATE KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/diffuse.cu")
