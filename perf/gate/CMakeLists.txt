# Everything but the command line, so that the tests can link it.
file(GLOB gate_sources CONFIGURE_DEPENDS evidence/*.cpp judgement/*.cpp report/*.cpp)
add_library(clgauge_gate STATIC flag_values.cpp ${gate_sources})
target_link_libraries(clgauge_gate PUBLIC clgauge_worker PRIVATE Boost::headers)

add_executable(perf_gate command_line.cpp main.cpp)
target_link_libraries(perf_gate PRIVATE clgauge_gate CLI11::CLI11 Threads::Threads)
# Optimising the option parser doubles its compile time and gains nothing.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS perf_gate)
