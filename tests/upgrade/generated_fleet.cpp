#include "tests/upgrade/generated_fleet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <random>

#include "analysis/model/lists.hpp"
#include "analysis/model/symbols.hpp"

namespace cuperturb::testing {
namespace {

// Standard deviations of one visit, in logarithms. They make the largest drifts between the real
// visits of tests/data two to three deviations of a difference.
constexpr double whole_host_deviation = 0.09;
constexpr double gpu_deviation = 0.01;

double own_deviation(Measure measure) {
  const DriftClass drift_class = traits_of(measure).host_part;
  return drift_class == DriftClass::setup ? 0.35 : drift_class == DriftClass::call ? 0.2 : 0.04;
}

class Visit {
 public:
  explicit Visit(std::uint64_t seed) : random_(seed), host_(whole_host_deviation * normal()) {}

  void move(Series& series, bool is_ratio) {
    const double host = (is_ratio ? 0 : host_) + own_deviation(series.measure) * normal();
    const double factor =
        std::lerp(std::exp(gpu_deviation * normal()), std::exp(host), series.host_share);
    const double level =
        median(series.samples) * (traits_of(series.measure).higher_is_better ? 1 / factor : factor);
    const double scatter = scatter_of(series.samples);
    for (double& sample : series.samples) {
      sample = level * std::exp(scatter * normal());
    }
  }

  /// A small cost is found on one visit and lost in the noise on the next.
  void move(StoredVerdict& verdict) {
    const bool is_by_degree = verdict.kind == FindingKind::slowdown ||
                              verdict.kind == FindingKind::launch_overhead ||
                              verdict.kind == FindingKind::starvation;
    if (is_by_degree && !verdict.summary.empty() && verdict.program_cost.value_or(0) < 0.5) {
      verdict.needs_more_rounds = normal() > 0;
      verdict.status = verdict.needs_more_rounds ? Status::inconclusive : Status::found;
    }
  }

 private:
  double normal() { return normal_(random_); }

  static double scatter_of(const std::vector<double>& samples) {
    const double centre = median(samples);
    double squares = 0;
    for (const double sample : samples) {
      squares += std::pow(std::log(sample / centre), 2);
    }
    return std::sqrt(squares / static_cast<double>(samples.size()));
  }

  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  double host_;
};

}  // namespace

void scale(SmallResult& result, const std::string& workload, Measure measure, double factor,
           const std::string& name) {
  for (WorkloadResult& each : result.workloads) {
    for (Series& series : each.series) {
      if (each.name == workload && series.measure == measure &&
          (name.empty() || series.name == name)) {
        std::ranges::for_each(series.samples, [factor](double& sample) { sample *= factor; });
      }
    }
  }
}

SmallResult revisited(SmallResult result, std::uint64_t seed) {
  Visit visit(seed);
  for (WorkloadResult& workload : result.workloads) {
    for (Series& series : workload.series) {
      visit.move(series, false);
    }
    for (ProfilerResult& profiler : workload.profilers) {
      for (Series& series : profiler.ratios) {
        visit.move(series, true);
      }
      for (StoredVerdict& verdict : profiler.verdicts) {
        visit.move(verdict);
      }
    }
  }
  return result;
}

std::string node_name(int number) {
  return fmt::format("node{:04}", number);
}

void store_result(const SmallResult& result, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::ofstream(folder / small_result_file_name) << small_result_document(result);
}

void GeneratedFleet::store(const std::filesystem::path& folder) const {
  std::mt19937_64 seeds(seed);
  for (int node = 1; node <= nodes; ++node) {
    // Nodes differ from each other as visits do.
    SmallResult own = revisited(pattern, seeds());
    own.warnings = {"This result is generated, not measured."};
    SmallResult before = revisited(own, seeds());
    SmallResult after = revisited(own, seeds());
    if (plant) {
      plant(node, before, after);
    }
    store_result(before, folder / "before" / node_name(node));
    store_result(after, folder / "after" / node_name(node));
  }
}

std::string plant_three_bad_nodes(GeneratedFleet& fleet) {
  std::vector<int> bad(fleet.nodes);
  std::iota(bad.begin(), bad.end(), 1);
  std::shuffle(bad.begin(), bad.end(), std::mt19937_64(fleet.seed));
  bad.resize(3);
  fleet.plant = [bad](int node, SmallResult&, SmallResult& after) {
    if (node == bad[0]) {
      scale(after, "block-sweep", Measure::curve_point, 1.3);
    } else if (node == bad[1]) {
      scale(after, "api-latency", Measure::call, 30, "cuPointerGetAttributes");
    } else if (node == bad[2]) {
      scale(after, "concurrent-kernels", Measure::overlap, 0.5);
      scale(after, "concurrent-kernels", Measure::bursts, 2);
    }
  };
  return host_list({node_name(bad[0]), node_name(bad[1]), node_name(bad[2])});
}

}  // namespace cuperturb::testing
