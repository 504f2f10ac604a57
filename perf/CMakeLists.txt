# A benchmark suite's main(), for whatever operations are linked with it.
clgauge_add_layer(perf suite)
add_library(clgauge::perf ALIAS clgauge_perf)
clgauge_optimise(1 clgauge_perf)
set_target_properties(clgauge_perf PROPERTIES CLGAUGE_BUILT_IN ON)
clgauge_embed_kernels(clgauge_perf suite/worker/peaks.cl)
target_compile_definitions(clgauge_perf PRIVATE CLGAUGE_BENCHMARK_VERSION="${benchmark_VERSION}")
target_link_libraries(clgauge_perf PUBLIC clgauge_core
  PRIVATE clgauge_cases clgauge_worker clgauge_host benchmark::benchmark)

if(CLGAUGE_PROGRAMS)
  add_executable(perf_suite)
  target_link_libraries(perf_suite PRIVATE clgauge::ops clgauge::perf)
  clgauge_record_revision(perf_suite)
  add_subdirectory(gate)
  add_subdirectory(tune)
  add_subdirectory(record)
endif()
