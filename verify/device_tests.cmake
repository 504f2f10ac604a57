# CTest's runs of verify_suite.

# A run in which every case was left out proves nothing.
set(nothing_passed "PASSED  \\] 0 tests")

# In shards, since most of the time is the driver's compiler, which uses one core.
set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME verify_suite_${shard}_of_${shards} COMMAND verify_suite --gtest_brief=1)
  set_tests_properties(verify_suite_${shard}_of_${shards} PROPERTIES
    LABELS device COST 100 FAIL_REGULAR_EXPRESSION "${nothing_passed}"
    ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
endforeach()

find_program(CLGAUGE_OCLGRIND oclgrind)
function(add_oclgrind_test name)
  add_test(NAME oclgrind_${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/lib/under_oclgrind
    $<TARGET_FILE:verify_suite> --gtest_brief=1 ${ARGN})
  set_tests_properties(oclgrind_${name} PROPERTIES
    LABELS oclgrind COST 50 FAIL_REGULAR_EXPRESSION "${nothing_passed}")
  if(NOT CLGAUGE_OCLGRIND)
    set_tests_properties(oclgrind_${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

add_oclgrind_test(kernel --gtest_filter=*.kernel_* --sizes=1,300 --input=random)
