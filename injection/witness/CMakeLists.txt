# Needs no CUDA header: its affinity records serve any Linux program.
add_library(cuperturb_witness SHARED
  affinity.cpp
  canary.cpp
  canary_probe.cpp
  capture.cpp
  child_exits.cpp
  cupti_clients.cpp
  device_state.cpp
  dlsym.cpp
  driver_exports.cpp
  entry_table.cpp
  getenv.cpp
  host_probe.cpp
  kernel_names.cpp
  late_recorder.cpp
  launch_count.cpp
  lifecycle.cpp
  modules.cpp
  nvtx_attachment.cpp
  nvtx_calls.cpp
  pending_work.cpp
  polling.cpp
  proc_address.cpp
  symbols.cpp
  syscall.cpp
  threads.cpp
  ticks.cpp
  tools.cpp
  watched_call.cpp
  wrappers.cpp)
# Without exceptions, a cancelled thread unwinds through our frames as if they were not there.
target_compile_options(cuperturb_witness PRIVATE
  -fno-exceptions -fasynchronous-unwind-tables -ftls-model=initial-exec)
cuperturb_injected_library(cuperturb_witness EXPORTS exports.map)
if(CUPERTURB_SANITIZE)
  # A sanitizer calls these before it is ready. Optimized, they use no instrumented inline function.
  set_source_files_properties(dlsym.cpp getenv.cpp symbols.cpp syscall.cpp
    PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2")
endif()
