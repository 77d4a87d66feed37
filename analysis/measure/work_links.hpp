// Ties the calls and the GPU work of one tracer to each other, by their correlation ids.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

using Operations = std::span<const Operation* const>;

/// It points into the timeline's lists, and keeps twelve bytes for a launch.
class WorkLinks {
 public:
  /// Also makes the calls read like the witness's: their streams become handles, and an event that
  /// is not known to lie on some stream becomes `unknown_handle`.
  explicit WorkLinks(Timeline& timeline);

  /// In the order of their starts. `call` is one of the timeline's.
  [[nodiscard]] Operations work_of(const HostCall& call) const;
  /// The work whose call is not in the timeline, in the same order.
  [[nodiscard]] Operations orphans() const { return orphans_; }
  /// Whether an orphan was submitted before the tracing began.
  [[nodiscard]] bool predates_calls(const Operation& orphan) const {
    return orphan.correlation != 0 && orphan.correlation < first_correlation_;
  }

  /// The handle that the calls now have for one of the source's streams.
  [[nodiscard]] std::uint64_t handle_of(std::uint64_t stream) const;

 private:
  void link(Timeline& timeline);
  void name_handles(Timeline& timeline) const;

  const HostCall* calls_ = nullptr;
  std::vector<const Operation*> by_correlation_;
  std::vector<std::uint32_t> first_work_;  // for each call, an index into by_correlation_
  std::vector<const Operation*> orphans_;
  std::uint32_t first_correlation_ = 0;
  std::uint64_t default_stream_ = 0;
};

/// "default", or the source's own number, for a handle of WorkLinks.
std::string traced_stream_name(std::uint64_t handle);

}  // namespace cuperturb
