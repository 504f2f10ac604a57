file(GLOB unit_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(harness_tests ${unit_tests})
set_target_properties(harness_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(harness_tests PRIVATE clgauge::core GTest::gtest_main)
add_test(NAME harness_logic COMMAND harness_tests)
set_tests_properties(harness_logic PROPERTIES LABELS harness)

add_executable(harness_overhead EXCLUDE_FROM_ALL overhead.cpp)
target_link_libraries(harness_overhead PRIVATE clgauge::core)
