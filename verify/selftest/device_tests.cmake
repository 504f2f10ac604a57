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

# A CPU never picks these strategies by itself. They are forced on a CPU alone, since the single pass
# may hang a GPU that does not promise progress to a work-group that waits for another.
foreach(strategy gpu gpu_single_pass)
  add_test(NAME verify_suite_${strategy} COMMAND verify_suite --gtest_brief=1
    --gtest_filter=*tuned* --device=cpu --strategy=${strategy} --types=int32,float64,complex64
    --max_size=600000)
  set_tests_properties(verify_suite_${strategy} PROPERTIES
    LABELS device COST 80 FAIL_REGULAR_EXPRESSION "${nothing_passed}")
endforeach()

# Paths that a GPU takes at sizes too large for these tests. Tiny buckets make a sort go through all
# of its levels, with work-groups that each take many tiles.
add_test(NAME verify_suite_deep_sort COMMAND verify_suite --gtest_brief=1
  --gtest_filter=sort.tuned_* --device=cpu --strategy=gpu_single_pass --types=int64 --sizes=577,70001,200003
  --tuning=sort.group=96+sort.item_bytes=32+bucket_keys=6+sort_groups_per_unit=2)
add_test(NAME verify_suite_download_kernel COMMAND verify_suite --gtest_brief=1
  --gtest_filter=copy_to_host.tuned_* --device=cpu --strategy=gpu_single_pass --types=int32
  --sizes=1,2^15-1,2^15,2^15+1,1500007 --input=random --tuning=own_download_from=1)
set_tests_properties(verify_suite_deep_sort verify_suite_download_kernel PROPERTIES
  LABELS device FAIL_REGULAR_EXPRESSION "${nothing_passed}")

set_tests_properties(verify_suite_gpu verify_suite_gpu_single_pass verify_suite_deep_sort
  verify_suite_download_kernel PROPERTIES SKIP_REGULAR_EXPRESSION "no device matches cpu")

add_test(NAME example_cases COMMAND verify_suite --gtest_brief=1 --case=${PROJECT_SOURCE_DIR}/cases
  ${CLGAUGE_VERIFY_FLAGS})
set_tests_properties(example_cases PROPERTIES LABELS device FAIL_REGULAR_EXPRESSION "${nothing_passed}")
