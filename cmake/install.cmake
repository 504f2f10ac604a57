# What `cmake --install` and CPack deliver.

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clgauge)

set(programs perf_suite verify_suite perf_gate perf_tune perf_record)
# Libraries outside the system's folders, such as CUDA's, must still be found after installation.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs})
install(TARGETS clgauge_record_layer DESTINATION ${CMAKE_INSTALL_LIBDIR}/clgauge)
install(TARGETS clgauge_embed EXPORT clgauge DESTINATION ${CMAKE_INSTALL_LIBDIR}/clgauge)
install(PROGRAMS scripts/report.py TYPE BIN RENAME clgauge-report)
install(DIRECTORY scripts/clgauge_report DESTINATION share/clgauge
  PATTERN __pycache__ EXCLUDE)

foreach(library support model source core cases ops_archive ops worker host perf verify)
  set_target_properties(clgauge_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS clgauge_${library} EXPORT clgauge)
endforeach()
install(DIRECTORY common/include/clgauge TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY common/ops DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clgauge
  FILES_MATCHING PATTERN *.hpp PATTERN precompiled.hpp EXCLUDE PATTERN tuned EXCLUDE)
# The dot products describe their operands with it.
install(FILES common/ops/tuned/tuned.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clgauge/ops/tuned)
install(DIRECTORY cases DESTINATION share/clgauge PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY third_party TYPE DOC)

get_target_property(peer_libraries clgauge_ops_archive LINK_LIBRARIES)
include(CMakePackageConfigHelpers)
configure_file(cmake/clgauge-config.cmake.in package/clgauge-config.cmake @ONLY)
# A project that asks for an earlier release gets this one.
write_basic_package_version_file(package/clgauge-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT clgauge NAMESPACE clgauge:: FILE targets.cmake DESTINATION ${package_folder})
install(FILES cmake/suites.cmake cmake/record_revision.cmake
  ${PROJECT_BINARY_DIR}/package/clgauge-config.cmake
  ${PROJECT_BINARY_DIR}/package/clgauge-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clgauge project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION
  "Times OpenCL operations, checks each timed result against the C++ standard
library, and fails CI when one gets wrong or slower. The CMake package does
the same for your own kernels.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the CMake package and clgauge-report need; the programs' libraries are found by CPack.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev, \
libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev, libbenchmark-dev, libgtest-dev, \
libfmt-dev, python3, python3-matplotlib, python3-jinja2")
if(peer_libraries MATCHES clblast)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclblast-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, cmake (>= 4.4), g++ (>= 4:16), libbenchmark-tools, python3-scipy")
include(CPack)
