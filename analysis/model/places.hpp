// Says where in the program a call is: its kernel, stream and NVTX range.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/model/burst.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// It points into the trace's timelines.
class Places {
 public:
  explicit Places(const Trace& trace);

  /// A tracer's own number. The witness's follow the order of first use, which unlike handles is
  /// the same in every run.
  [[nodiscard]] const std::string& stream_of_call(const HostCall& call) const;
  /// Each once, from the innermost out: the open ranges of the calling thread, else of any thread.
  [[nodiscard]] std::vector<const std::string*> ranges_of(const HostCall& call) const;

  [[nodiscard]] Place of(const HostCall& call) const;
  [[nodiscard]] Place of(const Operation& kernel, const HostCall& launch) const;
  /// That of its longest kernel, or of its first launch where lengths are unknown.
  [[nodiscard]] Place of(const Burst& burst) const;

 private:
  struct Range {
    const std::string* name = nullptr;
    const Range* outer = nullptr;
    int depth = 1;
  };
  /// A range within so many takes the place of the innermost.
  static constexpr int deepest_nesting = 64;
  /// From each moment on, the innermost open range, or null.
  using Innermost = std::map<Nanoseconds, const Range*>;

  static const Range* open_at(const Innermost& innermost, Nanoseconds time);
  void cover(Innermost& innermost, const NamedSpan& span, const std::string& name);
  [[nodiscard]] const Range* innermost_of(const HostCall& call) const;

  const Timeline& host_;
  const Timeline* gpu_;
  std::unordered_map<std::uint64_t, std::string> streams_;
  std::deque<Range> ranges_;
  std::map<std::uint32_t, Innermost> ranges_by_thread_;
  Innermost ranges_of_all_;
};

}  // namespace cuperturb
