add_library(cuperturb_recorder SHARED
  activity_collector.cpp
  activity_conversion.cpp
  buffer_pool.cpp
  cupti_library.cpp
  cupti_search.cpp
  driver_calls.cpp
  entry_points.cpp
  flusher.cpp
  injection_variables.cpp
  later_clients.cpp
  legacy_profiler.cpp
  loader_tables.cpp
  mode.cpp
  record_store.cpp
  recording.cpp
  shared_library.cpp)
target_link_libraries(cuperturb_recorder PRIVATE cuperturb_cuda_headers)
cuperturb_injected_library(cuperturb_recorder EXPORTS exports.map)

# Machines that only run programs often have a driver but no Toolkit, so a CUPTI goes beside the
# recorder.
if(CUPERTURB_CUPTI_LIBRARY)
  set(cupti_soname libcupti.so.${CUDAToolkit_VERSION_MAJOR})
  file(REAL_PATH "${CUPERTURB_CUPTI_LIBRARY}" cupti_file)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${CUPERTURB_LIBRARY_DIR}")
  file(CREATE_LINK "${cupti_file}"
    "${PROJECT_BINARY_DIR}/${CUPERTURB_LIBRARY_DIR}/${cupti_soname}" SYMBOLIC)
  install(FILES "${cupti_file}" DESTINATION "${CUPERTURB_LIBRARY_DIR}" RENAME ${cupti_soname})
endif()
