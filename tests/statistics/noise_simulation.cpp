#include "tests/statistics/noise_simulation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/checks/check.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"

namespace cuperturb::testing {
namespace {

Script script_for(NoisyProgram program, const NoiseRow& row) {
  if (program == NoisyProgram::host_only) {
    return host_only(std::llround(row.process_s * second));
  }
  if (program != NoisyProgram::four_streams) {
    return in_steps(launches(100, 5 * microsecond, 2), 2);
  }
  return in_steps([row](ScriptedProcess& process) {
    launches(4, std::llround(row.four_streams_ms * millisecond), 4)(process);
    process.copy_async(5);
  });
}

/// The sample of a run for each row. Rows that are alike share one, since measuring is slow.
class RowSamples {
 public:
  RowSamples(const std::vector<NoiseRow>& rows, NoisyProgram program, double ratio, bool recorded)
      : rows_(rows), program_(program), ratio_(ratio), recorded_(recorded) {}

  const Sample& operator[](std::size_t index) {
    const NoiseRow& row = rows_[index];
    auto known = samples_.find(row.figures());
    if (known == samples_.end()) {
      known = samples_.emplace(row.figures(), sample_of(row)).first;
    }
    return known->second;
  }

 private:
  [[nodiscard]] Sample sample_of(const NoiseRow& row) const {
    const Conditions conditions{
        .launch_cost = std::llround(ratio_ * row.launch_us * microsecond),
        .kernel_stretch = program_ == NoisyProgram::four_streams ? ratio_ : 1,
        .host_stretch = program_ == NoisyProgram::host_only ? ratio_ : 1,
        .recorded = recorded_,
        .jitter = 0};
    Sample sample =
        measure_run(run_script(script_for(program_, row), conditions), scripted_command);
    sample.metrics = {ratio_ * row.graph_launch_us, ratio_ * row.graph_us};
    return sample;
  }

  const std::vector<NoiseRow>& rows_;
  NoisyProgram program_;
  double ratio_;
  bool recorded_;
  std::map<std::array<double, 5>, Sample> samples_;
};

class ExperimentSimulator {
 public:
  ExperimentSimulator(const NoiseSimulation& simulation, const std::vector<NoiseRow>& rows)
      : true_ratio_(simulation.true_ratio),
        row_count_(rows.size()),
        plain_(rows, simulation.program, 1, false),
        references_(rows, simulation.program, 1, true),
        profiled_{RowSamples(rows, simulation.program, simulation.true_ratio, true),
                  RowSamples(rows, simulation.program, simulation.true_ratio, false)} {
    plan_.command = scripted_command;
    plan_.profilers.resize(simulation.profilers, {"profiler"});
    plan_.parameters.runs = simulation.rounds;
    plan_.parameters.max_runs = std::min(
        plan_.parameters.max_runs, static_cast<int>(rows.size() / (1 + simulation.profilers)));
    if (simulation.program == NoisyProgram::printing) {
      plan_.parameters.metrics = {{"graph launch", "(.*)"}, {"graph", "(.*)"}};
    }
  }

  void add_experiment(SimulationResult& result) {
    runs_.clear();
    next_row_ = random_() % row_count_;
    std::vector<std::size_t> active(plan_.profilers.size());
    std::iota(active.begin(), active.end(), 0);
    round_ = 0;
    // No run hangs or crashes, so nothing can settle between looks.
    for (const int look : planned_looks(plan_)) {
      while (round_ < look && !active.empty()) {
        run_round(active);
      }
      std::erase_if(active, [this](std::size_t profiler) {
        return is_settled(findings_for(profiler), round_, plan_);
      });
    }
    tally(result);
  }

 private:
  [[nodiscard]] std::vector<Verdict> findings_for(std::size_t profiler) const {
    return judge(compare_arms(plan_, runs_, profiler));
  }

  Sample& add_run(const Sample& sample, const Arm& arm) {
    Sample& run = runs_.emplace_back(sample);
    run.arm = arm;
    run.round = round_;
    return run;
  }

  void run_round(const std::vector<std::size_t>& active) {
    ++round_;
    std::vector<std::optional<std::size_t>> sides(active.begin(), active.end());
    sides.emplace_back();
    // std::shuffle differs between standard libraries, and the figures should not.
    for (std::size_t left = sides.size(); left > 1; --left) {
      std::swap(sides[left - 1], sides[random_() % left]);
    }
    for (const auto& profiler : sides) {
      const std::size_t row = next_row_++ % row_count_;
      // Every other profiler leaves a timeline, since the checks treat the two differently.
      add_run(profiler ? profiled_.at(*profiler % 2)[row] : plain_[row],
              {profiler ? Role::profiled : Role::baseline, profiler});
      if (round_ <= 2) {
        add_run({}, {Role::canary, profiler}).canary_probes = canary_probes_under({});
      }
    }
    if (round_ <= 2) {
      add_run(references_[random_() % row_count_], {Role::reference});
    }
  }

  void tally_finding(const Verdict& finding, SimulationResult& result) const {
    if (finding.status == Status::found) {
      result.found.insert(finding.kind);
    } else if (finding.status == Status::ruled_out) {
      result.ruled_out.insert(finding.kind);
    }
    if (!finding.evidence.empty()) {
      const Evidence& first = finding.evidence.front();
      if (first.low && first.high && *first.low <= true_ratio_ && true_ratio_ <= *first.high) {
        result.covered.insert(finding.kind);
      }
    }
  }

  void tally(SimulationResult& result) const {
    bool any = false;
    for (std::size_t profiler = 0; profiler < plan_.profilers.size(); ++profiler) {
      for (const Verdict& finding : findings_for(profiler)) {
        any |= finding.status == Status::found;
        if (profiler == 0) {
          tally_finding(finding, result);
        }
      }
    }
    result.with_any_finding += any ? 1 : 0;
    result.mean_rounds += round_;
  }

  double true_ratio_;
  std::size_t row_count_;
  RowSamples plain_;
  RowSamples references_;
  std::array<RowSamples, 2> profiled_;
  Experiment plan_;
  std::mt19937_64 random_{1};
  std::vector<Sample> runs_;
  std::size_t next_row_ = 0;
  int round_ = 0;
};

}  // namespace

SimulationResult simulate(const NoiseSimulation& simulation, const std::vector<NoiseRow>& rows) {
  ExperimentSimulator simulator(simulation, rows);
  SimulationResult result;
  for (int done = 0; done < simulation.experiments; ++done) {
    simulator.add_experiment(result);
  }
  result.mean_rounds /= simulation.experiments;
  return result;
}

}  // namespace cuperturb::testing
