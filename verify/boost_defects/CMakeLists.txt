# Shows Boost.Compute's defects with no clgauge code: cmake --build build --target boost_defects
add_executable(boost_defects EXCLUDE_FROM_ALL boost_defects.cpp)
target_compile_features(boost_defects PRIVATE cxx_std_23)
target_compile_definitions(boost_defects PRIVATE CL_TARGET_OPENCL_VERSION=120
  CL_USE_DEPRECATED_OPENCL_1_1_APIS BOOST_ALLOW_DEPRECATED_HEADERS)
# The host only launches kernels, so optimising it would just lengthen the build.
target_compile_options(boost_defects PRIVATE -O0)
target_link_libraries(boost_defects PRIVATE Boost::headers OpenCL::OpenCL)
