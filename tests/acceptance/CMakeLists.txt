add_library(acceptance_cases STATIC cases.cpp)
target_link_libraries(acceptance_cases PUBLIC cuperturb_analysis cuperturb_test_support)
target_compile_options(acceptance_cases PRIVATE -O0)

set(simulated "${CMAKE_CURRENT_BINARY_DIR}/simulated")
foreach(version 1.3 1.5 1.6 1.7)
  unpack_recording("${PROJECT_SOURCE_DIR}/tests/data/stored/simulated-${version}.tar.xz" "${simulated}")
endforeach()

cuperturb_add_suite(recordings
  SOURCES *_test.cpp
  WITHOUT live_test.cpp
  LIBRARIES acceptance_cases
  DEFINITIONS RECORDINGS="${CUPERTURB_RECORDINGS}" SIMULATED_RESULTS="${simulated}"
    CUPERTURB="$<TARGET_FILE:cuperturb>")
add_dependencies(recordings_test cuperturb)

if(CUPERTURB_HAS_NVCC AND CUPERTURB_HAS_CUPTI)
  add_executable(acceptance_test live_test.cpp)
  target_link_libraries(acceptance_test PRIVATE cuperturb_test_main acceptance_cases)
  target_compile_options(acceptance_test PRIVATE -O0)
  add_test(NAME gpu.acceptance COMMAND acceptance_test -- "${PROJECT_BINARY_DIR}")
  set_tests_properties(gpu.acceptance PROPERTIES
    LABELS gpu SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu TIMEOUT 900)
endif()

if(CUPERTURB_HAS_CUDA_HEADERS)
  add_library(slowed_call SHARED slowed_call.cpp)
  target_link_libraries(slowed_call PRIVATE cuperturb_settings cuperturb_cuda_headers)

  # Linking needs only its name. Whoever plants a fault puts a link to a driver in its place.
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(real_driver SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
  add_library(planted_driver SHARED planted_driver.cpp)
  target_link_libraries(planted_driver
    PRIVATE cuperturb_settings cuperturb_cuda_headers real_driver ${CMAKE_DL_LIBS})
  target_link_options(planted_driver PRIVATE LINKER:-Bsymbolic LINKER:--no-as-needed)
  set_target_properties(planted_driver PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/planted"
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
endif()
