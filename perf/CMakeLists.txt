# A benchmark suite's main(), for whatever operations are linked with it.
file(GLOB_RECURSE perf_sources CONFIGURE_DEPENDS suite/*.cpp)
add_library(clgauge_perf STATIC ${perf_sources})
add_library(clgauge::perf ALIAS clgauge_perf)
set_target_properties(clgauge_perf PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 CLGAUGE_BUILT_IN ON)
clgauge_optimise(1 clgauge_perf)
target_include_directories(clgauge_perf PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_definitions(clgauge_perf PRIVATE CLGAUGE_BENCHMARK_VERSION="${benchmark_VERSION}")
target_link_libraries(clgauge_perf PUBLIC clgauge_core PRIVATE clgauge_worker benchmark::benchmark)
clgauge_embed_kernels(clgauge_perf suite/measure/evict.cl)

if(CLGAUGE_PROGRAMS)
  add_executable(perf_suite)
  # The operations first: the linker keeps the first copy of an inline function, and theirs are the
  # fully optimised ones.
  target_link_libraries(perf_suite PRIVATE
    "$<LINK_LIBRARY:WHOLE_ARCHIVE,clgauge_ops_archive>" clgauge::perf)
  clgauge_record_revision(perf_suite)
  add_subdirectory(gate)
endif()
