add_library(clgauge_whole_writes MODULE whole_writes.cpp)
set_target_properties(clgauge_whole_writes PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(clgauge_whole_writes PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clgauge_whole_writes PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

find_program(CLGAUGE_OCLGRIND oclgrind)

# add_oclgrind_test(NAME verify_suite flags... [CONFIGURATIONS thorough])
function(add_oclgrind_test name)
  add_test(NAME oclgrind_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run
    $<TARGET_FILE:verify_suite> --gtest_brief=1 ${ARGN})
  set_tests_properties(oclgrind_${name} PROPERTIES
    LABELS oclgrind COST 50 FAIL_REGULAR_EXPRESSION "${nothing_passed}"
    ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")
  if(NOT CLGAUGE_OCLGRIND)
    set_tests_properties(oclgrind_${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

add_oclgrind_test(kernel --gtest_filter=*.kernel_* --sizes=1,300 --input=random)
