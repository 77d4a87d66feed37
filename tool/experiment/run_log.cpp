#include "tool/experiment/run_log.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/model/names.hpp"
#include "analysis/storage/experiment_folder.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/supervise/proc_files.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {
namespace {

// Profilers add a fixed time to start and stop, and can multiply the rest.
constexpr Nanoseconds timeout_allowance = 20 * second;
constexpr double timeout_factor = 20;

}  // namespace

RunLog::RunLog(Experiment experiment, std::filesystem::path folder, SignalWatch& signals)
    : experiment_(std::move(experiment)),
      folder_(std::move(folder)),
      signals_(signals),
      began_(clock_now()) {
  experiment_.started = utc_now("%Y-%m-%dT%H:%M:%SZ");
  // Of two experiments that race for one folder, only one gets past this.
  create_new_folder(run_folder(folder_, {}).parent_path());
  save();
}

const RunDigest& RunLog::run(const Arm& arm, int round, const std::function<void()>& on_sample) {
  RunEntry entry{arm, round,
                 fmt::format("{:03}-{}", experiment_.runs.size() + 1, role_names.of(arm.role))};
  if (arm.profiler) {
    entry.folder += fmt::format("-p{}", *arm.profiler + 1);
  }
  const std::filesystem::path folder = run_folder(folder_, entry);
  create_new_folder(folder);
  Supervision supervision =
      supervise(injector_.launch_for(experiment_, arm, folder), timeout(), signals_, on_sample);
  supervision.gpu = monitor_ ? monitor_->condition() : std::nullopt;
  save_file(folder / supervision_file_name, supervision_document(supervision));

  experiment_.runs.push_back(entry);
  digests_.push_back(digest_stored_run(folder_, experiment_, entry));
  if (experiment_.launches == 0 && !arm.profiler && digests_.back().succeeded()) {
    const SubmitProgress& progress = digests_.back().gpu.progress;
    const Effort all = progress.effort_in({0, progress.submits()});
    experiment_.launches = static_cast<std::uint64_t>(all.kernel_launches + all.graph_launches);
  }
  if (digests_.back().uses_cuda && !monitor_) {
    start_watching_gpus();
  }
  save();
  return digests_.back();
}

void RunLog::demote_last_run() {
  experiment_.runs.back().arm = digests_.back().arm = {Role::warmup};
}

void RunLog::finish(StopReason reason) {
  experiment_.stop_reason = reason;
  save();
}

std::filesystem::path RunLog::last_run_folder() const {
  return run_folder(folder_, experiment_.runs.back());
}

Nanoseconds RunLog::elapsed() const {
  return clock_now() - began_;
}

std::optional<Nanoseconds> RunLog::timeout() const {
  if (const auto seconds = experiment_.parameters.timeout_seconds) {
    return static_cast<Nanoseconds>(*seconds * second);
  }
  const auto first = std::find_if(digests_.begin(), digests_.end(),
                                  [](const RunDigest& run) { return run.succeeded(); });
  if (first == digests_.end()) {
    return std::nullopt;
  }
  return timeout_allowance + static_cast<Nanoseconds>(timeout_factor * first->process_ns);
}

void RunLog::start_watching_gpus() {
  const DriverProbe probe = probe_driver();
  monitor_.emplace(probe.gpus);
  experiment_.gpu = probe.gpus.empty() ? "" : probe.gpus.front().name;
  experiment_.driver = monitor_->driver_version();
}

void RunLog::save() {
  experiment_.seconds = static_cast<double>(elapsed()) / second;
  save_file(folder_ / experiment_file_name, experiment_document(experiment_));
}

}  // namespace cuperturb
