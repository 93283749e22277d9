add_library(hone_workloads STATIC
  catalogue.cpp data_sets.cpp flux.cpp grids.cpp linear_algebra.cpp memory.cpp pairs.cpp pointwise.cpp)
hone_configure_target(hone_workloads)
hone_unite(hone_workloads)
target_include_directories(hone_workloads PUBLIC ..)
target_link_libraries(hone_workloads PUBLIC hone::hone)
