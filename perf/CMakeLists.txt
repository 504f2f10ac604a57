# How perf_suite and perf_gate drive a suite in a child process.
file(GLOB worker_sources CONFIGURE_DEPENDS worker/*.cpp)
add_library(clgauge_worker STATIC ${worker_sources})
target_include_directories(clgauge_worker PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(clgauge_worker PUBLIC clgauge_support nlohmann_json::nlohmann_json)

if(CLGAUGE_PROGRAMS)
  add_subdirectory(gate)
endif()
