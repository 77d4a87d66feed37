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

find_program(CUPERTURB_SYSTEM_PYTHON python3 HINTS /usr/bin)
if(CUPERTURB_SYSTEM_PYTHON)
  add_test(NAME correction_command
    COMMAND "${CUPERTURB_SYSTEM_PYTHON}" -B -m unittest discover -v -p "*_test.py"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set(variables
    "CUPERTURB=$<TARGET_FILE:cuperturb>" "JOBS=${jobs}" "RECORDINGS=${CUPERTURB_RECORDINGS}")
  set_tests_properties(correction_command PROPERTIES
    ${cuperturb_computing_test} ENVIRONMENT "${variables}")
endif()
