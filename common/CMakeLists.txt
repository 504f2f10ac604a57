# clgauge_expose(TARGET SCOPE FOLDER): lets TARGET include "FOLDER/file.hpp", by FOLDER's last name.
#
# Each folder is reached through an include path of its own, so code can include a folder only if it
# links that folder's library. So dependencies cannot point the wrong way.
function(clgauge_expose target scope folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  cmake_path(GET folder FILENAME name)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE place)
  set(include_path ${PROJECT_BINARY_DIR}/include_paths/${place})
  file(MAKE_DIRECTORY ${include_path})
  file(CREATE_LINK ${folder} ${include_path}/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${include_path}>)
endfunction()

# clgauge_add_layer(NAME FOLDER): the library clgauge_NAME, from the sources in FOLDER.
function(clgauge_add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(clgauge_${name} STATIC ${sources})
  clgauge_expose(clgauge_${name} PUBLIC ${folder})
  # The libraries' headers take longer to compile than our files do, so those are compiled together.
  set_target_properties(clgauge_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

clgauge_add_layer(support support)
target_compile_features(clgauge_support PUBLIC cxx_std_23)
target_compile_definitions(clgauge_support PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clgauge_support PUBLIC fmt::fmt Boost::headers
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
clgauge_optimise(1 clgauge_support)
# Optimising the option parser doubles its compile time and gains nothing.
set_source_files_properties(support/flags.cpp PROPERTIES COMPILE_OPTIONS -O0)
# The grammar takes longer to compile than all the rest, and seldom changes.
set_source_files_properties(support/expression.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The build's step that embeds kernels. It compiles the scanner itself, so it waits for no library.
add_executable(clgauge_embed embed/main.cpp support/includes.cpp)
add_executable(clgauge::embed ALIAS clgauge_embed)
target_compile_features(clgauge_embed PRIVATE cxx_std_23)
clgauge_expose(clgauge_embed PRIVATE support)
set_target_properties(clgauge_embed PROPERTIES EXPORT_NAME embed UNITY_BUILD ON)
clgauge_optimise(0 clgauge_embed)

clgauge_add_layer(model model)
target_link_libraries(clgauge_model PUBLIC
  clgauge_support $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
clgauge_optimise(1 clgauge_model)

clgauge_add_layer(worker worker)
target_link_libraries(clgauge_worker PUBLIC clgauge_model)
clgauge_optimise(0 clgauge_worker)

clgauge_add_layer(comparison comparison)
target_link_libraries(clgauge_comparison PUBLIC clgauge_worker)
set_target_properties(clgauge_comparison PROPERTIES EXCLUDE_FROM_ALL ON)
clgauge_optimise(1 clgauge_comparison)

# What Google Benchmark says of the host, for result files.
clgauge_add_layer(host host)
target_link_libraries(clgauge_host PUBLIC clgauge_model PRIVATE benchmark::benchmark)
clgauge_optimise(0 clgauge_host)

clgauge_add_layer(source source)
target_link_libraries(clgauge_source PUBLIC clgauge_model PRIVATE ${CMAKE_DL_LIBS})
clgauge_optimise(0 clgauge_source)
if(CLGAUGE_LIBCLANG_INCLUDE_DIR)
  target_include_directories(clgauge_source SYSTEM PRIVATE ${CLGAUGE_LIBCLANG_INCLUDE_DIR})
  target_compile_definitions(clgauge_source PRIVATE CLGAUGE_HAS_LIBCLANG)
endif()

clgauge_add_layer(core engine)
clgauge_expose(clgauge_core PUBLIC icd)
add_library(clgauge::core ALIAS clgauge_core)
target_include_directories(clgauge_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(clgauge_core PUBLIC CL_TARGET_OPENCL_VERSION=120
  CL_USE_DEPRECATED_OPENCL_1_1_APIS BOOST_ALLOW_DEPRECATED_HEADERS)
set_target_properties(clgauge_core PROPERTIES CLGAUGE_BUILT_IN ON)
clgauge_embed_kernels(clgauge_core engine/timing/evict.cl engine/checks/overrun.cl
  engine/instrumented/library_basics.cl engine/instrumented/coverage.cl
  engine/sanitizer/sanitizer.cl)
# The later entries of a driver's table have their types only in the headers of OpenCL 3.0.
set_source_files_properties(engine/device/command_watch.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-UCL_TARGET_OPENCL_VERSION;-DCL_TARGET_OPENCL_VERSION=300")
target_link_libraries(clgauge_core PUBLIC clgauge_source OpenCL::OpenCL Threads::Threads
  ${CMAKE_DL_LIBS})

clgauge_add_layer(cases cases)
target_link_libraries(clgauge_cases PUBLIC clgauge_core)
target_include_directories(clgauge_cases SYSTEM PRIVATE ${CLGAUGE_TOML_INCLUDE_DIR})
clgauge_optimise(1 clgauge_cases)
set_target_properties(clgauge_cases PROPERTIES CLGAUGE_BUILT_IN ON)
clgauge_embed_kernels(clgauge_cases cases/export/main.c)
set_source_files_properties(cases/reading/toml_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# A case's data must be made as fast as those of an operation in C++.
set_source_files_properties(cases/case_array.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

# The built-in operations and their peers. Nothing refers to them, since they register themselves,
# so clgauge::ops links the whole archive.
file(GLOB_RECURSE ops_kernels CONFIGURE_DEPENDS ops/*.cl)
clgauge_add_layer(ops_archive ops)
target_link_libraries(clgauge_ops_archive PUBLIC clgauge_core)
# Each file costs seconds before its own code does. The operations stay apart all the same, so
# that editing one compiles one, and cannot change how another's timed code is inlined.
file(GLOB_RECURSE tuned_sources ops/tuned/*.cpp)
set_source_files_properties(${tuned_sources} PROPERTIES UNITY_GROUP tuned)
set_target_properties(clgauge_ops_archive PROPERTIES
  UNITY_BUILD_MODE GROUP CLGAUGE_BUILT_IN ON)
target_precompile_headers(clgauge_ops_archive PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/ops/precompiled.hpp>")
# GCC folds the make_shared of two of Boost.Compute's types into one, and then warns of their sizes.
target_compile_options(clgauge_ops_archive PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-array-bounds>)
clgauge_embed_kernels(clgauge_ops_archive ${ops_kernels})
include(peers/peers.cmake)
if(NOT CLGAUGE_PROGRAMS)
  set_target_properties(clgauge_ops_archive PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_library(clgauge_ops INTERFACE)
add_library(clgauge::ops ALIAS clgauge_ops)
# The linker keeps the first copy of an inline function, and the operations' copies are the fully
# optimised ones. As a direct dependency, the archive comes ahead of the harness's libraries.
set_target_properties(clgauge_ops PROPERTIES INTERFACE_LINK_LIBRARIES_DIRECT
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:clgauge_ops_archive>>")
target_include_directories(clgauge_ops INTERFACE
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/clgauge>)
