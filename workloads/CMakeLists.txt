# The workloads are copied to machines that have neither Boost, fmt nor the Toolkit, so they link
# all three statically.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
# CMake before 3.25.2 cannot ask nvcc for C++20.
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)

# Apart from the rest, so that tests link it without the CUDA runtime.
add_library(cuperturb_workload_host STATIC
  common/curve_steps.cpp
  common/figures.cpp
  common/host_cpu.cpp
  common/kernel_times.cpp
  common/options.cpp
  common/thread_team.cpp
  program/part_windows.cpp)
target_link_libraries(cuperturb_workload_host
  PUBLIC cuperturb_settings Threads::Threads
  PRIVATE Boost::program_options fmt::fmt-header-only)

add_library(cuperturb_workload_device STATIC
  common/cuda_check.cpp
  common/feeders.cpp
  common/grid.cpp
  common/kernel_log.cpp
  common/phase.cpp
  common/pipeline.cpp
  common/spin_bursts.cpp
  kernels/accumulate.cu
  kernels/clock_step.cu
  kernels/meet.cu
  kernels/pattern.cu
  kernels/scramble.cu
  kernels/spin.cu)
target_link_libraries(cuperturb_workload_device
  PUBLIC cuperturb_workload_host cuperturb_cuda_headers CUDA::cudart_static)

# No -Wpedantic: it objects to the line markers in the code that nvcc generates.
set(nvcc_warnings -Xcompiler=-Wall,-Wextra,-Wshadow,-Wconversion)
if(CUPERTURB_WARNINGS_AS_ERRORS)
  list(APPEND nvcc_warnings --Werror=all-warnings -Xcompiler=-Werror)
endif()
target_compile_options(cuperturb_workload_device PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_warnings}>")

# The workload some-name is built from some_name.cpp.
set(workloads
  concurrent-kernels copy-overlap rendezvous short-kernels deep-queue launch-storm graph-replay
  dependent-launch event-queue host-threads api-latency block-sweep warp-read pageable-copy
  default-stream implicit-sync lazy-loading gpu-full gpu-underfilled queue-limit launch-blocking
  host-bound narrow-affinity)
list(TRANSFORM workloads REPLACE "-" "_" OUTPUT_VARIABLE workload_sources)
list(TRANSFORM workload_sources APPEND .cpp)

add_executable(workloads
  ${workload_sources}
  program/catalog.cpp
  program/main.cpp
  program/part.cpp
  program/part_sequence.cpp)
target_link_libraries(workloads PRIVATE cuperturb_workload_device)
target_link_options(workloads PRIVATE LINKER:--gc-sections $<$<CONFIG:Release>:-s>)
set(workload_folder "${PROJECT_BINARY_DIR}/${CUPERTURB_WORKLOAD_DIR}")
set_target_properties(workloads PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${workload_folder}")
install(TARGETS workloads RUNTIME DESTINATION "${CUPERTURB_WORKLOAD_DIR}")

foreach(workload IN LISTS workloads)
  add_custom_command(TARGET workloads POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E create_symlink workloads "${workload_folder}/${workload}"
    VERBATIM)
  if(SKBUILD)
    install(PROGRAMS program/by-name.sh DESTINATION "${CUPERTURB_WORKLOAD_DIR}" RENAME ${workload})
  else()
    install(FILES "${workload_folder}/${workload}" DESTINATION "${CUPERTURB_WORKLOAD_DIR}")
  endif()
endforeach()

set(CUPERTURB_WORKLOADS ${workloads} PARENT_SCOPE)
