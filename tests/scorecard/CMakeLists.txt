add_library(scoring STATIC printed_figures.cpp score.cpp truth.cpp)
target_link_libraries(scoring PUBLIC cuperturb_analysis cuperturb_test_support)
target_compile_options(scoring PRIVATE -O0)

add_executable(scorecard main.cpp)
target_link_libraries(scorecard PRIVATE scoring)
target_compile_options(scorecard PRIVATE -O0)

cuperturb_add_suite(recorded_score
  SOURCES *_test.cpp
  LIBRARIES scoring
  DEFINITIONS RECORDINGS="${CUPERTURB_RECORDINGS}")
