cmake_minimum_required(VERSION 4.4)
project(clgauge VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Verified OpenCL benchmarks and a regression gate")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "clgauge needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and start with an empty build folder.")
endif()

option(CLGAUGE_PROGRAMS "Build the built-in suites and perf_gate" ${PROJECT_IS_TOP_LEVEL})
option(CLGAUGE_TESTS "Build the tests of the harness itself" ${PROJECT_IS_TOP_LEVEL})
option(CLGAUGE_CLBLAST "Build the clblast peer if CLBlast is found" ON)
option(CLGAUGE_CUDA "Build the cuda peer, which needs the CUDA toolkit" OFF)
option(CLGAUGE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;$<$<BOOL:${CLGAUGE_WERROR}>:-Werror>>")
  enable_testing()
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no C++ modules here, and scanning for them would preprocess each file once more.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(third_party/dependencies.cmake)
include(cmake/suites.cmake)

clgauge_default_optimisation(default_optimisation)
add_compile_options("${default_optimisation}")

# Code that is never timed needs less optimisation, and so less time to compile.
function(clgauge_optimise level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O${level}>)
  endforeach()
endfunction()

add_subdirectory(common)
add_subdirectory(perf)
add_subdirectory(verify)

if(PROJECT_IS_TOP_LEVEL AND CLGAUGE_PROGRAMS)
  include(cmake/install.cmake)
endif()
