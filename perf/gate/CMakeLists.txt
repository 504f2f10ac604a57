# Everything but the command line, so that the tests can link it. Includes point one way: data/ is
# used by verdicts/, and both are used by stored/, live/ and report/. bisect/ uses live/.
file(GLOB gate_sources CONFIGURE_DEPENDS */*.cpp)
add_library(clgauge_gate STATIC ${gate_sources})
clgauge_expose(clgauge_gate PUBLIC ../gate)
target_link_libraries(clgauge_gate PUBLIC clgauge_host clgauge_comparison Threads::Threads)

add_executable(perf_gate command_line.cpp main.cpp)
target_link_libraries(perf_gate PRIVATE clgauge_gate)

set_target_properties(clgauge_gate perf_gate PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Both alike: the linker keeps the program's own copies of the JSON parser's inline functions.
clgauge_optimise(1 clgauge_gate perf_gate)
