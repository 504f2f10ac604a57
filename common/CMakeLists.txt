# Plumbing that needs no OpenCL, so that perf_gate can use it too.
file(GLOB support_sources CONFIGURE_DEPENDS clgauge/support/*.cpp)
add_library(clgauge_support STATIC ${support_sources})
target_compile_features(clgauge_support PUBLIC cxx_std_20)
target_include_directories(clgauge_support PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(clgauge_support PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clgauge_support PUBLIC fmt::fmt)
