# The package as a wheel lays it out: its modules, beside the tree's bin/.
set(package "${CMAKE_CURRENT_BINARY_DIR}/site/cuperturb")
file(REMOVE_RECURSE "${package}")
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/python/cuperturb/*.py")
foreach(part IN LISTS modules ITEMS "${PROJECT_BINARY_DIR}/bin")
  cmake_path(GET part FILENAME name)
  file(CREATE_LINK "${part}" "${package}/${name}" SYMBOLIC)
endforeach()

set(variables "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}/site" "RECORDINGS=${CUPERTURB_RECORDINGS}"
  "JOB=${PROJECT_BINARY_DIR}/${CUPERTURB_DATA_DIR}/recordings/graph-decoding")
if(CUPERTURB_HAS_CUPTI)
  list(APPEND variables
    "FAKE_CUPTI=$<TARGET_SONAME_FILE:fake_cupti>"
    "FAKE_DRIVER_DIR=$<TARGET_FILE_DIR:fake_driver>"
    "SIMULATED_PROGRAM=$<TARGET_FILE:simulated_program>")
endif()

cuperturb_add_python_suite(python WAITS ENVIRONMENT ${variables})
