// What a profile is good for, and how it differs from the timeline rebuilt without the profiler.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuperturb/evidence.hpp"

namespace cuperturb {

/// Something that people read off a profile.
enum class ReadingKind { kernels, durations, overlap, idle_gaps, shares };
std::string_view name_of(ReadingKind kind);

struct Reading {
  ReadingKind kind = ReadingKind::kernels;
  /// `found` if the profiler distorts it, and `ruled_out` if it can be trusted.
  Status distortion = Status::inconclusive;
};

/// From the first GPU work after warm-up.
struct ProfileFigures {
  std::optional<double> step_ns{};  ///< The median; absent without a loop.
  double span_ns = 0;
  double gpu_busy = 0;      ///< A share of the span,
  double host_waiting = 0;  ///< like that in which a thread waits for the GPU.
};

/// The NVTX ranges, annotations or PyTorch operators of one name.
struct RangeShare {
  std::string name;
  bool is_operator = false;
  double profiled = 0;  ///< The share of the span in which one is open.
  double rebuilt = 0;
};

/// A conclusion that the profile suggests, and the rebuilt timeline does not.
struct Flip {
  std::string kind;  ///< looks-host-bound, looks-gpu-bound or longest-range.
  std::string summary;
};

struct RebuiltSummary {
  bool is_trusted = false;
  std::vector<std::string> notes{};    ///< The first says how far, or why not.
  std::int64_t waits = 0;              ///< Those that were predicted,
  std::optional<double> wait_error{};  ///< and by what share of the time they were missed.
  double error_bound = 0;

  // Only if it is trusted.
  std::optional<ProfileFigures> profiled{};
  std::optional<ProfileFigures> rebuilt{};
  /// Those whose share the profiler raises most. These and the flips also need a finding, since two
  /// runs differ without any profiler.
  std::vector<RangeShare> inflated{};
  std::vector<Flip> flips{};
};

}  // namespace cuperturb
