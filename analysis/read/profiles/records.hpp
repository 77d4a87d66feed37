// What the readers collect, in any order and on several threads, before it becomes timelines.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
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

  auto operator<=>(const CallLink&) const = default;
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
  void add_call(const Api& api, Window times, std::uint32_t thread, std::uint32_t correlation,
                bool failed);
  /// As the GPU tracer saw it, with CUPTI's CUpti_ActivitySynchronizationType.
  void add_wait(Window times, const CallLink& awaited, std::int64_t type);
  /// A range that was never ended lasts to the end of the timeline.
  void add_range(const NamedSpan& range, bool was_ended = true);
  void add_overhead(const NamedSpan& overhead);

  /// Takes over what another thread has collected.
  void absorb(ProcessRecords other);

  /// Sorts the records and links the calls with their work.
  [[nodiscard]] Timeline finish() &&;
};

/// Marks the driver calls that the runtime made. The calls are sorted.
void mark_nested_calls(Timeline& timeline);

/// Gives each call the stream, subject, kernel and amount of what shares its correlation. Marks the
/// calls that went into a graph, and the work that came out of one. The lists are sorted.
void link_calls(Timeline& timeline, std::vector<CallLink> links);

void shift_times(Timeline& timeline, Nanoseconds shift);

[[nodiscard]] std::set<std::uint8_t> devices_used_in(const Timeline& timeline);
/// Leaves in `devices` those with operations, in the order of their numbers.
void keep_used_devices(Timeline& timeline);

/// Of CUPTI's CUpti_ActivityMemcpyKind, which Nsight Systems extends.
[[nodiscard]] CopyDirection direction_of_copy_kind(std::int64_t kind);
/// Of "Memcpy HtoD (Pageable -> Device)", or "memcpyHtoDasync".
[[nodiscard]] CopyDirection direction_in_name(std::string_view name);
[[nodiscard]] std::uint16_t kib_rounded_up(std::uint64_t bytes);

}  // namespace cuperturb
