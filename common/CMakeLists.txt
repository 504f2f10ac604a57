# Plumbing that needs no OpenCL, so that perf_gate can use it too.
file(GLOB support_sources CONFIGURE_DEPENDS clgauge/support/*.cpp)
add_library(clgauge_support STATIC ${support_sources})
target_compile_features(clgauge_support PUBLIC cxx_std_20)
target_include_directories(clgauge_support PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(clgauge_support PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clgauge_support PUBLIC fmt::fmt)
target_link_libraries(clgauge_support PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> Threads::Threads)
set_target_properties(clgauge_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Optimising the option parser doubles its compile time and gains nothing.
set_source_files_properties(clgauge/support/flags.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The operation model. Boost.Compute's headers take longer to compile than these files do, so they
# are compiled together.
file(GLOB core_sources CONFIGURE_DEPENDS clgauge/*.cpp)
add_library(clgauge_core STATIC ${core_sources})
add_library(clgauge::core ALIAS clgauge_core)
set_target_properties(clgauge_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(clgauge_core PUBLIC CL_TARGET_OPENCL_VERSION=120
  CL_USE_DEPRECATED_OPENCL_1_1_APIS BOOST_ALLOW_DEPRECATED_HEADERS)
target_link_libraries(clgauge_core PUBLIC clgauge_support Boost::headers OpenCL::OpenCL
  ${CMAKE_DL_LIBS})

# The built-in operations and their peers. Nothing refers to them, since they register themselves,
# so clgauge::ops links the whole archive.
file(GLOB_RECURSE ops_sources CONFIGURE_DEPENDS ops/*.cpp)
file(GLOB_RECURSE ops_kernels CONFIGURE_DEPENDS ops/*.cl)
add_library(clgauge_ops_archive STATIC ${ops_sources})
target_link_libraries(clgauge_ops_archive PUBLIC clgauge_core)
# Each file costs seconds before its own code does. The operations stay apart all the same, so
# that editing one compiles one, and cannot change how another's timed code is inlined.
file(GLOB tuned_sources ops/tuned/*.cpp)
set_source_files_properties(${tuned_sources} PROPERTIES UNITY_GROUP tuned)
set_target_properties(clgauge_ops_archive PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_MODE GROUP CLGAUGE_BUILT_IN ON)
target_precompile_headers(clgauge_ops_archive PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/ops/precompiled.hpp>")
clgauge_embed_kernels(clgauge_ops_archive ${ops_kernels})
include(peers/peers.cmake)
if(NOT CLGAUGE_PROGRAMS)
  set_target_properties(clgauge_ops_archive PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_library(clgauge_ops INTERFACE)
add_library(clgauge::ops ALIAS clgauge_ops)
target_link_libraries(clgauge_ops INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:clgauge_ops_archive>>")
target_include_directories(clgauge_ops INTERFACE
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/clgauge>)
