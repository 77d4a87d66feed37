add_library(cuperturb_test_visits STATIC drift.cpp generated_fleet.cpp)
target_link_libraries(cuperturb_test_visits PUBLIC cuperturb_analysis)

add_executable(upgrade_tools upgrade_tools.cpp)
target_link_libraries(upgrade_tools PRIVATE cuperturb_test_visits)

cuperturb_add_suite(upgrade
  SOURCES
    changes_test.cpp
    fleets_test.cpp
    host_list_test.cpp
    policy_test.cpp
    real_visits_test.cpp
    samples_test.cpp
    stored_results_test.cpp
  LIBRARIES cuperturb_test_scripts cuperturb_test_visits cuperturb_tool
  DEFINITIONS
    CUPERTURB="$<TARGET_FILE:cuperturb>"
    RECORDINGS_FOLDER="${CUPERTURB_RECORDINGS}"
    VISITS_FOLDER="${PROJECT_SOURCE_DIR}/tests/data/visits")
add_dependencies(upgrade_test cuperturb cuperturb_witness)
