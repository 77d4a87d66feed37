#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "analysis/digest/run_digest.hpp"
#include "tool/experiment/injection.hpp"
#include "tool/machine/gpu_monitor.hpp"
#include "tool/supervise/signal_watch.hpp"

namespace cuperturb {

/// Carries out single runs, and keeps the experiment's folder up to date after each.
class RunLog {
 public:
  RunLog(Experiment experiment, std::filesystem::path folder, SignalWatch& signals);

  /// The result stays valid until the next run.
  const RunDigest& run(const Arm& arm, int round, const std::function<void()>& on_sample);

  /// Takes the last run out of the comparison; its folder stays.
  void demote_last_run();
  void give_up_witness() { experiment_.witnessed = false; }
  void finish(StopReason reason);

  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  [[nodiscard]] const std::vector<RunDigest>& digests() const { return digests_; }
  [[nodiscard]] std::filesystem::path last_run_folder() const;
  [[nodiscard]] Nanoseconds elapsed() const;

 private:
  [[nodiscard]] std::optional<Nanoseconds> timeout() const;
  void start_watching_gpus();
  void save();

  Experiment experiment_;
  std::filesystem::path folder_;
  SignalWatch& signals_;
  Injector injector_;
  Nanoseconds began_;
  std::vector<RunDigest> digests_;
  std::optional<GpuMonitor> monitor_;
};

}  // namespace cuperturb
