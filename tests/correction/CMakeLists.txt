add_library(rebuilt_scoring STATIC score/cells.cpp)
target_link_libraries(rebuilt_scoring PUBLIC cuperturb_analysis)

add_executable(rebuilt_score score/main.cpp)
target_link_libraries(rebuilt_score PRIVATE rebuilt_scoring)

# tests/recorded unpacks them.
set(jobs "${PROJECT_BINARY_DIR}/tests/recorded/jobs")

cuperturb_add_suite(correction
  SOURCES *_test.cpp
  LIBRARIES cuperturb_test_scripts rebuilt_scoring
  DEFINITIONS JOBS="${jobs}" RECORDINGS="${CUPERTURB_RECORDINGS}"
              OWN_TRACE="${PROJECT_SOURCE_DIR}/tests/data/jobs/own-profiler-trace.json.xz")

cuperturb_add_python_suite(correction_command ENVIRONMENT
  "CUPERTURB=$<TARGET_FILE:cuperturb>" "JOBS=${jobs}" "RECORDINGS=${CUPERTURB_RECORDINGS}")
