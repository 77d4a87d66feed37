cuperturb_add_suite(pasted
  SOURCES *.cpp
  LIBRARIES cuperturb_analysis
  DEFINITIONS HISTORIC_FOLDER="${PROJECT_SOURCE_DIR}/tests/data/traces/historic")
