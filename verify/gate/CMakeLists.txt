if(NOT TARGET perf_gate)
  return()
endif()

add_executable(gate_tests statistics_test.cpp simulation_test.cpp)
target_link_libraries(gate_tests PRIVATE clgauge_gate GTest::gtest_main)
add_test(NAME gate_statistics COMMAND gate_tests)

add_test(NAME gate_end_to_end COMMAND ${CLGAUGE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(gate_end_to_end PROPERTIES
  ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")
