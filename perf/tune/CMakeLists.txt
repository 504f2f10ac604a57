add_library(clgauge_search STATIC search/search.cpp search/speed_model.cpp)
target_include_directories(clgauge_search PUBLIC ..)
target_link_libraries(clgauge_search PUBLIC clgauge_support PRIVATE Eigen3::Eigen)
clgauge_optimise(2 clgauge_search)

add_executable(score_search score_search.cpp)
target_link_libraries(score_search PRIVATE clgauge_search)
clgauge_optimise(0 score_search)
