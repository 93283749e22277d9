# cmake -DNEWEST_MAJOR=13 [-DHONE_CUDA_ROOT=DIR] -P PrintCudaRoot.cmake
# Prints the first place that has both the CUDA headers and NVRTC, or nothing.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/CudaSearch.cmake)

hone_cuda_roots(roots)
foreach(root IN LISTS HONE_CUDA_ROOT roots)
  hone_search_cuda(${NEWEST_MAJOR} "${root}")
  if(cuda_root AND nvrtc_library)
    execute_process(COMMAND ${CMAKE_COMMAND} -E echo ${cuda_root})
    break()
  endif()
endforeach()
