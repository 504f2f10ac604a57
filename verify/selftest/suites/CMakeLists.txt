clgauge_add_suites(planted SOURCES planted.cpp planted_checks.cpp planted_times.cpp
  planted_types.cpp KERNELS planted.cl planted_types.cl)
# One of its operations is a built-in one, whose header it needs without the implementations.
clgauge_expose(planted_operations PRIVATE ${PROJECT_SOURCE_DIR}/common/ops)
set_target_properties(planted_operations PROPERTIES UNITY_BUILD ON)
# Optimising them takes longer than running them.
target_compile_options(planted_operations PRIVATE -O0)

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

add_library(clgauge_as_gpu MODULE as_gpu.cpp)
set_target_properties(clgauge_as_gpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_features(clgauge_as_gpu PRIVATE cxx_std_23)
target_compile_definitions(clgauge_as_gpu PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clgauge_as_gpu PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
# It is also loaded into programs that have no sanitizer, such as the linker that a driver starts.
target_compile_options(clgauge_as_gpu PRIVATE -fno-sanitize=all)
target_link_options(clgauge_as_gpu PRIVATE -fno-sanitize=all)
