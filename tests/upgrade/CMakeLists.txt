add_library(cuperturb_test_visits STATIC drift.cpp generated_fleet.cpp)
target_link_libraries(cuperturb_test_visits PUBLIC cuperturb_analysis)
target_compile_options(cuperturb_test_visits PRIVATE -O1)

add_executable(upgrade_tools upgrade_tools.cpp)
target_link_libraries(upgrade_tools PRIVATE cuperturb_test_visits)
target_compile_options(upgrade_tools PRIVATE -O0)

cuperturb_add_suite(upgrade
  SOURCES *_test.cpp
  LIBRARIES cuperturb_test_scripts cuperturb_test_visits cuperturb_tool
  DEFINITIONS
    CUPERTURB="$<TARGET_FILE:cuperturb>"
    RECORDINGS_FOLDER="${CUPERTURB_RECORDINGS}"
    VISITS_FOLDER="${PROJECT_SOURCE_DIR}/tests/data/visits")
add_dependencies(upgrade_test cuperturb cuperturb_witness)
