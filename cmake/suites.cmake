# The functions that build suites, ours and our users'.

# CMake's default is no optimisation at all, which would spoil the times of host code.
function(clgauge_default_optimisation variable)
  set(${variable} "$<$<AND:$<CONFIG:>,$<COMPILE_LANGUAGE:CXX>>:-O3;-DNDEBUG>" PARENT_SCOPE)
endfunction()

# clgauge_embed_kernels(TARGET FILE.cl...)
# Gives TARGET the header "saxpy.cl.hpp", which defines `saxpy_cl`, for each "saxpy.cl". The files
# that a kernel includes are embedded too, from beside it or from TARGET's include directories.
function(clgauge_embed_kernels target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME file_name)
    if(NOT EXISTS ${source})
      get_source_file_property(is_generated ${source} GENERATED)
      if(NOT is_generated)
        message(FATAL_ERROR "There is no kernel file ${source}")
      endif()
    endif()
    set(header ${folder}/${file_name}.hpp)
    add_custom_command(OUTPUT ${header}
      COMMAND clgauge::embed ${source} ${header}
        $<BOOL:$<TARGET_PROPERTY:${target},CLGAUGE_BUILT_IN>>
        "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>"
      DEPENDS ${source} clgauge::embed DEPFILE ${header}.d COMMENT "Embedding ${file_name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${header})
  endforeach()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

# Makes the program TARGET name the git revision of the project that builds it.
function(clgauge_record_revision target)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_revision.cpp)
  add_custom_target(${target}_revision BYPRODUCTS ${source}
    COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${source}
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/record_revision.cmake
    COMMENT "Checking the revision of ${target}" VERBATIM)
  target_sources(${target} PRIVATE ${source})
  add_dependencies(${target} ${target}_revision)
endfunction()

# clgauge_add_suites(NAME SOURCES FILE... [KERNELS FILE.cl...] [LIBRARIES TARGET...])
# Builds the programs NAME_perf and NAME_verify from the operations in SOURCES, which are compiled
# once, as the target NAME_operations. List clgauge::ops under LIBRARIES for the built-in ones.
function(clgauge_add_suites name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;KERNELS;LIBRARIES")
  if(given_UNPARSED_ARGUMENTS OR NOT given_SOURCES)
    message(FATAL_ERROR
      "Expected clgauge_add_suites(NAME SOURCES FILE... [KERNELS FILE...] [LIBRARIES TARGET...])")
  endif()
  add_library(${name}_operations OBJECT ${given_SOURCES})
  target_link_libraries(${name}_operations PUBLIC clgauge::core ${given_LIBRARIES})
  clgauge_default_optimisation(default_optimisation)
  target_compile_options(${name}_operations PRIVATE "${default_optimisation}")
  clgauge_embed_kernels(${name}_operations ${given_KERNELS})
  foreach(kind perf verify)
    add_executable(${name}_${kind})
    target_link_libraries(${name}_${kind} PRIVATE ${name}_operations clgauge::${kind})
  endforeach()
  clgauge_record_revision(${name}_perf)
endfunction()
