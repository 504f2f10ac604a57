add_executable(recorded_program recorded_program.cpp)
target_compile_features(recorded_program PRIVATE cxx_std_23)
target_compile_definitions(recorded_program PRIVATE CL_TARGET_OPENCL_VERSION=200
  CL_USE_DEPRECATED_OPENCL_1_2_APIS KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_link_libraries(recorded_program PRIVATE OpenCL::OpenCL Threads::Threads)

foreach(name newer_loader watching_layer)
  add_library(clgauge_${name} MODULE ${name}.cpp)
  target_compile_definitions(clgauge_${name} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_include_directories(clgauge_${name} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  # Python loads them too, and it has no sanitizer.
  target_compile_options(clgauge_${name} PRIVATE -fno-sanitize=all)
  target_link_options(clgauge_${name} PRIVATE -fno-sanitize=all)
  set_target_properties(clgauge_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

foreach(name profile cases checks folder edits paths memory program)
  add_test(NAME record_${name}
    COMMAND ${CLGAUGE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_record_${name}.py)
  set_tests_properties(record_${name} PROPERTIES
    LABELS harness ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()
