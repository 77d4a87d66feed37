# Built as its author would build it, with none of this project's flags.
set(standalone_source "${PROJECT_SOURCE_DIR}/tests/standalone/streams.cu")
set(standalone_program "${CMAKE_CURRENT_BINARY_DIR}/streams")
add_custom_command(OUTPUT "${standalone_program}"
  COMMAND "${CMAKE_CUDA_COMPILER}" "${standalone_source}" -o "${standalone_program}"
  DEPENDS "${standalone_source}"
  VERBATIM)
add_custom_target(standalone_streams ALL DEPENDS "${standalone_program}")

set(workload_folder "${PROJECT_BINARY_DIR}/${CUPERTURB_WORKLOAD_DIR}")
list(JOIN CUPERTURB_WORKLOADS "\",\"" quoted_workloads)
cuperturb_add_suite(workloads
  SOURCES workloads_test.cpp
  LIBRARIES cuperturb_workload_host
  DEFINITIONS WORKLOAD_FOLDER="${workload_folder}" "WORKLOAD_NAMES=\"${quoted_workloads}\"")
add_dependencies(workloads_test workloads)

function(add_gpu_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    LABELS gpu SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu TIMEOUT 120)
endfunction()

foreach(workload IN LISTS CUPERTURB_WORKLOADS)
  add_gpu_test(gpu.${workload} "${workload_folder}/${workload}")
endforeach()
add_gpu_test(gpu.copy-overlap.depth "${workload_folder}/copy-overlap" --order depth)
add_gpu_test(gpu.rendezvous.strict "${workload_folder}/rendezvous" --strict --deadline-ms 1000)
add_gpu_test(gpu.standalone.kernels "${standalone_program}" kernels)
add_gpu_test(gpu.standalone.copies "${standalone_program}" copies)
