// One process's calls, each linked to the GPU work that it submitted.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/model/time_set.hpp"
#include "analysis/model/timeline.hpp"

namespace cuperturb {

using Operations = std::span<const Operation* const>;

/// It points into its timelines, and keeps twelve bytes for a launch.
class Trace {
 public:
  /// Of the witness alone.
  explicit Trace(const Timeline& witnessed) : host_(&witnessed) {}
  /// Of the witness and the recorder. `ids` has the correlation id of each call's work, or zero.
  Trace(const Timeline& witnessed, const Timeline& recorded, std::span<const std::uint32_t> ids);
  /// Of a tracer that saw both sides. Its calls are made to read like the witness's: their streams
  /// become handles, and an event that is not known to lie on a stream becomes `unknown_handle`.
  static Trace of_tracer(Timeline& timeline);

  /// The witness names every stream and event, so CUDA's ordering rules can be followed.
  [[nodiscard]] bool is_witnessed() const { return host_ != gpu_; }
  [[nodiscard]] const Timeline& host() const { return *host_; }
  /// Null if the GPU was not traced.
  [[nodiscard]] const Timeline* gpu() const { return gpu_; }

  /// In the order of their starts. `call` is one of host()'s.
  [[nodiscard]] Operations work_of(const HostCall& call) const;
  /// The work whose call is not known, in the same order.
  [[nodiscard]] Operations orphans() const { return orphans_; }
  /// Whether an orphan was submitted before the tracing began.
  [[nodiscard]] bool predates_calls(const Operation& orphan) const {
    return orphan.correlation != 0 && orphan.correlation < first_correlation_;
  }

  /// When a tracer's own work held up a thread that calls CUDA. Empty under the witness, where the
  /// baseline shows what tracing adds.
  [[nodiscard]] const TimeSet& tracers_time() const { return tracers_time_; }

  /// The handle that a tracer's calls have for one of its streams.
  [[nodiscard]] std::uint64_t handle_of(std::uint64_t stream) const;
  /// "default", or the tracer's own number, for such a handle.
  static std::string stream_name(std::uint64_t handle);

 private:
  /// Returns the indices of the calls whose work an earlier call has claimed.
  template <typename IdOf>
  std::vector<std::size_t> link(IdOf id_of);
  void name_handles(Timeline& timeline) const;

  const Timeline* host_;
  const Timeline* gpu_ = nullptr;
  std::vector<const Operation*> by_correlation_;
  std::vector<std::uint32_t> first_work_;  // for each call, an index into by_correlation_
  std::vector<const Operation*> orphans_;
  TimeSet tracers_time_;
  std::uint32_t first_correlation_ = 0;
  std::uint64_t default_stream_ = 0;
};

inline constexpr auto starts_sooner = [](const Operation* a, const Operation* b) {
  return a->start < b->start;
};

}  // namespace cuperturb
