add_library(clgauge_faults MODULE fault.cpp opencl_calls.cpp slowdown.cpp)
set_target_properties(clgauge_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_features(clgauge_faults PRIVATE cxx_std_23)
target_compile_definitions(clgauge_faults PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(clgauge_faults SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clgauge_faults PRIVATE ${CMAKE_DL_LIBS})
# It is also loaded into programs that have no sanitizer, such as the linker that a driver starts.
target_compile_options(clgauge_faults PRIVATE -fno-sanitize=all)
target_link_options(clgauge_faults PRIVATE -fno-sanitize=all)
