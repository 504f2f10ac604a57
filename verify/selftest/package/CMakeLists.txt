add_test(NAME package_installed
  COMMAND ${CLGAUGE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_installed.py)
add_test(NAME package_delivery CONFIGURATIONS thorough
  COMMAND ${CLGAUGE_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_delivery.py)

# The projects that they build must use this build's CMake, compiler, flags and libraries.
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
string(REPLACE ";" ":" prefixes "${CMAKE_PREFIX_PATH}")
set(environment
  "CLGAUGE_BUILD_DIR=set:${PROJECT_BINARY_DIR}"
  "CXX=set:${CMAKE_CXX_COMPILER}"
  "CXXFLAGS=set:${CMAKE_CXX_FLAGS}"
  "CMAKE_PREFIX_PATH=set:${prefixes}"
  "PATH=path_list_prepend:${cmake_folder}")
set_tests_properties(package_installed package_delivery PROPERTIES
  LABELS package COST 60 ENVIRONMENT_MODIFICATION "${environment}")
