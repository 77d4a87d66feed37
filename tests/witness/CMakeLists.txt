add_subdirectory(subjects)

set(definitions
  WITNESS_LIBRARY="$<TARGET_FILE:cuperturb_witness>"
  SUBJECTS_DIR="${CMAKE_CURRENT_BINARY_DIR}/subjects"
  READELF="${CMAKE_READELF}")
if(CUPERTURB_HAS_CUDA_HEADERS)
  find_file(CUPERTURB_CUDA_TYPEDEFS cudaTypedefs.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
  find_file(CUPERTURB_CUDA_PROFILER_TYPEDEFS cudaProfilerTypedefs.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
  math(EXPR toolkit_version "${CUDAToolkit_VERSION_MAJOR} * 1000 + ${CUDAToolkit_VERSION_MINOR} * 10")
  set(CUPERTURB_NEWEST_CUDA_HEADERS "" CACHE PATH "Newer headers to hold the witness's table against")
  set(typedefs "${CUPERTURB_CUDA_TYPEDEFS}")
  set(headers_version ${toolkit_version})
  if(CUPERTURB_NEWEST_CUDA_HEADERS)
    set(typedefs "${CUPERTURB_NEWEST_CUDA_HEADERS}/cudaTypedefs.h")
    file(STRINGS "${CUPERTURB_NEWEST_CUDA_HEADERS}/cuda.h" line REGEX "^#define CUDA_VERSION ")
    string(REGEX MATCH "[0-9]+" headers_version "${line}")
  endif()
  list(APPEND definitions
    HEADERS_VERSION=${headers_version}
    SIMULATED_PROGRAM="$<TARGET_FILE:simulated_program>"
    FAKE_DRIVER="$<TARGET_SONAME_FILE:fake_driver>"
    CUDA_TYPEDEFS="${typedefs}"
    CUDA_PROFILER_TYPEDEFS="${CUPERTURB_CUDA_PROFILER_TYPEDEFS}"
    TOOLKIT_VERSION=${toolkit_version})
  if(CUPERTURB_CUPTI_LIBRARY)
    list(APPEND definitions REAL_CUPTI="${CUPERTURB_CUPTI_LIBRARY}")
  endif()
else()
  set(lacking calls_test.cpp canary_test.cpp driver_prototypes.cpp entry_points_test.cpp
    nvtx_test.cpp)
endif()

# The witness then needs the sanitizer's runtime too.
set(not_sanitized manners/needs_only_the_c_library)
if(CUPERTURB_SANITIZE MATCHES "thread")
  # That sanitizer turns vfork into fork.
  list(APPEND not_sanitized trace_file/children_made_without_fork_leave_it_alone)
endif()

cuperturb_add_suite(witness WAITS
  SOURCES *.cpp
  WITHOUT ${lacking}
  DEFINITIONS ${definitions}
  NOT_SANITIZED ${not_sanitized})
add_dependencies(witness_test cuperturb_witness witness_subjects)
if(CUPERTURB_HAS_CUPTI)
  target_compile_definitions(witness_test PRIVATE
    RECORDER="$<TARGET_FILE:cuperturb_recorder>" FAKE_CUPTI="$<TARGET_SONAME_FILE:fake_cupti>")
  add_dependencies(witness_test cuperturb_recorder fake_cupti)
endif()
