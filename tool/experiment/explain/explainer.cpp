#include "tool/experiment/explain/explainer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/model/lists.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/report/wording.hpp"
#include "tool/experiment/explain/search.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/runner.hpp"
#include "tool/profilers/registry.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb {
namespace {

struct TrialInterrupted : std::exception {};

bool shows_in_one_pair(FindingKind kind) {
  return kind == FindingKind::serialization || kind == FindingKind::overlap_loss ||
         kind == FindingKind::blocking_launch || kind == FindingKind::affinity ||
         kind == FindingKind::hang || kind == FindingKind::crash;
}

const Finding* gravest_finding(const Report& report, const std::string& profiler) {
  const auto first_of = [&](const auto& is_wanted) -> const Finding* {
    const auto found =
        std::find_if(report.findings.begin(), report.findings.end(), [&](auto& each) {
          return each.profiler == profiler && each.status == Status::found && is_wanted(each.kind);
        });
    return found == report.findings.end() ? nullptr : &*found;
  };
  // A slower program is what any profiler gives; one that stays slow is not.
  const Finding* const telling = first_of(
      [](FindingKind kind) { return shows_in_one_pair(kind) || kind == FindingKind::residual; });
  return telling != nullptr ? telling : first_of([](FindingKind) { return true; });
}

std::optional<Explanation::Cost> cost_in(const Report& report, const ProfilerSummary& profiler) {
  if (const auto& step = profiler.step) {
    return {{step->ratio, step->low, step->high}};
  }
  for (const Finding& finding : report.findings) {
    if (finding.profiler == profiler.name && finding.kind == FindingKind::slowdown &&
        !finding.evidence.empty() && finding.evidence.front().ratio) {
      const Evidence& time = finding.evidence.front();
      return {{time.ratio.value(), time.low, time.high}};
    }
  }
  return std::nullopt;
}

/// The options that make `run` start the program as `experiment` does, its launcher included.
std::vector<std::string> starting_options(const Experiment& experiment) {
  std::vector<std::string> words;
  const auto add = [&words](const char* option, const std::string& value) {
    if (!value.empty()) {
      words.insert(words.end(), {option, value});
    }
  };
  const Hooks& hooks = experiment.hooks;
  add("--launcher", command_text(experiment.ranks.launcher));
  add("--ranks", rank_list_text(experiment.ranks.profiled));
  add("--prepare", hooks.prepare);
  add("--input", hooks.input);
  add("--stop-after", hooks.stop_after_seconds ? fmt::format("{}", *hooks.stop_after_seconds) : "");
  add("--steps", hooks.steps ? std::to_string(*hooks.steps) : "");
  add("--ready", hooks.ready);
  add("--load", hooks.load);
  add("--grace",
      hooks.grace_seconds != Hooks{}.grace_seconds ? fmt::format("{}", hooks.grace_seconds) : "");
  return words;
}

class TrialRunner {
 public:
  TrialRunner(std::filesystem::path folder, const std::vector<std::string>& launcher)
      : folder_(std::move(folder)), original_(read_experiment(folder_)) {
    original_.ranks.launcher = launcher;
  }

  [[nodiscard]] const Experiment& original() const { return original_; }

  TrialResult run_trial(const Setup& setup, FindingKind kind, bool thorough) {
    TrialResult result{.folder = next_folder()};
    try {
      const Experiment trial = plan(setup, !thorough && shows_in_one_pair(kind));
      create_new_folder(folder_ / result.folder);
      if (run_experiment(trial, folder_ / result.folder, fmt::format("trial {}, ", trials_)) ==
          StopReason::interrupted) {
        throw TrialInterrupted{};
      }
      std::vector<std::string> words{"cuperturb", "run", "-p", trial.profilers.front().name};
      append(words, starting_options(trial));
      words.emplace_back("--");
      append(words, trial.command);
      result.command = command_text(words);
      result.is_provisional = !trial.is_job && trial.parameters.runs != original_.parameters.runs;
      const Report report = analyze(folder_ / result.folder);
      result.cost = cost_in(report, report.experiment.value().profilers.front());
      for (const Finding& finding : report.findings) {
        result.status = finding.kind == kind ? finding.status : result.status;
        if (finding.status == Status::found) {
          result.found.emplace_back(name_of(finding.kind));
        }
      }
    } catch (const InputError&) {
      // The profiler or the program does not run that way, which its folder shows.
    }
    return result;
  }

 private:
  std::string next_folder() {
    std::string name;
    do {
      name = fmt::format("trial-{:02}", ++trials_);
    } while (std::filesystem::exists(folder_ / name));
    return name;
  }

  [[nodiscard]] Experiment plan(const Setup& setup, bool one_pair) const {
    Experiment trial = original_;
    // A job's trial is one start beside the plain runs that were made, unless the program changes.
    std::erase_if(trial.runs, [&](const RunEntry& run) {
      return !trial.is_job || !setup.variables.empty() || run.arm.profiler ||
             run.arm.role == Role::warmup || (run.arm.role == Role::baseline && run.round > 1);
    });
    for (RunEntry& run : trial.runs) {
      run.round = 1;
    }
    trial.seconds = 0;
    trial.stop_reason = StopReason::unfinished;
    trial.profilers = {
        resolve_profiler(setup.profiler.empty() ? "none" : command_text(setup.profiler))};
    if (!setup.variables.empty()) {
      trial.command = {"env"};
      append(trial.command, setup.variables);
      append(trial.command, original_.command);
    }
    // The first experiment has warmed the caches.
    trial.parameters.warmup = 0;
    trial.parameters.runs = one_pair || trial.is_job ? 1 : trial.parameters.runs;
    trial.parameters.until_sure = false;
    return trial;
  }

  std::filesystem::path folder_;
  Experiment original_;
  int trials_ = 0;
};

}  // namespace

bool explain_findings(const std::filesystem::path& folder,
                      const std::vector<std::string>& launcher) {
  TrialRunner trials(folder, launcher);
  const Report report = analyze(folder);
  std::vector<Explanation> explanations;
  bool finished = true;
  for (std::size_t index = 0; index < trials.original().profilers.size(); ++index) {
    const Profiler& profiler = trials.original().profilers[index];
    const Finding* const finding = finished ? gravest_finding(report, profiler.name) : nullptr;
    if (finding == nullptr) {
      continue;
    }
    const Setup setup{split_shell_words(profiler.name)};
    const Conditions conditions = conditions_for(setup, finding->kind);
    Explanation& explanation = explanations.emplace_back(Explanation{profiler.name, finding->kind});
    explanation.cost = cost_in(report, report.experiment.value().profilers.at(index));
    explanation.is_provisional = trials.original().is_job;
    try {
      search_conditions(
          setup, conditions,
          [&](const Setup& changed, bool thorough) {
            return trials.run_trial(changed, finding->kind, thorough);
          },
          explanation);
    } catch (const TrialInterrupted&) {
      explanation.undecided.emplace_back("whatever was left to try at the interrupt");
      finished = false;
    }
    save_file(folder / explanations_file_name, explanations_document(explanations));
  }
  return finished;
}

}  // namespace cuperturb
