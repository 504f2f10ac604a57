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
  set(given_architectures "${CMAKE_CUDA_ARCHITECTURES}$ENV{CUDAARCHS}")
  enable_language(CUDA)
  # CUB picks its tuning by the architecture that it was compiled for, and nvcc's default is the
  # oldest. So build for this machine's GPU, or without one for every generation.
  if(given_architectures STREQUAL "")
    set(architectures all-major)
    if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
      set(architectures native)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures" FORCE)
  endif()
  # A target takes this variable's value when it is made, and ours was made before it had one.
  set_property(TARGET clgauge_ops_archive PROPERTY CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES})
  find_package(CUDAToolkit 13 REQUIRED)
  file(GLOB cuda_sources CONFIGURE_DEPENDS
    ${CMAKE_CURRENT_LIST_DIR}/cuda/*.cpp ${CMAKE_CURRENT_LIST_DIR}/cuda/*.cu)
  target_sources(clgauge_ops_archive PRIVATE ${cuda_sources})
  # The static runtime, and cuBLAS loaded at first use: the programs start without any of CUDA.
  target_link_libraries(clgauge_ops_archive PRIVATE CUDA::cudart_static)
endif()
