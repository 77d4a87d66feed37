// Where the CUPTI double keeps records, in the way that the real library was seen to: a record
// takes its place in the client's buffer at once, marked as unfinished, and a later flush fills in
// its times. One unfinished record holds back its whole buffer.
#pragma once

#include <cupti.h>
#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <vector>

namespace cuperturb::doubles::cupti {

inline constexpr std::uint32_t unfinished_bit = 1U << 31U;

/// CUPTI's clock, which is far from the host's monotonic one.
std::uint64_t to_ticks(std::uint64_t monotonic_ns);
std::uint64_t now_ticks();

/// The room that a record takes, or zero for a kind that the double never writes.
std::size_t record_bytes(CUpti_ActivityKind kind);

/// When GPU work runs. Every layout has its end right after its start.
struct Schedule {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::size_t start_offset = 0;
  bool ends_on_signal = false;
};

class ActivityQueue {
 public:
  void register_client(CUpti_BuffersCallbackRequestFunc request,
                       CUpti_BuffersCallbackCompleteFunc complete);
  void enable(CUpti_ActivityKind kind, bool enabled);
  void disable_all() { enabled_kinds_ = 0; }
  [[nodiscard]] bool is_enabled(CUpti_ActivityKind kind) const;

  /// Does nothing unless the record's kind is enabled.
  template <typename Record>
  void add(const Record& record, const Schedule& schedule = {}) {
    if (is_enabled(record.kind)) {
      add_bytes(record.kind, &record, sizeof record, schedule);
    }
  }

  /// Cuts short the kernels that are waiting for a signal at `time`.
  void signal(std::uint64_t time);

  /// False if no client has registered.
  bool flush(bool forced);

  std::atomic<std::size_t> dropped = 0;
  std::atomic<bool> client_zeroes_buffers = false;

 private:
  struct Unfinished {
    std::uint8_t* record;
    Schedule schedule;
  };
  struct HeldBuffer {
    std::uint8_t* memory = nullptr;
    std::size_t bytes = 0;
    std::size_t used_bytes = 0;
    std::vector<Unfinished> unfinished;
  };

  void add_bytes(CUpti_ActivityKind kind, const void* record, std::size_t bytes,
                 const Schedule& schedule);
  bool request_buffer();
  void deliver(bool forced);

  const pid_t process_ = getpid();
  std::atomic<std::uint64_t> enabled_kinds_ = 0;
  /// Held during the client's callbacks too, so a client that calls back in hangs its test.
  std::mutex mutex_;
  CUpti_BuffersCallbackRequestFunc request_ = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete_ = nullptr;
  std::list<HeldBuffer> buffers_;
};

ActivityQueue& activity_queue();

}  // namespace cuperturb::doubles::cupti
