add_library(clgauge_search STATIC search/search.cpp search/speed_model.cpp)
clgauge_expose(clgauge_search PUBLIC ../tune)
target_link_libraries(clgauge_search PUBLIC clgauge_support PRIVATE Eigen3::Eigen)
clgauge_optimise(2 clgauge_search)

add_executable(score_search score_search.cpp)
target_link_libraries(score_search PRIVATE clgauge_search)
clgauge_optimise(0 score_search)

# It reaches devices only through a suite's workers.
file(GLOB tune_sources CONFIGURE_DEPENDS run/*.cpp report/*.cpp)
add_library(clgauge_tune STATIC ${tune_sources})
target_link_libraries(clgauge_tune PUBLIC clgauge_search clgauge_host clgauge_comparison Threads::Threads)

add_executable(perf_tune main.cpp options.cpp)
target_link_libraries(perf_tune PRIVATE clgauge_tune)

set_target_properties(clgauge_tune perf_tune PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
clgauge_optimise(1 clgauge_tune perf_tune)
