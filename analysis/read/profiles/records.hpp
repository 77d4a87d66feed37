// What the readers collect, in any order and on several threads, before it becomes timelines.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "analysis/model/imported_trace.hpp"
#include "analysis/read/profiles/api_names.hpp"

namespace cuperturb {

/// What another record tells about the call with this correlation.
struct CallLink {
  std::uint32_t correlation = 0;
  std::uint32_t stream = 0;
  std::uint64_t subject = 0;  ///< An event or a graph.
};

/// CUPTI writes all ones where there is no stream or event; a timeline has zero.
[[nodiscard]] constexpr std::uint32_t stream_or_zero(std::uint32_t stream) {
  return stream == ~std::uint32_t{0} ? 0 : stream;
}

[[nodiscard]] constexpr std::uint32_t subject_of_event(std::uint32_t event) {
  return event + 1;
}

/// A function that calls are made to.
struct Api {
  NameId name = 0;
  ApiMeaning meaning{};
};

struct CallTimes {
  Nanoseconds begin = 0;
  Nanoseconds end = 0;
};

/// The records of one process.
struct ProcessRecords {
  Timeline timeline;
  std::vector<CallLink> links{};
  std::vector<NamedSpan> open_ranges{};

  [[nodiscard]] bool has_gpu_work() const {
    return !timeline.operations.empty() || timeline.untimed_operations > 0;
  }
  [[nodiscard]] Api api_named(std::string_view name);

  /// One with impossible times is only counted.
  void add(const Operation& operation);
  /// Leaves out a brief call that neither submits, waits nor allocates, as the witness does.
  void add_call(const Api& api, CallTimes times, std::uint32_t thread, std::uint32_t correlation,
                bool failed);
  /// A wait as the GPU tracer saw it, with its event as the `subject`.
  void add_wait(const HostCall& wait);
  /// A range that was never ended lasts to the end of the timeline.
  void add_range(const NamedSpan& range, bool was_ended = true);
  void add_overhead(const NamedSpan& overhead);

  /// Takes over what another thread has collected.
  void absorb(ProcessRecords other);

  /// Sorts the records and links the calls with their work.
  [[nodiscard]] Timeline finish() &&;
};

/// The records of all processes in a file.
class Records {
 public:
  ProcessRecords& of(std::uint32_t pid);
  /// Makes room for so many more records in the next process that is asked for. Most files hold
  /// one process, and growing its lists step by step would double their memory.
  void expect(std::size_t operations, std::size_t calls);
  void absorb(Records&& other);

  /// The processes that used a GPU, by their ids.
  [[nodiscard]] std::vector<ImportedProcess> finish() &&;

 private:
  std::map<std::uint32_t, ProcessRecords> processes_;
  ProcessRecords* last_ = nullptr;
  std::uint32_t last_pid_ = 0;
  std::size_t expected_operations_ = 0;
  std::size_t expected_calls_ = 0;
};

[[nodiscard]] std::vector<std::uint8_t> devices_used_in(const Timeline& timeline);
/// Leaves in `devices` those with operations, in the order of their numbers.
void keep_used_devices(Timeline& timeline);

/// Of CUPTI's CUpti_ActivityMemcpyKind, which Nsight Systems extends.
[[nodiscard]] CopyDirection direction_of_copy_kind(std::int64_t kind);
/// Of CUPTI's CUpti_ActivitySynchronizationType.
[[nodiscard]] CallKind kind_of_wait_type(std::int64_t type);
/// Notes the stream's kind, if CUPTI's CUpti_ActivityStreamFlag tells it.
void note_stream_flag(Timeline& timeline, std::uint32_t stream, std::int64_t flag);
[[nodiscard]] std::uint16_t kib_rounded_up(std::uint64_t bytes);

}  // namespace cuperturb
