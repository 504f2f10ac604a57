add_library(clgauge_small_device MODULE small_device.cpp)
set_target_properties(clgauge_small_device PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# It is also loaded into programs that have no sanitizer, such as the linker that a driver starts.
target_compile_options(clgauge_small_device PRIVATE -fno-sanitize=all)
target_link_options(clgauge_small_device PRIVATE -fno-sanitize=all)

add_executable(driver_defects driver_defects.cpp)
foreach(target clgauge_small_device driver_defects)
  target_compile_features(${target} PRIVATE cxx_std_23)
  target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(${target} PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
endforeach()

foreach(name small_devices tuning_overrides)
  add_test(NAME ${name}
    COMMAND ${CLGAUGE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES LABELS harness ENVIRONMENT
    "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/verify/selftest/suites")
endforeach()

# Only configures, since CUB takes minutes to compile.
find_program(CLGAUGE_NVCC nvcc)
if(CLGAUGE_NVCC)
  add_test(NAME cuda_preset WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} --preset cuda --fresh -B ${CMAKE_CURRENT_BINARY_DIR}/cuda
      -DCLGAUGE_TESTS=OFF)
  set_tests_properties(cuda_preset PROPERTIES LABELS package)
endif()
