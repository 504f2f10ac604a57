# Adds the peers that can be built to clgauge_ops_archive.

if(CLGAUGE_CLBLAST)
  find_package(CLBlast QUIET CONFIG)
  if(CLBlast_FOUND)
    target_sources(clgauge_ops_archive PRIVATE ${CMAKE_CURRENT_LIST_DIR}/clblast.cpp)
    target_link_libraries(clgauge_ops_archive PRIVATE clblast)
  else()
    message(STATUS "CLBlast (libclblast-dev) was not found, so there are no clblast rows")
  endif()
endif()

if(CLGAUGE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 13 REQUIRED)
  file(GLOB cuda_sources CONFIGURE_DEPENDS
    ${CMAKE_CURRENT_LIST_DIR}/cuda/*.cpp ${CMAKE_CURRENT_LIST_DIR}/cuda/*.cu)
  target_sources(clgauge_ops_archive PRIVATE ${cuda_sources})
  target_include_directories(clgauge_ops_archive PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  # The static runtime, and cuBLAS loaded at first use: the programs start without any of CUDA.
  target_link_libraries(clgauge_ops_archive PRIVATE CUDA::cudart_static)
endif()
