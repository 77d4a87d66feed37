// What the formats that draw need beside the verdicts: timelines, samples, CPU masks and curves.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cuperturb/evidence.hpp"

namespace cuperturb {

/// In nanoseconds from the run's first submit, so set-up has negative times.
struct Span {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t length() const { return end - begin; }
  [[nodiscard]] bool holds(std::int64_t time) const { return begin <= time && time < end; }
  [[nodiscard]] bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  bool operator==(const Span&) const = default;
};

enum class SliceKind { kernel, copy, submit, wait, call, range, overhead };

/// What slices have in common.
struct SliceLabel {
  SliceKind kind = SliceKind::kernel;
  std::string name;
  std::string detail{};    ///< A launch shape, a size, or what is unusual about a call.
  std::string launches{};  ///< The kernel that a call hands to the GPU.

  /// The one that it is or launches; else empty.
  [[nodiscard]] const std::string& kernel() const {
    return kind == SliceKind::kernel ? name : launches;
  }
};

/// A piece of GPU work, a call or a range. In an overview it can stand for several in a row.
struct Slice {
  Span span;
  std::uint32_t label = 0;  ///< An index into TimelineView::labels; of several, the longest's.
  std::uint32_t count = 1;
  std::int64_t idle_ns = 0;    ///< Between the several.
  std::int64_t queued_ns = 0;  ///< From a kernel's launch to its start, where that is known.
  /// Counts the kernels of one name from 1, in the order of their launches, and likewise the calls
  /// that launch them. It finds the same one in another run. Zero for all else.
  std::uint32_t ordinal = 0;

  [[nodiscard]] std::int64_t launched() const { return span.begin - queued_ns; }
};

/// The slices are in order and never overlap: those that would are in further rows.
struct Track {
  std::string process;
  std::string name;  ///< Such as "stream 2" or "thread 1 calls".
  int row = 0;
  std::vector<Slice> slices{};
};

/// One GPU as a whole, as one process uses it.
struct GpuRow {
  std::string process;
  std::string name;
  Span work{};  ///< From its first work to its last.
  /// When it runs nothing. They have no label, and between several it is at work.
  std::vector<Slice> gaps{};
};

/// Every run of one kernel. Without a GPU timeline these are its launches, and have no time.
struct KernelTotal {
  std::string name;
  std::uint64_t count = 0;
  std::int64_t ns = 0;
};

/// Where a finding or a cause lies in one run.
struct Mark {
  std::string kind;  ///< The name of a FindingKind or a CauseKind.
  std::string summary;
  bool is_cause = false;
  bool is_located = false;    ///< Otherwise its one span is the whole of the work.
  std::vector<Span> spans{};  ///< In order, and apart.
};

/// One run, or one trace.
struct TimelineView {
  std::string title;
  std::string note{};  ///< Where it comes from, and what it cannot show.
  /// False for what the others are held against: the reference, the baseline, BEFORE.
  bool is_judged = false;
  bool shows_gpu = false;
  Span work{};  ///< From the first submit to the last wait.
  std::vector<SliceLabel> labels{};
  std::vector<Track> tracks{};
  std::vector<Mark> marks{};
  std::size_t tracks_left_out = 0;  ///< Of an overview.
  std::string profiler{};           ///< The one that it ran under, if any.
  std::vector<GpuRow> gpus{};  ///< None if so many kernels are missing that gaps would mislead.
  std::vector<KernelTotal> kernels{};  ///< The longest in all first.
  std::uint64_t missing_kernels = 0;   ///< They ran, but the recording lacks them or their times.
  bool is_rebuilt = false;             ///< It is no recording. If there is one, it comes first.
};

/// The same step or burst in each timeline.
struct Moment {
  std::string title;
  std::vector<std::optional<Span>> spans{};  ///< In the order of WorkloadViews::timelines.
  bool is_step = false;                      ///< A turn of the program's loop, and not a burst.
};

/// One figure in every run of two arms.
struct Samples {
  std::string baseline_title;
  std::string profiled_title;
  Evidence evidence;
  std::vector<double> baseline{};
  std::vector<double> profiled{};
  bool are_paired = true;  ///< Equal indices are the two runs of one round.
};

/// The threads of one role, while they had one mask.
struct AffinityRow {
  std::string arm;
  std::string threads;
  std::vector<unsigned> cpus{};
  std::string cpu_list{};   ///< "0-3,8"
  std::string remark{};     ///< Who set the mask, and for how long if it did not stay.
  bool is_passing = false;  ///< It did not stay. The row can then be the union of several.
};

/// The kernel's time at each point of a memory benchmark, as the median over an arm's runs.
struct MemoryCurve {
  struct Point {
    int x = 0;
    double ns = 0;
  };
  struct Series {
    std::string arm;
    std::vector<Point> points{};
  };
  std::string title;
  std::string x_title;
  bool is_logarithmic = false;
  std::vector<Series> series{};  ///< The baseline's first.
};

struct WorkloadViews {
  std::string workload{};
  std::vector<TimelineView> timelines{};  ///< Those that are not judged come first.
  std::vector<Moment> moments{};  ///< A typical step, then bursts with marks, then the longest.
  std::vector<Samples> samples{};
  std::vector<AffinityRow> affinity{};
  std::vector<MemoryCurve> curves{};
};

struct Views {
  std::vector<WorkloadViews> workloads;
  double threshold_percent = 0;               ///< Zero if nothing was judged by one.
  std::vector<std::string> untimed_traces{};  ///< The titles of those that cannot be drawn.
  /// Of an upgrade: when the last BEFORE and AFTER were measured, in ISO 8601. Empty if unknown.
  std::string before_started{};
  std::string after_started{};
};

}  // namespace cuperturb
