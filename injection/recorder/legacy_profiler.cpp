#include "injection/recorder/legacy_profiler.hpp"

#include <dirent.h>
#include <sched.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <thread>

#include "injection/recorder/shared_library.hpp"

namespace cuperturb::recorder {
namespace {

/// Room for 8,192 CPUs, the most that Linux is built for.
using CpuMask = std::array<cpu_set_t, 8>;

[[noreturn]] void throw_pinning_error() {
  throw std::system_error(errno, std::generic_category(), "cannot pin the process to one CPU");
}

CpuMask first_allowed_cpu() {
  CpuMask allowed{};
  if (sched_getaffinity(0, sizeof allowed, allowed.data()) != 0) {
    throw_pinning_error();
  }
  std::size_t cpu = 0;
  while (!CPU_ISSET_S(cpu, sizeof allowed, allowed.data())) {
    ++cpu;
  }
  CpuMask first{};
  CPU_SET_S(cpu, sizeof first, first.data());
  return first;
}

/// Threads that start later inherit the mask.
void pin_every_thread() {
  const CpuMask mask = first_allowed_cpu();
  const std::unique_ptr<DIR, int (*)(DIR*)> threads(opendir("/proc/self/task"), closedir);
  if (!threads) {
    throw_pinning_error();
  }
  while (const dirent* const entry = readdir(threads.get())) {
    const auto thread = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (thread != 0 && sched_setaffinity(thread, sizeof mask, mask.data()) != 0 && errno != ESRCH) {
      throw_pinning_error();
    }
  }
}

/// After any other error from cuStreamEndCapture, the capture goes on or there was none.
bool leaves_capture(CUresult result) {
  return result == CUDA_SUCCESS || result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
         result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
}

}  // namespace

void LegacyProfiler::start() {
  if (const auto driver = SharedLibrary::already_loaded("libcuda.so.1")) {
    synchronize_context_ = driver->find<CUresult (*)()>("cuCtxSynchronize");
  }
  if (synchronize_context_ == nullptr) {
    throw std::runtime_error("cannot find the driver's cuCtxSynchronize");
  }
  pin_every_thread();
}

void LegacyProfiler::call_entered(CallRole role) {
  if (role == CallRole::begins_capture) {
    ++captures_;
    while (waits_ > 0) {
      std::this_thread::yield();
    }
  }
}

void LegacyProfiler::call_leaving(CallRole role, CUresult result) {
  if (role == CallRole::submits_work && result == CUDA_SUCCESS) {
    wait_unless_capturing();
  } else if ((role == CallRole::begins_capture && result != CUDA_SUCCESS) ||
             (role == CallRole::ends_capture && leaves_capture(result))) {
    capture_ended();
  }
}

void LegacyProfiler::wait_unless_capturing() {
  ++waits_;
  const auto synchronize = synchronize_context_.load();
  if (captures_ == 0 && synchronize != nullptr) {
    synchronize();  // A kernel's fault is sticky, so the program still gets to see it.
  }
  --waits_;
}

void LegacyProfiler::capture_ended() {
  int count = captures_;
  while (count > 0 && !captures_.compare_exchange_weak(count, count - 1)) {
  }
}

}  // namespace cuperturb::recorder
