# The header's own list of driver calls, as {id, "name"} pairs.
file(STRINGS "${CUPERTURB_CUPTI_INCLUDE_DIR}/cupti_driver_cbid.h" driver_calls REGEX "_CBID_cu.*=")
list(TRANSFORM driver_calls REPLACE "^.*_CBID_([A-Za-z0-9_]+) *= *([0-9]+).*$" "{\\2, \"\\1\"},")
list(JOIN driver_calls "\n" driver_calls)
file(CONFIGURE OUTPUT driver_call_names.inc CONTENT "${driver_calls}\n")

# Named like the real one and alone in its folder, so that it can pass for a program's own copy.
add_library(fake_cupti SHARED
  activity_api.cpp
  activity_queue.cpp
  callback_api.cpp
  driver_listener.cpp
  faults.cpp
  nvtx.cpp
  records.cpp)
set_target_properties(fake_cupti PROPERTIES
  OUTPUT_NAME cupti
  SOVERSION ${CUDAToolkit_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
target_include_directories(fake_cupti PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(fake_cupti PRIVATE fake_driver)
target_link_options(fake_cupti PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
target_compile_options(fake_cupti PRIVATE -O1)
