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
  bool operator==(const Span&) const = default;
};

enum class SliceKind { kernel, copy, submit, wait, call, range, overhead };

/// What slices have in common.
struct SliceLabel {
  SliceKind kind = SliceKind::kernel;
  std::string name;
  std::string detail{};  ///< A launch shape, a size, or the kernel that a call launches.
};

/// A piece of GPU work, a call or a range. In an overview it can stand for several in a row.
struct Slice {
  Span span;
  std::uint32_t label = 0;  ///< An index into TimelineView::labels; of several, the longest's.
  std::uint32_t count = 1;
  std::int64_t idle_ns = 0;  ///< Between the several.
};

/// The slices are in order and never overlap: those that would are in further rows.
struct Track {
  std::string process;
  std::string name;  ///< Such as "stream 2" or "thread 1 calls".
  int row = 0;
  std::vector<Slice> slices{};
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
};

/// The same burst in each timeline.
struct Moment {
  std::string title;
  std::vector<std::optional<Span>> spans{};  ///< In the order of WorkloadViews::timelines.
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
};

}  // namespace cuperturb
