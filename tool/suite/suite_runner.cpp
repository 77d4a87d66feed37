#include "tool/suite/suite_runner.hpp"

#include <fmt/core.h>

#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/runner.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {

SuiteOutcome run_suite(SuitePlan plan, const std::filesystem::path& folder) {
  const Nanoseconds began = clock_now();
  const auto save = [&] {
    plan.suite.seconds = static_cast<double>(clock_now() - began) / second;
    save_file(folder / suite_file_name, suite_document(plan.suite));
  };
  SuiteOutcome outcome = SuiteOutcome::finished;
  const std::size_t count = plan.experiments.size();
  for (std::size_t index = 0; index < count && outcome != SuiteOutcome::interrupted; ++index) {
    SuiteEntry& entry = plan.suite.entries[index];
    create_new_folder(folder / entry.folder);
    save();
    try {
      if (run_experiment(plan.experiments[index], folder / entry.folder,
                         fmt::format("experiment {} of {}, ", index + 1, count)) ==
          StopReason::interrupted) {
        outcome = SuiteOutcome::interrupted;
      }
    } catch (const InputError& problem) {
      entry.failure = problem.what();
      outcome = SuiteOutcome::some_failed;
    }
  }
  save();
  return outcome;
}

}  // namespace cuperturb
