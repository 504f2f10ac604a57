# A test suite's main() and paired tests, for whatever operations are linked with it.
clgauge_add_layer(verify suite)
add_library(clgauge::verify ALIAS clgauge_verify)
target_link_libraries(clgauge_verify PUBLIC clgauge_core GTest::gtest PRIVATE clgauge_cases clgauge_worker)
clgauge_optimise(0 clgauge_verify)

if(CLGAUGE_PROGRAMS)
  file(GLOB ops_tests CONFIGURE_DEPENDS ops/*.cpp)
  add_executable(verify_suite ${ops_tests})
  set_target_properties(verify_suite PROPERTIES UNITY_BUILD ON)
  target_link_libraries(verify_suite PRIVATE clgauge::ops clgauge::verify)
  # The linker takes the operations' inline references from these files, so they stay optimised.
  clgauge_optimise(2 verify_suite)
  add_subdirectory(boost_defects)
endif()

if(CLGAUGE_TESTS)
  add_subdirectory(selftest)
endif()
