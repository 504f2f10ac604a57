add_executable(tune_tests ranking_test.cpp search_test.cpp)
set_target_properties(tune_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(tune_tests PRIVATE clgauge_tune GTest::gtest_main)
add_test(NAME tune_search COMMAND tune_tests)

foreach(part search winners kernels)
  add_test(NAME tune_end_to_end_${part}
    COMMAND ${CLGAUGE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_tune_${part}.py)
  set_tests_properties(tune_end_to_end_${part} PROPERTIES
    ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()
