#include <sstream>

#include "analysis/model/lists.hpp"
#include "analysis/read/file_content.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "tests/scorecard/truth.hpp"

namespace cuperturb::testing {

Figures printed_figures(const std::filesystem::path& experiment, const std::string& workload,
                        const std::optional<std::string>& profiler) {
  const Experiment plan = read_experiment(experiment);
  std::map<std::string, std::vector<double>> values;
  for (const RunEntry& run : plan.runs) {
    const bool is_wanted = profiler
                               ? run.arm.role == Role::profiled &&
                                     plan.profilers.at(run.arm.profiler.value()).name == profiler
                               : run.arm.role == Role::baseline;
    std::istringstream lines(is_wanted ? read_file(run_folder(experiment, run) / stdout_file_name)
                                       : "");
    bool is_its_part = false;
    for (std::string name, rest; std::getline(std::getline(lines, name, ':') >> std::ws, rest);) {
      double value = 0;
      if (name == "workload") {
        is_its_part = rest == workload;
      } else if (is_its_part && std::istringstream(rest) >> value) {
        values[name].push_back(value);
      }
    }
  }
  Figures medians;
  for (const auto& [name, all] : values) {
    medians[name] = median(all);
  }
  return medians;
}

}  // namespace cuperturb::testing
