#include "injection/witness/device_state.hpp"

#include <algorithm>
#include <array>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/capture.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/ticks.hpp"

namespace cuperturb::witness {
namespace {

constinit DriverCall context_get_current("cuCtxGetCurrent");
constinit DriverCall pointer_get_attributes("cuPointerGetAttributes");
constinit DriverCall memory_get_info("cuMemGetInfo_v2");

constinit thread_local Word noted_context = 0;
constinit std::uint64_t memory_due_ns = 0;

}  // namespace

Word current_context() {
  Word context = 0;
  context_get_current(&context);
  return context;
}

void note_current_context() {
  // Some libraries leave their context after every call, and no call is made without one.
  if (const Word context = current_context(); context != 0 && context != noted_context) {
    noted_context = context;
    injection::append(format::ContextRecord{{}, 0, context});
  }
}

bool is_device_memory(Word address) {
  // CU_POINTER_ATTRIBUTE_MEMORY_TYPE and _IS_MANAGED. The call for a single attribute would fail
  // for pageable memory, and a sanitizer would report that.
  constexpr std::array attributes{2, 8};
  MemoryType type{};
  unsigned is_managed = 0;
  std::array<void*, attributes.size()> values{&type, &is_managed};
  pointer_get_attributes(attributes.size(), attributes.data(), values.data(), address);
  return type == MemoryType::device && is_managed == 0;
}

void note_gpu_memory_if_due() {
  constexpr std::uint64_t pause_in_readings = 1000;
  constexpr std::uint64_t shortest_pause_ns = 250'000'000;
  constexpr std::uint64_t longest_pause_ns = 5'000'000'000;
  const std::uint64_t began = injection::monotonic_ns();
  if (began < memory_due_ns || is_any_capture_open()) {
    return;
  }
  Word unused = 0;
  Word total = 0;
  if (memory_get_info(&unused, &total) == Result::success && total > unused) {
    injection::append(format::GpuMemoryRecord{{}, 0, ticks(), total - unused});
  }
  const std::uint64_t length = injection::monotonic_ns() - began;
  memory_due_ns =
      began + std::clamp(pause_in_readings * length, shortest_pause_ns, longest_pause_ns);
}

void forget_device_state() {
  noted_context = 0;
  memory_due_ns = 0;
}

}  // namespace cuperturb::witness
