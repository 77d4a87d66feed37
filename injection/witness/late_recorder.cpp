#include "injection/witness/late_recorder.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <limits>

#include "cuperturb/environment.hpp"
#include "injection/common/host_state.hpp"
#include "injection/witness/capture.hpp"
#include "injection/witness/gate.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/tools.hpp"

namespace cuperturb::witness {
namespace {

constexpr std::uint64_t between_looks_ns = 50'000'000;
constexpr std::uint64_t no_look_due = std::numeric_limits<std::uint64_t>::max();

constinit std::atomic<std::uint64_t> next_look_ns{no_look_due};
// Copies, since the program may change its environment.
constinit std::array<char, PATH_MAX> recorder_library{};
constinit std::array<char, PATH_MAX> request_file{};

/// As the driver would have done in cuInit.
void attach_recorder() {
  thread_serves_tool = true;
  void* const library = dlopen(recorder_library.data(), RTLD_NOW | RTLD_LOCAL);
  if (void* const start =
          library != nullptr ? libc_dlsym()(library, "InitializeInjection") : nullptr) {
    reinterpret_cast<int (*)()>(start)();
  }
  dlerror();
  look_for_tools();
  thread_serves_tool = false;
}

}  // namespace

void start_late_recorder(bool is_a_fork) {
  const char* const library = std::getenv(environment::late_recorder);
  const char* const folder = std::getenv(environment::trace_dir);
  next_look_ns = no_look_due;
  if (library != nullptr && folder != nullptr && !is_a_fork) {
    std::snprintf(recorder_library.data(), recorder_library.size(), "%s", library);
    std::snprintf(request_file.data(), request_file.size(), "%s/%s", folder,
                  format::attach_file_name);
    next_look_ns = 0;
  }
}

void attach_recorder_if_asked(format::CallKind call) {
  std::uint64_t due = next_look_ns.load(std::memory_order_relaxed);
  if (due == no_look_due ||
      (call != format::CallKind::kernel_launch && call != format::CallKind::graph_launch)) {
    return;
  }
  const std::uint64_t now = injection::monotonic_ns();
  if (now < due || !next_look_ns.compare_exchange_strong(due, no_look_due)) {
    return;
  }
  const injection::HostStateGuard guard;
  if (access(request_file.data(), F_OK) != 0) {
    next_look_ns = now + between_looks_ns;
    return;
  }
  // CUPTI allocates as it starts, which would break a capture. With the other threads held, none
  // can begin meanwhile, and the timeline starts between two submits.
  if (!program_gate.try_close()) {
    next_look_ns = now;
    return;
  }
  if (is_any_capture_open()) {
    next_look_ns = now;
  } else {
    attach_recorder();
  }
  program_gate.open();
}

}  // namespace cuperturb::witness
