set(jobs "${CMAKE_CURRENT_BINARY_DIR}/jobs")
file(GLOB archives CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/data/jobs/*.tar.xz")
foreach(archive IN LISTS archives)
  unpack_recording("${archive}" "${jobs}")
endforeach()

cuperturb_add_suite(recorded
  SOURCES *.cpp
  LIBRARIES cuperturb_test_scripts
  DEFINITIONS JOBS="${jobs}" RECORDINGS="${CUPERTURB_RECORDINGS}"
    TRACES="${PROJECT_SOURCE_DIR}/tests/data/traces/own")
