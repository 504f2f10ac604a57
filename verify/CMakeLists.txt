if(CLGAUGE_TESTS)
  # The system's interpreter comes first: the distribution's pytest and SciPy belong to it.
  find_program(CLGAUGE_PYTHON python3 HINTS /usr/bin REQUIRED)
  add_subdirectory(gate)
endif()
