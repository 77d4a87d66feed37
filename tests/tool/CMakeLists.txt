add_executable(two_threads subjects/two_threads.cpp)
target_link_libraries(two_threads PRIVATE cuperturb_settings Threads::Threads)
add_library(pinning_tool SHARED subjects/pinning_tool.cpp)
target_link_libraries(pinning_tool PRIVATE cuperturb_settings)

set(sources
  affinity_test.cpp
  doctor_test.cpp
  failure_test.cpp
  gate_test.cpp
  install_test.cpp
  plain_text_test.cpp
  process_control_test.cpp
  report_test.cpp
  rounds_test.cpp
  shell_words_test.cpp
  usage_test.cpp
  workspace.cpp)
set(definitions
  CUPERTURB="$<TARGET_FILE:cuperturb>"
  TWO_THREADS="$<TARGET_FILE:two_threads>"
  PINNING_TOOL="$<TARGET_FILE:pinning_tool>"
  BUILD_DIR="${PROJECT_BINARY_DIR}"
  CMAKE="${CMAKE_COMMAND}"
  READELF="${CMAKE_READELF}")
set(needed_targets cuperturb cuperturb_witness two_threads pinning_tool)
if(CUPERTURB_HAS_CUPTI)
  list(APPEND sources record_test.cpp simulated_gpu_test.cpp)
  list(APPEND definitions
    FAKE_CUPTI="$<TARGET_SONAME_FILE:fake_cupti>"
    FAKE_DRIVER_DIR="$<TARGET_FILE_DIR:fake_driver>"
    SIMULATED_PROGRAM="$<TARGET_FILE:simulated_program>")
  list(APPEND needed_targets cuperturb_recorder fake_cupti simulated_program)
endif()
if(CUPERTURB_HAS_NVCC)
  # For the test that installs everything.
  list(APPEND needed_targets workloads)
endif()

cuperturb_add_suite(tool
  SOURCES ${sources}
  LIBRARIES cuperturb_tool nlohmann_json::nlohmann_json
  DEFINITIONS ${definitions})
add_dependencies(tool_test ${needed_targets})
