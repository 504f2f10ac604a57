add_library(clgauge_faults MODULE faults/fault.cpp faults/opencl_calls.cpp faults/slowdown.cpp)
set_target_properties(clgauge_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_features(clgauge_faults PRIVATE cxx_std_20)
target_compile_definitions(clgauge_faults PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(clgauge_faults SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clgauge_faults PRIVATE ${CMAKE_DL_LIBS})
# It is also loaded into programs that have no sanitizer, such as the linker that a driver starts.
target_compile_options(clgauge_faults PRIVATE -fno-sanitize=all)
target_link_options(clgauge_faults PRIVATE -fno-sanitize=all)

clgauge_add_suites(planted SOURCES planted.cpp planted_checks.cpp planted_times.cpp
  KERNELS planted.cl)
# One of its operations is a built-in one, whose header it needs without the implementations.
target_include_directories(planted_operations PRIVATE ${PROJECT_BINARY_DIR}/layers/ops_archive)

add_executable(harness_tests
  caches_test.cpp data_source_test.cpp feasibility_test.cpp host_memory_test.cpp quantities_test.cpp
  registry_test.cpp)
set_target_properties(planted_operations harness_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(harness_tests PRIVATE clgauge::core GTest::gtest_main)
add_test(NAME harness_logic COMMAND harness_tests)
set_tests_properties(harness_logic PROPERTIES LABELS harness)

# Optimising these takes longer than running them.
target_compile_options(planted_operations PRIVATE -O0)
target_compile_options(harness_tests PRIVATE -O0)

add_executable(harness_overhead EXCLUDE_FROM_ALL overhead.cpp)
target_link_libraries(harness_overhead PRIVATE clgauge::core)

if(NOT CLGAUGE_PROGRAMS)
  return()
endif()
file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS test_files)
  cmake_path(GET file STEM name)
  string(REGEX REPLACE ^test_ harness_ name ${name})
  add_test(NAME ${name} COMMAND ${CLGAUGE_PYTHON} -m pytest -q ${file})
  set_tests_properties(${name} PROPERTIES
    LABELS harness ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()

# Only with `ctest --build-config thorough`.
add_test(NAME soak COMMAND ${CLGAUGE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/soak.py
  CONFIGURATIONS thorough)
set_tests_properties(soak PROPERTIES
  LABELS soak ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")
