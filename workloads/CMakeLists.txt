# The workloads are copied to machines that have neither Boost, fmt nor the Toolkit, so they link
# all three statically.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
# CMake before 3.25.2 cannot ask nvcc for C++20.
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)

# Apart from the rest, so that tests link it without the CUDA runtime.
add_library(cuperturb_workload_host STATIC
  common/figures.cpp
  common/kernel_times.cpp
  common/options.cpp)
target_link_libraries(cuperturb_workload_host
  PUBLIC cuperturb_settings
  PRIVATE Boost::program_options fmt::fmt-header-only)

# One kernel a file: each workload then carries only the kernels it launches.
add_library(cuperturb_workload_device STATIC
  common/cuda_check.cpp
  common/kernel_log.cpp
  common/phase.cpp
  common/spin_bursts.cpp
  common/workload.cpp
  kernels/accumulate.cu
  kernels/clock_step.cu
  kernels/meet.cu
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

# The workload some-name is the target workload_some_name, built from some_name.cpp.
set(workloads concurrent-kernels copy-overlap deep-queue rendezvous short-kernels)

add_custom_target(workloads)
foreach(workload IN LISTS workloads)
  string(REPLACE "-" "_" stem ${workload})
  set(target workload_${stem})
  add_executable(${target} ${stem}.cpp)
  target_link_libraries(${target} PRIVATE cuperturb_workload_device)
  target_link_options(${target} PRIVATE LINKER:--gc-sections $<$<CONFIG:Release>:-s>)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${workload}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CUPERTURB_WORKLOAD_DIR}")
  install(TARGETS ${target} RUNTIME DESTINATION "${CUPERTURB_WORKLOAD_DIR}")
  add_dependencies(workloads ${target})
endforeach()

set(CUPERTURB_WORKLOADS ${workloads} PARENT_SCOPE)
