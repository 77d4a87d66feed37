cuperturb_add_suite(statistics OPTIMIZED
  SOURCES *.cpp
  LIBRARIES cuperturb_test_scripts
  DEFINITIONS NOISE_FOLDER="${PROJECT_SOURCE_DIR}/tests/data/noise")
