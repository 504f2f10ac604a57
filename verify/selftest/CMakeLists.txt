# The tests of clgauge itself.

# The system's interpreter comes first: the distribution's pytest and SciPy belong to it.
find_program(CLGAUGE_PYTHON python3 HINTS /usr/bin REQUIRED)
# The tests in these folders are never timed.
add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O0>)
foreach(folder common faults gate report suites)
  add_subdirectory(${folder})
endforeach()
if(CLGAUGE_PROGRAMS)
  include(device_tests.cmake)
  add_subdirectory(devices)
  add_subdirectory(package)
  add_subdirectory(tune)
  add_subdirectory(record)
  # Users run its script on their own suites, so it lies outside this folder.
  add_subdirectory(../oclgrind oclgrind)
endif()
