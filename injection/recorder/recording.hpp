// The recorder as CUPTI's client, from subscribing to the last flush.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include "injection/recorder/activity_collector.hpp"
#include "injection/recorder/cupti_library.hpp"
#include "injection/recorder/driver_calls.hpp"
#include "injection/recorder/flusher.hpp"
#include "injection/recorder/later_clients.hpp"
#include "injection/recorder/legacy_profiler.hpp"
#include "injection/recorder/mode.hpp"

namespace cuperturb::recorder {

/// There is one in a process at most, and it is never destroyed: callbacks outlive destructors.
class Recording {
 public:
  /// Subscribes, opens the trace and starts to record. Throws, with CUPTI left as it was found, if
  /// any of that fails.
  static Recording& start();

  /// The driver is initializing. That comes after start() in a program that calls NVTX first.
  void driver_arrived();

  bool connect_nvtx(NvtxExportTableGetter get_export_table);

  /// Collects the last records. Tells whether the trace has all that CUPTI had.
  bool finish();
  /// The part of that which a signal handler can ask for: another thread does it, with a deadline.
  bool flush_for_the_last_time();

 private:
  Recording();

  void enable();
  void enable_driver_callbacks();
  void watch_for_fatal_errors();
  void promise_zeroed_buffers(bool promised) const;
  void withdraw();
  void stand_aside(const std::string& reason);
  [[nodiscard]] bool is_recording_here() const;
  void driver_call(CallRole role, const CUpti_CallbackData& call);
  void fatal_error(const void* data);

  // What CUPTI, the trace writer and fork call. None of them passes a pointer of ours back.
  static std::uint64_t read_clock() noexcept;
  static void on_callback(void* user_data, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* data) noexcept;
  static void on_buffer_wanted(std::uint8_t** buffer, std::size_t* bytes,
                               std::size_t* most_records) noexcept;
  static void on_buffer_filled(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                               std::size_t bytes, std::size_t valid_bytes) noexcept;
  static void on_later_client(const std::string& reason);
  static void look_for_another_cupti();
  static void before_fork() noexcept;
  static void after_fork() noexcept;

  static inline Recording* instance = nullptr;

  const Mode mode_;
  const Cupti cupti_;
  const CuptiCopies copies_;
  const pid_t process_;
  ActivityCollector collector_;
  Flusher flusher_;
  LegacyProfiler legacy_profiler_;
  CUpti_SubscriberHandle subscriber_ = nullptr;
  std::vector<CallRole> roles_;
  std::atomic<bool> driver_present_ = false;
  std::atomic<bool> stopped_ = false;  ///< CUPTI must not be called any more.
  std::atomic<bool> saw_another_cupti_ = false;
  /// Held while standing aside or finishing. Recursive, as a signal handler may call exit.
  std::recursive_mutex ending_;
  bool ended_ = false;
};

}  // namespace cuperturb::recorder
