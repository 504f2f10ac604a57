if(NOT TARGET perf_gate)
  return()
endif()

add_executable(gate_tests
  live_simulation_test.cpp statistics_test.cpp stored_simulation_test.cpp time_plan_test.cpp)
set_target_properties(gate_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(gate_tests PRIVATE clgauge_gate GTest::gtest_main)
add_test(NAME gate_statistics COMMAND gate_tests)

add_test(NAME gate_end_to_end COMMAND ${CLGAUGE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(gate_end_to_end PROPERTIES
  ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")
