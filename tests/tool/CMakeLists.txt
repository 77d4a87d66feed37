add_executable(two_threads subjects/two_threads.cpp)
target_link_libraries(two_threads PRIVATE cuperturb_settings Threads::Threads)
add_library(pinning_tool SHARED subjects/pinning_tool.cpp)
target_link_libraries(pinning_tool PRIVATE cuperturb_settings)
add_library(hoarding_tool SHARED subjects/hoarding_tool.cpp)
target_link_libraries(hoarding_tool PRIVATE cuperturb_settings)

add_executable(mpi_barrier subjects/mpi_barrier.cpp)
target_link_libraries(mpi_barrier PRIVATE cuperturb_settings ${CMAKE_DL_LIBS})
add_executable(many_threads subjects/many_threads.cpp)
target_link_libraries(many_threads PRIVATE cuperturb_settings Threads::Threads)

set(parts affinity clean_bills mpi)
set(definitions
  CUPERTURB="$<TARGET_FILE:cuperturb>"
  TWO_THREADS="$<TARGET_FILE:two_threads>"
  MANY_THREADS="$<TARGET_FILE:many_threads>"
  MPI_BARRIER="$<TARGET_FILE:mpi_barrier>"
  TWO_NODES="${CMAKE_CURRENT_SOURCE_DIR}/subjects/two-nodes.sh"
  PINNING_TOOL="$<TARGET_FILE:pinning_tool>"
  HOARDING_TOOL="$<TARGET_FILE:hoarding_tool>"
  BUILD_DIR="${PROJECT_BINARY_DIR}"
  CMAKE="${CMAKE_COMMAND}"
  READELF="${CMAKE_READELF}")
set(needed_targets cuperturb cuperturb_witness two_threads many_threads mpi_barrier
  pinning_tool hoarding_tool)
if(CUPERTURB_HAS_CUPTI)
  add_executable(forking_program subjects/forking_program.cpp)
  target_link_libraries(forking_program PRIVATE cuperturb_settings fake_driver)
  add_executable(print_clock subjects/print_clock.cpp)
  target_link_libraries(print_clock PRIVATE cuperturb_settings)
  add_library(described_gpu SHARED subjects/described_gpu.cpp)
  target_link_libraries(described_gpu PRIVATE cuperturb_settings cuperturb_cuda_headers)
  set_target_properties(described_gpu PROPERTIES
    OUTPUT_NAME cuda
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/described_gpu")

  add_library(silent_nvml SHARED subjects/silent_nvml.cpp)
  target_link_libraries(silent_nvml PRIVATE cuperturb_settings)
  set_target_properties(silent_nvml PROPERTIES
    OUTPUT_NAME nvidia-ml
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/silent_nvml")

  add_library(refusing_driver SHARED subjects/refusing_driver.cpp)
  target_link_libraries(refusing_driver PRIVATE cuperturb_settings)

  list(APPEND parts simulated_gpu jobs driver_trials)
  list(APPEND definitions
    REFUSING_DRIVER="$<TARGET_FILE:refusing_driver>"
    PLANTED_DRIVER="$<TARGET_FILE:planted_driver>"
    PROJECT_DIR="${PROJECT_SOURCE_DIR}"
    DESCRIBED_GPU_DIR="$<TARGET_FILE_DIR:described_gpu>"
    SILENT_NVML_DIR="$<TARGET_FILE_DIR:silent_nvml>"
    FORKING_PROGRAM="$<TARGET_FILE:forking_program>"
    PRINT_CLOCK="$<TARGET_FILE:print_clock>"
    LIBRARY_DIR="${CUPERTURB_LIBRARY_DIR}"
    WORKLOAD_DIR="${CUPERTURB_WORKLOAD_DIR}"
    FAKE_CUPTI="$<TARGET_SONAME_FILE:fake_cupti>"
    FAKE_DRIVER_DIR="$<TARGET_FILE_DIR:fake_driver>"
    SIMULATED_PROGRAM="$<TARGET_FILE:simulated_program>")
  list(APPEND needed_targets cuperturb_recorder described_gpu fake_cupti print_clock
    forking_program planted_driver refusing_driver silent_nvml simulated_program)
else()
  list(APPEND lacking awkward_gpu_test.cpp jobs_test.cpp record_test.cpp simulated_gpu_test.cpp
    driver_trial_test.cpp suite_parts_test.cpp)
endif()
find_package(Python3 COMPONENTS Interpreter QUIET)
if(CUPERTURB_HAS_CUPTI AND Python3_FOUND)
  list(APPEND parts torch_preset)
  list(APPEND needed_targets slowed_call)
  list(APPEND definitions DLSYM_INTERPOSER="$<TARGET_FILE:slowed_call>"
    PYTHON="${Python3_EXECUTABLE}" PYTHON_SUBJECTS="${CMAKE_CURRENT_SOURCE_DIR}/subjects/python")
else()
  list(APPEND lacking preload_test.cpp torch_preset_test.cpp)
endif()
if(CUPERTURB_HAS_NVCC)
  list(APPEND definitions HAS_WORKLOADS)
  list(APPEND needed_targets workloads)
endif()

cuperturb_add_suite(tool WAITS
  SOURCES *.cpp
  WITHOUT ${lacking}
  LIBRARIES cuperturb_test_scripts cuperturb_tool nlohmann_json::nlohmann_json
  DEFINITIONS ${definitions}
  LABELS system-programs
  PARTS ${parts}
  # No sanitized program starts behind their stand-in for dlsym, with the witness or without.
  NOT_SANITIZED
    preloads/the_users_own_does_not_hide_the_driver
    preloads/one_that_gets_ahead_of_the_witness_leaves_the_checks_open)
add_dependencies(tool_test ${needed_targets})
# Two of Open MPI's launchers that start at once race for its session folder.
set_tests_properties(tool.mpi PROPERTIES RESOURCE_LOCK mpi)
