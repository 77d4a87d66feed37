#include "tests/scorecard/truth.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace cuperturb::testing {
namespace {

using Phases = std::vector<std::string>;
using enum FindingKind;

// An effect is clear from the first ratio, and nil up to the second.
constexpr double clear_growth = 1.2;
constexpr double no_growth = 1.03;
constexpr double overlapping = 1.15;
constexpr double in_turn = 1.05;

double figure(const Figures& figures, const std::string& phase, const char* name) {
  const auto found = figures.find(phase + "." + name);
  return found == figures.end() ? 0 : found->second;
}

Phases phases_of(const Figures& figures, const std::function<bool(const std::string&)>& test) {
  Phases phases;
  for (const auto& [name, value] : figures) {
    const std::string phase = name.substr(0, name.rfind('.'));
    if (name.ends_with(".span") && test(phase)) {
      phases.push_back(phase);
    }
  }
  return phases;
}

/// Of a figure that is printed for one burst.
double total(const Figures& figures, const Phases& phases, const char* name) {
  double sum = 0;
  for (const std::string& phase : phases) {
    sum += figure(figures, phase, name) * figure(figures, phase, "repeats");
  }
  return sum;
}

class Judge {
 public:
  Judge(const Figures& baseline, const Figures& profiled)
      : baseline_(baseline), profiled_(profiled) {}

  Truth truth() && {
    const Phases all = phases_of(baseline_, [](auto&) { return true; });
    truth_.slowdown = growth(all, "span");
    const double extra = total(profiled_, all, "submit") - total(baseline_, all, "submit");
    decide(slowdown, truth_.slowdown >= 2, false);
    decide(starvation, false, truth_.slowdown <= no_growth);
    decide(launch_overhead, false, extra <= (no_growth - 1) * total(baseline_, all, "span"));
    const bool same_work = total(profiled_, all, "kernels") == total(baseline_, all, "kernels");
    decide(work_change, !same_work, same_work);
    const bool same_cpus = baseline_.at("allowed_cpus") == profiled_.at("allowed_cpus");
    decide(affinity, !same_cpus, same_cpus);
    judge_serialization();
    judge_overlap_loss();
    judge_blocking();
    judge_kernel_time();
    return truth_;
  }

 private:
  void decide(FindingKind kind, bool present, bool absent) {
    if (present || absent) {
      truth_.is_present[kind] = present;
    }
  }

  [[nodiscard]] double growth(const Phases& phases, const char* name) const {
    return total(profiled_, phases, name) / total(baseline_, phases, name);
  }

  void judge_serialization() {
    const Phases phases = phases_of(baseline_, [this](const std::string& phase) {
      return figure(baseline_, phase, "kernels_at_once") >= overlapping;
    });
    if (phases.empty()) {
      decide(serialization, false, true);
      return;
    }
    const auto at_once = [&phases](const Figures& figures) {
      return total(figures, phases, "kernel_time") / total(figures, phases, "busy_time");
    };
    truth_.baseline_at_once = at_once(baseline_);
    truth_.profiled_at_once = at_once(profiled_);
    const double slower = growth(phases, "span");
    decide(serialization, at_once(profiled_) <= in_turn && slower >= clear_growth,
           at_once(profiled_) >= overlapping || slower <= no_growth);
  }

  /// Only a workload that times a copy, a kernel and both together has copies that overlap.
  void judge_overlap_loss() {
    if (!baseline_.contains("overlapped.span")) {
      decide(overlap_loss, false, true);
      return;
    }
    const double slower = growth({"overlapped"}, "span");
    const double sum =
        figure(profiled_, "copy_alone", "span") + figure(profiled_, "kernel_alone", "span");
    decide(overlap_loss,
           slower >= clear_growth && figure(profiled_, "overlapped", "span") >= 0.95 * sum,
           slower <= no_growth);
  }

  void judge_blocking() {
    // A shorter kernel can end before even a launch that does not block returns.
    constexpr double telling_kernel_ms = 0.01;
    const Phases phases = phases_of(baseline_, [this](const std::string& phase) {
      return figure(baseline_, phase, "kernel_time") >
             telling_kernel_ms * figure(baseline_, phase, "kernels");
    });
    const auto early_share = [&phases](const Figures& figures) {
      double early = 0;
      double launches = 0;
      for (const std::string& phase : phases) {
        early += figure(figures, phase, "early_returns");
        launches += figure(figures, phase, "launches");
      }
      return early / launches;
    };
    if (!phases.empty()) {
      const double lost = early_share(baseline_) - early_share(profiled_);
      decide(blocking_launch, lost >= 0.8, lost <= 0.2);
    }
  }

  void judge_kernel_time() {
    const Phases phases = phases_of(baseline_, [this](const std::string& phase) {
      const double at_once = figure(baseline_, phase, "kernels_at_once");
      return at_once > 0 && at_once < overlapping;
    });
    const double longer = phases.empty() ? 1 : growth(phases, "kernel_time");
    decide(kernel_time, longer >= clear_growth && growth(phases, "span") >= clear_growth,
           longer <= no_growth);
  }

  const Figures& baseline_;
  const Figures& profiled_;
  Truth truth_;
};

}  // namespace

bool Truth::is_innocent() const {
  return slowdown <= no_growth && std::none_of(is_present.begin(), is_present.end(),
                                               [](const auto& entry) { return entry.second; });
}

Truth truth_from(const Figures& baseline, const Figures& profiled) {
  return Judge(baseline, profiled).truth();
}

}  // namespace cuperturb::testing
