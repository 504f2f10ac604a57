# The layer, which runs inside the recorded program. It links none of the other targets, and
# compiles the few sources that it shares with them itself.
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.cpp journal/*.cpp shared/*.cpp)
add_library(clgauge_record_layer MODULE ${layer_sources}
  ${PROJECT_SOURCE_DIR}/common/support/includes.cpp)
foreach(folder perf/record common/icd common/model common/support)
  clgauge_expose(clgauge_record_layer PRIVATE ${PROJECT_SOURCE_DIR}/${folder})
endforeach()
target_include_directories(clgauge_record_layer SYSTEM PRIVATE
  ${OpenCL_INCLUDE_DIRS} ${xxHash_INCLUDE_DIR})
target_compile_features(clgauge_record_layer PRIVATE cxx_std_23)
target_compile_definitions(clgauge_record_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(clgauge_record_layer PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# The program may have an older C++ library than ours or none, and it has no sanitizer.
target_compile_options(clgauge_record_layer PRIVATE -fno-sanitize=all)
target_link_options(clgauge_record_layer PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
  LINKER:-z,nodelete,-z,defs,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map)
set_target_properties(clgauge_record_layer PROPERTIES OUTPUT_NAME clgauge_record
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden)

# What runs the program and reads its journals.
file(GLOB profile_sources CONFIGURE_DEPENDS journal/*.cpp shared/*.cpp profile/*.cpp program/*.cpp)
add_library(clgauge_profile STATIC ${profile_sources})
clgauge_expose(clgauge_profile PUBLIC ../record)
clgauge_expose(clgauge_profile PRIVATE ../../common/icd)
file(RELATIVE_PATH layer_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/clgauge)
target_compile_definitions(clgauge_profile PRIVATE CL_TARGET_OPENCL_VERSION=300
  CLGAUGE_INSTALLED_LAYER_FOLDER="${layer_folder}")
target_link_libraries(clgauge_profile PUBLIC clgauge_model PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

file(GLOB record_sources CONFIGURE_DEPENDS *.cpp capture/*.cpp)
add_executable(perf_record ${record_sources})
add_dependencies(perf_record clgauge_record_layer)
target_link_libraries(perf_record PRIVATE clgauge_profile clgauge_cases clgauge_comparison)

set_target_properties(clgauge_record_layer clgauge_profile perf_record PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
clgauge_optimise(2 clgauge_record_layer)
clgauge_optimise(1 clgauge_profile perf_record)
