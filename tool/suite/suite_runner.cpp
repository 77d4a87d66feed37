#include "tool/suite/suite_runner.hpp"

#include <fmt/core.h>

#include "tool/experiment/driver_proof.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/runner.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {

SuiteOutcome run_suite_entry(const SuitePlan& plan, std::size_t index,
                             const std::filesystem::path& suite_folder, std::string& failure) {
  try {
    const StopReason reason =
        run_experiment(plan.experiments[index], suite_folder / plan.suite.entries[index].folder,
                       fmt::format("experiment {} of {}, ", index + 1, plan.experiments.size()));
    return reason == StopReason::interrupted ? SuiteOutcome::interrupted : SuiteOutcome::finished;
  } catch (const WrongDriver&) {
    throw;
  } catch (const InputError& problem) {
    failure = problem.what();
    return SuiteOutcome::some_failed;
  }
}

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
    if (const SuiteOutcome its = run_suite_entry(plan, index, folder, entry.failure);
        its != SuiteOutcome::finished) {
      outcome = its;
    }
  }
  save();
  return outcome;
}

}  // namespace cuperturb
