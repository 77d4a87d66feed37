#include "tool/suite/suite_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "analysis/model/lists.hpp"
#include "analysis/model/symbols.hpp"
#include "tool/machine/drivers.hpp"
#include "tool/machine/executable.hpp"
#include "tool/machine/installation.hpp"
#include "tool/suite/catalog.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb {
namespace {

using Words = std::vector<std::string>;

/// Relative where that is short, so that a result does not spell out the user's home.
std::string workloads_program() {
  const std::filesystem::path near =
      installation::workloads().lexically_relative(std::filesystem::current_path());
  return near.empty() || *near.begin() == ".." || !near.has_parent_path()
             ? installation::workloads()
             : near;
}

class Planner {
 public:
  explicit Planner(const Experiment& pattern) : pattern_(pattern) {
    for (const Profiler& profiler : pattern.profilers) {
      plan_.suite.profilers.push_back(profiler.name);
    }
  }

  void add_workloads(const Words& workloads) {
    const std::vector<ListedWorkload> catalog = list_workloads();
    Words sharing;
    std::vector<Words> processes;
    for (const std::string& text : workloads) {
      const Words words = split_shell_words(text);
      const auto listed = std::find_if(catalog.begin(), catalog.end(), [&words](auto& known) {
        return !words.empty() && known.name == words.front();
      });
      if (listed == catalog.end()) {
        throw InputError(
            fmt::format("there is no workload '{}'; 'cuperturb suite --list' names them", text));
      }
      const std::string workload = fmt::format("{}", fmt::join(words, " "));
      if (words.size() > 1) {
        check_workload_options(workload);
      }
      (listed->shares_a_process ? sharing : processes.emplace_back()).push_back(workload);
    }
    if (!sharing.empty()) {
      processes.insert(processes.begin(), sharing);
    }
    for (const Words& parts : processes) {
      Words command{workloads_program()};
      command.insert(command.end(), parts.begin(), parts.end());
      add(parts, std::move(command)).parts = parts;
    }
  }

  void add_command(const std::string& text) {
    std::smatch named;
    const bool has_name = std::regex_search(text, named, std::regex(R"(^([\w.-]+)=)"));
    const Words command = split_shell_words(has_name ? named.suffix().str() : text);
    if (command.empty()) {
      throw InputError(fmt::format("--command '{}' has no program; write NAME=COMMAND", text));
    }
    require_executable(command.front(), "program");
    add({has_name ? named.str(1) : base_name(command.front())}, command);
  }

  SuitePlan finish() && { return std::move(plan_); }

 private:
  Experiment& add(const Words& names, Words command) {
    constexpr std::size_t longest_folder_name = 40;
    for (const std::string& name : names) {
      if (!names_.insert(name).second) {
        throw InputError(
            fmt::format("the suite has '{}' twice; each workload needs its own name", name));
      }
    }
    const std::string label = std::regex_replace(
        names.size() > 1 ? "shared" : names.front().substr(0, longest_folder_name),
        std::regex("[^A-Za-z0-9]+"), "-");
    plan_.suite.entries.push_back(
        {fmt::format("{:02}-{}", plan_.experiments.size() + 1, label), names});
    Experiment& experiment = plan_.experiments.emplace_back(pattern_);
    experiment.command = std::move(command);
    return experiment;
  }

  const Experiment& pattern_;
  SuitePlan plan_;
  std::set<std::string> names_;
};

}  // namespace

SuitePlan plan_suite(const Words& workloads, const Words& commands, const Experiment& pattern) {
  Planner planner(pattern);
  if (!workloads.empty()) {
    planner.add_workloads(workloads);
  }
  for (const std::string& command : commands) {
    planner.add_command(command);
  }
  return std::move(planner).finish();
}

void add_drivers(SuitePlan& plan) {
  const std::vector<Driver> drivers = examine_drivers(plan.driver_folders);
  plan.suite.candidates = transformed(drivers, &Driver::name);
  for (Experiment& experiment : plan.experiments) {
    experiment.candidates = drivers;
  }
}

}  // namespace cuperturb
