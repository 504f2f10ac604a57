# Uses what the example does not, and makes a user's mistakes.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
find_package(clgauge 0.1 REQUIRED)

# zero_fill.cl is also the name of a built-in kernel.
clgauge_add_suites(features SOURCES features.cpp ../release_0.1.0/library_examples.cpp
  ../release_7681216/library_examples.cpp
  KERNELS zero_fill.cl blend.cl ../release_0.1.0/clear.cl LIBRARIES clgauge::ops)
target_include_directories(features_operations PRIVATE headers)
set_target_properties(features_operations PROPERTIES UNITY_BUILD ON)

add_executable(duplicate duplicate.cpp)
target_link_libraries(duplicate PRIVATE clgauge::perf)

add_library(no_reference OBJECT EXCLUDE_FROM_ALL duplicate.cpp)
target_compile_definitions(no_reference PRIVATE WITHOUT_REFERENCE)
target_link_libraries(no_reference PRIVATE clgauge::core)
