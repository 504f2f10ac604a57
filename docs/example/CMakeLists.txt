cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES CXX)

set(CLGAUGE_GIT_URL "" CACHE STRING "Where to fetch clgauge from, instead of an installed copy")
set(CLGAUGE_GIT_TAG main CACHE STRING "The commit, tag or branch to fetch")
if(CLGAUGE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(clgauge GIT_REPOSITORY ${CLGAUGE_GIT_URL} GIT_TAG ${CLGAUGE_GIT_TAG})
  FetchContent_MakeAvailable(clgauge)
else()
  find_package(clgauge REQUIRED)
endif()

# Builds example_perf and example_verify.
clgauge_add_suites(example SOURCES saxpy.cpp transpose.cpp KERNELS saxpy.cl transpose.cl)

enable_testing()
add_test(NAME example_verify COMMAND example_verify)
