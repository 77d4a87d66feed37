#include "injection/witness/canary_probe.hpp"

#include <utility>

#include "injection/witness/canary_kernels.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/ticks.hpp"
#include "injection/witness/tools.hpp"
#include "injection/witness/watched_call.hpp"

namespace cuperturb::witness {
namespace {

using format::CanaryOutcome;
using format::CanaryPattern;

constexpr Word patience_ns = 20'000'000;
constexpr Word non_blocking_stream = 1;  // CU_STREAM_NON_BLOCKING
constexpr Word untimed_event = 2;        // CU_EVENT_DISABLE_TIMING
constexpr Word mapped_to_device = 2;     // CU_MEMHOSTALLOC_DEVICEMAP

template <typename... Values>
bool try_driver(const char* symbol, Values... values) {
  const auto function = reinterpret_cast<DriverFunction>(driver_symbol(symbol));
  if (function == nullptr) {
    return false;
  }
  const Arguments arguments{to_word(values)...};
  const Entry* const entry = find_entry(symbol);
  return (entry == nullptr ? invoke(function, arguments)
                           : watch_call(*entry, function, arguments, nullptr)) == Result::success;
}

/// Everything is made anew for each probe: the program may reset its context in between.
class Probe {
 public:
  Probe() {
    ready_ = try_driver("cuModuleLoadData", &module_, canary_ptx) &&
             try_driver("cuModuleGetFunction", &waiter_, module_, waiting_kernel_name) &&
             try_driver("cuModuleGetFunction", &signaller_, module_, signalling_kernel_name) &&
             try_driver("cuMemHostAlloc", &meeting_, sizeof(Meeting), mapped_to_device) &&
             try_driver("cuMemHostGetDevicePointer_v2", &meeting_on_device_, meeting_, 0) &&
             try_driver("cuStreamCreate", &waiter_stream_, non_blocking_stream) &&
             try_driver("cuStreamCreate", &signaller_stream_, non_blocking_stream) &&
             try_driver("cuEventCreate", &event_, untimed_event);
    // A first launch may load code and so wait for other kernels; get that over with.
    ready_ = ready_ && attempt(CanaryPattern::with_event, 0).outcome != CanaryOutcome::error;
  }

  ~Probe() {
    for (const auto& [release, handle] : {std::pair{"cuEventDestroy_v2", event_},
                                          {"cuStreamDestroy_v2", signaller_stream_},
                                          {"cuStreamDestroy_v2", waiter_stream_},
                                          {"cuMemFreeHost", to_word(meeting_)},
                                          {"cuModuleUnload", module_}}) {
      if (handle != 0) {
        try_driver(release, handle);
      }
    }
  }

  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;

  /// A failure must repeat: once, this thread may just have lost its CPU between the launches.
  format::CanaryRecord run(CanaryPattern pattern) {
    if (!ready_) {
      return {{}, pattern, CanaryOutcome::error, 0, 0, ticks()};
    }
    const format::CanaryRecord first = attempt(pattern, patience_ns);
    return first.outcome == CanaryOutcome::serialized ? attempt(pattern, patience_ns) : first;
  }

 private:
  bool launch(Word kernel, Word stream, Word patience) {
    const std::array<Word*, 2> parameters{&meeting_on_device_, &patience};
    return try_driver("cuLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, stream, parameters.data(), 0);
  }

  format::CanaryRecord attempt(CanaryPattern pattern, Word patience) {
    format::CanaryRecord record{{}, pattern, CanaryOutcome::error, 0, 0, ticks()};
    meeting_->flag = 0;
    meeting_->outcome = Meeting::waiting;

    bool worked = launch(waiter_, waiter_stream_, patience);
    record.launch_blocked = meeting_->outcome != Meeting::waiting ? 1 : 0;
    if (pattern == CanaryPattern::with_event) {
      worked &= try_driver("cuEventRecord", event_, waiter_stream_);
    }
    worked &= launch(signaller_, signaller_stream_, 0);
    worked &= try_driver("cuStreamSynchronize", waiter_stream_);
    worked &= try_driver("cuStreamSynchronize", signaller_stream_);

    if (const std::uint32_t outcome = meeting_->outcome; worked && outcome != Meeting::waiting) {
      record.outcome =
          outcome == Meeting::met ? CanaryOutcome::concurrent : CanaryOutcome::serialized;
    }
    return record;
  }

  bool ready_ = false;
  Word module_ = 0;
  Word waiter_ = 0;
  Word signaller_ = 0;
  Word waiter_stream_ = 0;
  Word signaller_stream_ = 0;
  Word event_ = 0;
  Word meeting_on_device_ = 0;
  volatile Meeting* meeting_ = nullptr;
};

std::array<format::CanaryRecord, 2> run_both_patterns() {
  Probe probe;
  return {probe.run(CanaryPattern::plain), probe.run(CanaryPattern::with_event)};
}

}  // namespace

std::array<format::CanaryRecord, 2> probe_concurrency() {
  thread_serves_tool = true;
  const auto records = run_both_patterns();
  thread_serves_tool = false;
  return records;
}

}  // namespace cuperturb::witness
