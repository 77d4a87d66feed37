# Built as their authors would build them, with none of this project's flags.
foreach(program streams windows)
  set(source "${PROJECT_SOURCE_DIR}/tests/standalone/${program}.cu")
  add_custom_command(OUTPUT ${program}
    COMMAND "${CMAKE_CUDA_COMPILER}" "${source}" -o ${program}
    DEPENDS "${source}"
    VERBATIM)
endforeach()
add_custom_target(standalone_programs ALL DEPENDS streams windows)
set(standalone_program "${CMAKE_CURRENT_BINARY_DIR}/streams")

set(workload_folder "${PROJECT_BINARY_DIR}/${CUPERTURB_WORKLOAD_DIR}")
set(causes pageable-copy default-stream implicit-sync lazy-loading gpu-full gpu-underfilled
  queue-limit launch-blocking host-bound narrow-affinity)
list(JOIN causes "\",\"" quoted_causes)
list(JOIN CUPERTURB_WORKLOADS "\",\"" quoted_workloads)
cuperturb_add_suite(workloads
  SOURCES *.cpp
  LIBRARIES cuperturb_workload_host
  DEFINITIONS WORKLOAD_FOLDER="${workload_folder}" "WORKLOAD_NAMES=\"${quoted_workloads}\""
    "CAUSE_NAMES=\"${quoted_causes}\""
    BY_NAME_SCRIPT="${PROJECT_SOURCE_DIR}/workloads/program/by-name.sh")
add_dependencies(workloads_test workloads)

function(add_gpu_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    LABELS gpu SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu TIMEOUT 120)
endfunction()

foreach(workload IN LISTS CUPERTURB_WORKLOADS)
  add_gpu_test(gpu.${workload} "${workload_folder}/${workload}")
endforeach()
foreach(cause IN LISTS causes)
  add_gpu_test(gpu.${cause}.fix "${workload_folder}/${cause}" --fix)
endforeach()
add_gpu_test(gpu.workloads.parts "${workload_folder}/workloads"
  "lazy-loading --fix" lazy-loading narrow-affinity dependent-launch concurrent-kernels)
add_gpu_test(gpu.api-latency.spread "${workload_folder}/api-latency" --spread)
add_gpu_test(gpu.graph-replay.chain "${workload_folder}/graph-replay" --shape chain)
add_gpu_test(gpu.copy-overlap.depth "${workload_folder}/copy-overlap" --order depth)
add_gpu_test(gpu.rendezvous.strict "${workload_folder}/rendezvous" --strict --deadline-ms 1000)
add_gpu_test(gpu.standalone.kernels "${standalone_program}" kernels)
add_gpu_test(gpu.standalone.copies "${standalone_program}" copies)
