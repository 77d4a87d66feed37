// The curves that the workloads `block-sweep` and `warp-read` print.
#include <algorithm>
#include <array>

#include "analysis/model/lists.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

struct KnownCurve {
  std::string_view name;  ///< Its points are named like "threads_16".
  const char* title;
  const char* x_title;
  bool is_logarithmic = false;

  [[nodiscard]] MemoryCurve frame() const { return {title, x_title, is_logarithmic}; }
};

constexpr const char* reading_lanes = "lanes of each warp that read";
constexpr std::array<KnownCurve, 4> known_curves{{
    {"threads", "One block copies an array", "threads in the block", true},
    {"float", "Reading floats", reading_lanes},
    {"double", "Reading doubles", reading_lanes},
    {"float_int", "Reading floats and ints", reading_lanes},
}};

std::vector<MemoryCurve::Point> points_of(const KnownCurve& curve,
                                          const std::vector<Series>& printed) {
  std::vector<MemoryCurve::Point> points;
  for (const Series& series : printed) {
    const auto point = curve_point_named(series.name);
    if (point && point->first == curve.name && point->second > 0) {
      points.push_back({point->second, median(series.samples)});
    }
  }
  std::ranges::sort(points, {}, &MemoryCurve::Point::x);
  return points;
}

}  // namespace

void add_curves(std::vector<MemoryCurve>& curves, const std::string& arm,
                std::vector<std::string> outputs, const std::string& workload) {
  for (std::string& output : outputs) {
    // A workload that is a program of its own prints no heading.
    output.insert(0, "workload: " + workload + "\n");
  }
  const std::vector<Series> printed = series_printed_by(workload, outputs);
  for (const KnownCurve& known : known_curves) {
    if (auto points = points_of(known, printed); !points.empty()) {
      const auto curve = std::ranges::find(curves, known.title, &MemoryCurve::title);
      (curve != curves.end() ? *curve : curves.emplace_back(known.frame()))
          .series.push_back({arm, std::move(points)});
    }
  }
}

MemoryCurve curve_across(const Curve& compared) {
  const auto* const known = std::ranges::find(known_curves, compared.name, &KnownCurve::name);
  MemoryCurve curve = known != known_curves.end() ? known->frame() : MemoryCurve{compared.name, ""};
  curve.series = {{"before"}, {compared.driver.empty() ? "after" : compared.driver}};
  for (const Curve::Point& point : compared.points) {
    if (point.parameter > 0 && point.before_ns > 0 && point.after_ns > 0) {
      curve.series.front().points.push_back({point.parameter, point.before_ns});
      curve.series.back().points.push_back({point.parameter, point.after_ns});
    }
  }
  return curve;
}

}  // namespace cuperturb
