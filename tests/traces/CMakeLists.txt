cuperturb_add_suite(traces
  SOURCES *.cpp
  LIBRARIES cuperturb_test_scripts
  DEFINITIONS
    RECORDINGS="${CUPERTURB_RECORDINGS}"
    TRACES_FOLDER="${PROJECT_SOURCE_DIR}/tests/data/traces"
    DEFAULT_SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
