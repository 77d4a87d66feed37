#include "tool/suite/fleet/node_suite.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/model/lists.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/secrets.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/suite/fleet/node_name.hpp"
#include "tool/suite/fleet/saved_parts.hpp"
#include "tool/suite/fleet/scratch.hpp"
#include "tool/supervise/proc_files.hpp"
#include "tool/supervise/signal_watch.hpp"

namespace cuperturb {
namespace {

constexpr const char* measured_gpu_file_name = "gpu";

bool has_failed(const WorkloadResult& workload) {
  return workload.state != WorkloadResult::State::measured;
}

SuiteOutcome outcome_of(const SmallResult& result) {
  return result.failure.empty() && std::ranges::none_of(result.workloads, has_failed)
             ? SuiteOutcome::finished
             : SuiteOutcome::some_failed;
}

class NodeSuite {
 public:
  NodeSuite(SuitePlan plan, const NodeTask& task) : plan_(std::move(plan)), task_(task) {}

  SuiteOutcome run() {
    if (task_.device && is_small_result(task_.folder.parent_path())) {
      throw InputError(
          fmt::format("{} holds a result made without --device; name another folder with -o",
                      task_.folder.parent_path().string()));
    }
    require_writable_folder(task_.folder);
    const auto say_waiting = [this] { say("waiting for another task on this node"); };
    const FolderTurn result_turn(task_.folder, say_waiting);
    require_only_own_files();
    std::optional<FolderTurn> node_turn;
    std::string problem;
    try {
      const std::filesystem::path scratch = node_scratch(task_.scratch);
      traces_ = scratch / fingerprint_of(std::filesystem::canonical(task_.folder));
      // Even on different GPUs, two suites would disturb each other's host timings.
      node_turn.emplace(scratch, say_waiting);
      add_drivers(plan_);
    } catch (const InputError& error) {
      problem = error.what();
    }
    state_ = look_at_node();
    if (const auto finished = finished_result()) {
      require_same_conditions(*finished);
      say("already finished, and left alone");
      return outcome_of(*finished);
    }
    if (task_.needs_a_gpu && !state_.gpu_problem.empty()) {
      problem = state_.gpu_problem;
    }
    return conclude(problem.empty() ? measure() : failure(problem));
  }

 private:
  [[nodiscard]] std::filesystem::path result_file() const {
    return task_.folder / small_result_file_name;
  }

  void say(const std::string& message) const {
    fmt::print(stderr, "{}\n", printable(task_.folder.string() + ": " + message));
  }

  [[noreturn]] void refuse(const std::string& content,
                           const std::string& advice = "name another folder with -o") const {
    throw InputError(fmt::format("{} holds {}, and results are never overwritten; {}",
                                 task_.folder.string(), content, advice));
  }

  /// A job's log may lie beside the result, but not a result of another layout.
  void require_only_own_files() const {
    for (const auto& entry : std::filesystem::directory_iterator(task_.folder)) {
      const std::string name = entry.path().filename();
      if (name == suite_file_name || name == experiment_file_name ||
          (name.starts_with("gpu") && entry.is_directory())) {
        refuse(fmt::format("another kind of result ({})", name));
      }
    }
  }

  /// One that says only why nothing could be run is tried again.
  [[nodiscard]] std::optional<SmallResult> finished_result() const {
    if (std::error_code ignored; !std::filesystem::exists(result_file(), ignored)) {
      return std::nullopt;
    }
    SmallResult result = read_small_result(result_file());
    return result.failure.empty() ? std::optional(std::move(result)) : std::nullopt;
  }

  void require_same_conditions(const SmallResult& finished) const {
    if (task_.needs_a_gpu && !state_.gpu_problem.empty()) {
      refuse("a result from when the GPU worked, but now " + state_.gpu_problem);
    }
    for (const char* name : {"driver", "driver.cuda", "gpu"}) {
      const auto then = finished.setting.find(name);
      const auto now = state_.setting.find(name);
      if (then != finished.setting.end() && now != state_.setting.end() && *then != *now) {
        refuse(fmt::format("a result of {} {} (it is {} now)", name, then->second, now->second));
      }
    }
    std::vector<std::string> planned;
    for (const SuiteEntry& entry : plan_.suite.entries) {
      append(planned, entry.workloads);
    }
    if (masked(finished).profilers != masked(plan_.suite).profilers ||
        !std::ranges::equal(finished.workloads, planned, {}, &WorkloadResult::name)) {
      refuse("a result of other workloads or profilers");
    }
    if (transformed(finished.candidates, &SmallResult::driver) != plan_.suite.candidates) {
      refuse("a result that tried other drivers");
    }
    const std::string measured_gpu =
        traces_.empty() ? "" : read_proc_file(traces_ / measured_gpu_file_name);
    if (task_.device && !measured_gpu.empty() && measured_gpu != state_.gpu_uuid) {
      refuse("the result of another GPU that had the same number",
             "start one task on each node, and let it see all the GPUs");
    }
  }

  [[nodiscard]] SmallResult failure(const std::string& problem) const {
    return {.started = utc_now("%Y-%m-%dT%H:%M:%SZ"),
            .threshold_percent = plan_.experiments.front().parameters.threshold_percent,
            .setting = state_.setting,
            .profilers = plan_.suite.profilers,
            .failure = problem};
  }

  SmallResult measure() {
    std::error_code ignored;
    // What an earlier attempt said of a dead GPU no longer holds.
    std::filesystem::remove(result_file(), ignored);
    try {
      SmallResult result = joined_parts(measure_parts());
      if (const NodeState now = look_at_node(); now.fingerprint() != state_.fingerprint()) {
        return failure("the driver or the GPU changed while the suite ran" +
                       (now.gpu_problem.empty() ? "" : ", and now " + now.gpu_problem));
      }
      result.setting.insert(state_.setting.begin(), state_.setting.end());
      for (SmallResult& candidate : result.candidates) {
        candidate.setting.insert(state_.setting.begin(), state_.setting.end());
      }
      return result;
    } catch (const InputError& error) {
      return failure(error.what());
    }
  }

  std::vector<SmallResult> measure_parts() {
    const SavedParts saved(task_.folder, plan_, state_);
    if (saved.discarded_some()) {
      say("starting again, since the driver, the GPU, the environment or the options have changed");
    }
    require_writable_folder(traces_);
    kept_private(traces_);
    save_file(traces_ / measured_gpu_file_name, state_.gpu_uuid);
    Suite whole = plan_.suite;
    std::vector<SmallResult> parts;
    for (std::size_t index = 0; index < whole.entries.size(); ++index) {
      SuiteEntry& entry = whole.entries[index];
      if (auto part = saved.find(entry)) {
        say(entry.folder + " was finished earlier");
        parts.push_back(std::move(*part));
      } else {
        parts.push_back(measure_part(index, entry));
        // A failure may be the work of whatever ends the job, so it gets another try.
        if (outcome_of(parts.back()) == SuiteOutcome::finished) {
          saved.save(entry, parts.back());
        }
      }
      whole.seconds += parts.back().seconds;
    }
    save_file(traces_ / suite_file_name, suite_document(whole));
    return parts;
  }

  SmallResult measure_part(std::size_t index, SuiteEntry& entry) const {
    std::error_code ignored;
    std::filesystem::remove_all(traces_ / entry.folder, ignored);
    create_new_folder(traces_ / entry.folder);
    const Nanoseconds began = clock_now();
    if (run_suite_entry(plan_, index, traces_, entry.failure) == SuiteOutcome::interrupted) {
      throw Interrupted{};
    }
    const double seconds = static_cast<double>(clock_now() - began) / second;
    save_file(traces_ / suite_file_name,
              suite_document({plan_.suite.profilers, {entry}, seconds, plan_.suite.candidates}));
    SmallResult part = make_small_result(traces_);
    forget_node_name(part);
    return part;
  }

  [[nodiscard]] SuiteOutcome conclude(SmallResult result) const {
    forget_node_name(result);
    save_file(result_file(), small_result_document(masked(result)));
    if (result.failure.empty()) {
      remove_saved_parts(task_.folder);
      const auto failed = std::ranges::count_if(result.workloads, has_failed);
      say(fmt::format("{} in {:.0f} s{}; the traces are in {}",
                      counted(result.workloads.size(), "workload"), result.seconds,
                      failed > 0 ? fmt::format(", of which {} failed", failed) : "",
                      traces_.string()));
    } else {
      say("not measured: " + result.failure);
    }
    return outcome_of(result);
  }

  SuitePlan plan_;
  const NodeTask& task_;
  NodeState state_;
  std::filesystem::path traces_;
};

}  // namespace

SuiteOutcome run_node_suite(const SuitePlan& plan, const NodeTask& task) {
  if (task.device) {
    use_only(*task.device);
  }
  try {
    return NodeSuite(plan, task).run();
  } catch (const Interrupted&) {
    return SuiteOutcome::interrupted;
  }
}

}  // namespace cuperturb
