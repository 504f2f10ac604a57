# CTest's runs of verify_suite, and the tests of other devices' limits.

set(CLGAUGE_VERIFY_FLAGS "" CACHE STRING "Flags for CTest's runs of verify_suite, as a list")

# A run in which every case was left out proves nothing.
set(nothing_passed "PASSED  \\] 0 tests")

# In shards, since most of the time is the driver's compiler, which uses one core.
set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME verify_suite_${shard}_of_${shards} COMMAND verify_suite --gtest_brief=1
    ${CLGAUGE_VERIFY_FLAGS})
  set_tests_properties(verify_suite_${shard}_of_${shards} PROPERTIES
    LABELS device COST 100 FAIL_REGULAR_EXPRESSION "${nothing_passed}"
    ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
endforeach()

# A CPU never picks these strategies by itself.
foreach(strategy gpu gpu_single_pass)
  add_test(NAME verify_suite_${strategy} COMMAND verify_suite --gtest_brief=1
    --gtest_filter=*tuned* --strategy=${strategy} --types=int32,float64,complex64
    --max_size=600000)
  set_tests_properties(verify_suite_${strategy} PROPERTIES
    LABELS device COST 80 FAIL_REGULAR_EXPRESSION "${nothing_passed}")
endforeach()

add_test(NAME example_cases COMMAND verify_suite --gtest_brief=1 --case=${PROJECT_SOURCE_DIR}/cases
  ${CLGAUGE_VERIFY_FLAGS})
set_tests_properties(example_cases PROPERTIES LABELS device FAIL_REGULAR_EXPRESSION "${nothing_passed}")
