add_executable(recorded_program recorded_program.cpp)
target_link_libraries(recorded_program PRIVATE fake_driver Threads::Threads ${CMAKE_DL_LIBS})

add_library(own_profiler MODULE own_profiler.cpp)
target_link_libraries(own_profiler PRIVATE fake_cupti fake_driver ${CMAKE_DL_LIBS})
# A tail call would hide who the caller is.
target_compile_options(own_profiler PRIVATE -O0)
# As distributions build it: bound at once, in a table that is then made read-only.
add_library(hardened_profiler MODULE own_profiler.cpp)
target_link_libraries(hardened_profiler PRIVATE fake_cupti fake_driver ${CMAKE_DL_LIBS})
target_compile_options(hardened_profiler PRIVATE -O0 -fno-plt)
target_link_options(hardened_profiler PRIVATE LINKER:-z,relro,-z,now)

# A program whose libstdc++ has none of the usual symbols, and is found first.
add_library(other_libstdcxx SHARED other_libstdcxx.cpp)
set_target_properties(other_libstdcxx PROPERTIES
  OUTPUT_NAME stdc++
  SOVERSION 6
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/other-runtime")
target_link_options(other_libstdcxx PRIVATE -nostdlib)
add_executable(other_runtime_program other_runtime_program.cpp)
target_link_libraries(other_runtime_program PRIVATE other_libstdcxx ${CMAKE_DL_LIBS})
target_link_options(other_runtime_program PRIVATE -static-libstdc++ LINKER:--as-needed)

set(recorder_dir "${PROJECT_SOURCE_DIR}/injection/recorder")
add_executable(later_client_program
  later_client_program.cpp
  "${recorder_dir}/later_clients.cpp"
  "${recorder_dir}/loader_tables.cpp"
  "${recorder_dir}/shared_library.cpp")
target_link_libraries(later_client_program PRIVATE
  cuperturb_trace_writer cuperturb_cuda_headers ${CMAKE_DL_LIBS})
target_compile_options(later_client_program PRIVATE -O0)

# Each release of CUPTI that the recorder is checked against gets a program that describes it.
set(CUPERTURB_OTHER_CUPTI_DIRS "" CACHE STRING
  "Further releases of CUPTI to test against: folders with include/cupti.h and lib/libcupti.so")
set(releases "")

# describe_cupti(TARGET INCLUDE_DIR LIBRARY)
function(describe_cupti target include_dir library)
  add_executable(${target} cupti_facts.cpp)
  target_include_directories(${target} SYSTEM BEFORE PRIVATE "${include_dir}")
  target_link_libraries(${target} PRIVATE cuperturb_settings cuperturb_cuda_headers)
  target_compile_options(${target} PRIVATE -O0)
  # The library emits the highest-numbered layout of each record.
  file(STRINGS "${include_dir}/cupti_activity.h" layouts REGEX "^} *CUpti_Activity[A-Za-z0-9]+;")
  list(TRANSFORM layouts REPLACE "^} *(CUpti_Activity[A-Za-z0-9]+).*" "\\1")
  foreach(record Kernel Memcpy MemcpyPtoP Memset GraphTrace API Synchronization Marker Overhead
      Device Stream Context)
    set(forms ${layouts})
    list(FILTER forms INCLUDE REGEX "^CUpti_Activity${record}[0-9]*$")
    list(SORT forms COMPARE NATURAL)
    list(GET forms -1 newest)
    string(TOUPPER ${record} macro)
    target_compile_definitions(${target} PRIVATE NEWEST_${macro}=${newest})
  endforeach()
  set(releases "${releases}{\"$<TARGET_FILE:${target}>\", \"${library}\"}," PARENT_SCOPE)
endfunction()

set(own_cupti "")
if(CUPERTURB_CUPTI_LIBRARY)
  set(own_cupti "${CUPERTURB_CUPTI_LIBRARY}")
endif()
describe_cupti(cupti_facts "${CUPERTURB_CUPTI_INCLUDE_DIR}" "${own_cupti}")
set(describers cupti_facts)
foreach(folder IN LISTS CUPERTURB_OTHER_CUPTI_DIRS)
  list(LENGTH describers number)
  describe_cupti(cupti_facts_${number} "${folder}/include" "${folder}/lib/libcupti.so")
  list(APPEND describers cupti_facts_${number})
endforeach()
file(GENERATE OUTPUT cupti_releases.inc CONTENT "${releases}\n")

cuperturb_add_suite(recorder WAITS
  SOURCES *_test.cpp
  DEFINITIONS
    RECORDER="$<TARGET_FILE:cuperturb_recorder>"
    WITNESS="$<TARGET_FILE:cuperturb_witness>"
    FAKE_CUPTI="$<TARGET_SONAME_FILE:fake_cupti>"
    FAKE_DRIVER="$<TARGET_FILE:fake_driver>"
    OWN_PROFILER="$<TARGET_FILE:own_profiler>"
    HARDENED_PROFILER="$<TARGET_FILE:hardened_profiler>"
    OTHER_RUNTIME_PROGRAM="$<TARGET_FILE:other_runtime_program>"
    LATER_CLIENT_PROGRAM="$<TARGET_FILE:later_client_program>"
    RECORDED_PROGRAM="$<TARGET_FILE:recorded_program>"
    SIMULATED_PROGRAM="$<TARGET_FILE:simulated_program>"
    READELF="${CMAKE_READELF}"
    NM="${CMAKE_NM}"
    CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
    CUDA_MINOR=${CUDAToolkit_VERSION_MINOR}
  # The recorder then needs the sanitizer's runtime, and that needs the real libstdc++.
  NOT_SANITIZED
    loading/it_needs_only_the_c_library
    loading/a_program_that_brings_another_libstdcxx_is_unaffected
    releases/no_library_takes_down_a_program_that_has_loaded_no_driver)
target_include_directories(recorder_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(recorder_test ${describers} own_profiler hardened_profiler other_runtime_program
  later_client_program cuperturb_recorder cuperturb_witness fake_cupti recorded_program simulated_program)
