add_executable(tune_tests search_test.cpp)
set_target_properties(tune_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(tune_tests PRIVATE clgauge_search GTest::gtest_main)
add_test(NAME tune_search COMMAND tune_tests)
