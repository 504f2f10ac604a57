add_library(clgauge_whole_writes MODULE whole_writes.cpp)
set_target_properties(clgauge_whole_writes PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(clgauge_whole_writes PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clgauge_whole_writes PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

find_program(CLGAUGE_OCLGRIND oclgrind)

# add_oclgrind_test(NAME FILTER [RACES_ONLY] [INPUT LIST] [FLAGS ...] QUICK ... THOROUGH ...)
# The quick flags are for every run of the tests, and the thorough ones for `ctest -C thorough`.
function(add_oclgrind_test name filter)
  cmake_parse_arguments(PARSE_ARGV 2 given RACES_ONLY INPUT "FLAGS;QUICK;THOROUGH")
  if(NOT given_INPUT)
    set(given_INPUT random)
  endif()
  set(command ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:verify_suite>
    --gtest_brief=1 --gtest_filter=${filter} --input=${given_INPUT} ${given_FLAGS})
  if(given_RACES_ONLY)
    list(INSERT command 1 --races_only)
  endif()
  add_test(NAME oclgrind_${name} COMMAND ${command} --types=int32,complex64 ${given_QUICK})
  add_test(NAME oclgrind_${name}_thorough CONFIGURATIONS thorough
    COMMAND ${command} ${given_THOROUGH})
  set_tests_properties(oclgrind_${name} oclgrind_${name}_thorough PROPERTIES
    LABELS oclgrind COST 50 FAIL_REGULAR_EXPRESSION "${nothing_passed}"
    DISABLED $<NOT:$<BOOL:${CLGAUGE_OCLGRIND}>>
    ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")
endfunction()

# To Oclgrind, a read of a guard zone is a read within the buffer.
add_test(NAME oclgrind_finds_a_read_past_the_end COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run
  $<TARGET_FILE:planted_verify> --gtest_filter=same.reads_past* --sizes=33 --input=random)
set_tests_properties(oclgrind_finds_a_read_past_the_end PROPERTIES
  LABELS oclgrind PASS_REGULAR_EXPRESSION "Oclgrind reports:.*Invalid read"
  DISABLED $<NOT:$<BOOL:${CLGAUGE_OCLGRIND}>> ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")

add_test(NAME oclgrind_example_cases COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run
  $<TARGET_FILE:verify_suite> --gtest_brief=1 --case=${PROJECT_SOURCE_DIR}/cases --calls=1
  --max_size=300 --n=17 --counters=3 --height=3 --loads=50 --reads=3)
set_tests_properties(oclgrind_example_cases PROPERTIES
  LABELS oclgrind FAIL_REGULAR_EXPRESSION "${nothing_passed}"
  DISABLED $<NOT:$<BOOL:${CLGAUGE_OCLGRIND}>> ENVIRONMENT "CLGAUGE_BUILD_DIR=${PROJECT_BINARY_DIR}")

add_oclgrind_test(kernel *.kernel_* QUICK --sizes=1,33 THOROUGH --sizes=1,33,300)

# 4500 elements are more than two tiles, and the last is a partial one.
foreach(strategy gpu gpu_single_pass)
  add_oclgrind_test(${strategy} *.tuned_*-sort.* FLAGS --strategy=${strategy}
    QUICK --sizes=4500 --calls=1 THOROUGH --sizes=1,4500)
  # Small buckets, so that a few keys take several levels.
  add_oclgrind_test(${strategy}_sort sort.tuned_* INPUT narrow,sparse
    FLAGS --strategy=${strategy} --tuning=sort.group=64+sort.item_bytes=16+bucket_keys=3
    QUICK --sizes=500 --calls=1 THOROUGH --sizes=1,150,700)
endforeach()
# Oclgrind takes any data that pass between the work-groups of a launch for a race, fences or not. On
# one thread, the first work-group takes every share of split_levels, and the rest is still checked.
set_property(TEST oclgrind_gpu_single_pass_sort oclgrind_gpu_single_pass_sort_thorough
  APPEND PROPERTY ENVIRONMENT OCLGRIND_NUM_THREADS=1)

# Small chunks, so that a few elements take the paths of many.
string(JOIN + small_chunks fill.least_span=1024 stream.least_span=1024 reduction.least_span=1024
  scan.item_bytes=1024 select.item_bytes=1024 sort.item_bytes=1024
  own_fill_from=1 own_copy_from=1 bypass_cache_from=2048)
set(cpu FLAGS --strategy=cpu --tuning=${small_chunks}
  QUICK --sizes=3,1100 THOROUGH --sizes=1,3,255,256,257,1100,4500)
# Oclgrind 21.10 loses track of initialised values in these kernels' swizzles of wide vectors.
set(with_swizzles *_scan.tuned_*:dotc.tuned_*:dotu.tuned_*)
add_oclgrind_test(cpu *.tuned_*-${with_swizzles} ${cpu})
add_oclgrind_test(cpu_swizzles ${with_swizzles} RACES_ONLY ${cpu})
