// What a file of another tool holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/thresholds.hpp"
#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// Calls and the work that they submit share a `correlation`, where the source has one. Streams
/// are the source's own numbers, in calls and operations alike. A call's `stream` and `subject` are
/// zero where the source does not tell them. Kernels are named by their symbols, or demangled.
struct ImportedProcess {
  std::uint32_t pid = 0;
  std::optional<int> rank{};
  std::vector<std::string> command{};
  Timeline timeline{};
};

/// The times that the CUDA SDK's simpleStreams prints.
struct OverlapTest {
  double copy_ns = 0;
  double kernel_ns = 0;
  double in_turn_ns = 0;
  double streamed_ns = 0;
  int streams = 0;
  std::optional<double> expected_ns{};  ///< The sample's own hope for `streamed_ns`.
};

inline bool lie_close(double one, double other) {
  return std::max(one, other) <= (1 + thresholds.same_totals) * std::min(one, other);
}

/// Today's sample times its kernel once, on a first launch, which can take far too long.
inline bool adds_up(const OverlapTest& test) {
  return lie_close(test.copy_ns + test.kernel_ns, test.in_turn_ns);
}

/// The part of the shorter of copying and computing that streams hid.
inline double overlap_share_of(const OverlapTest& test) {
  return std::clamp((test.in_turn_ns - test.streamed_ns) / std::min(test.copy_ns, test.kernel_ns),
                    0.0, 1.0);
}

struct ImportedTrace {
  std::string format;  ///< nsys, nvprof, kineto, cuda-profile or simple-streams.
  std::string tool_version{};
  std::string gpu{};
  std::string driver{};
  std::vector<ImportedProcess> processes{};
  /// The processes may be on different hosts, so equal device numbers are not one device.
  bool devices_are_separate = false;
  bool is_incomplete = false;  ///< It is cut off, or records were lost.
  std::optional<OverlapTest> overlap_test{};
  std::vector<std::string> remarks{};  ///< What else the file says that is worth knowing.
  std::vector<std::string> warnings{};
  std::vector<std::string> profiler_options{};  ///< The costly ones that were on.
};

}  // namespace cuperturb
