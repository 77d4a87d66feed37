#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "analysis/model/sample.hpp"
#include "tool/experiment/folder_lock.hpp"
#include "tool/experiment/injection.hpp"
#include "tool/experiment/resumption.hpp"
#include "tool/machine/gpu_monitor.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {

/// Carries out single runs, and keeps the experiment's folder up to date after each.
class RunLog {
 public:
  /// The runs that `experiment` has already are those of the one that `folder` lies in.
  RunLog(Experiment experiment, std::filesystem::path folder, SignalWatch& signals);
  /// Takes up the experiment in `folder`. Throws InputError, with the experiment unchanged.
  RunLog(const std::filesystem::path& folder, const Resumption& resumption, SignalWatch& signals);

  /// The result stays valid until the next run.
  const Sample& run(const Arm& arm, int round, const std::function<void()>& on_sample);

  /// Takes the last run out of the comparison; its folder stays.
  void demote_last_run();
  /// Makes the last run, a warm-up, the baseline of the first round.
  void promote_last_run();
  void note_left_out(Role role) { experiment_.left_out.insert(role); }
  void note_job();
  void give_up_witness();
  void finish_round(int round);
  /// Leaves out the runs since the last finished round. No more may follow.
  void discard_round();
  void finish(StopReason reason);
  /// Of a driver on trial, under which the program fails.
  void drop_out(std::string failure);
  /// Until it has a run of its own, the timeout comes from those of `other`.
  void borrow_timeout(const RunLog& other) { borrowed_time_ = other.first_time(); }

  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  [[nodiscard]] std::filesystem::path last_run_folder() const;
  [[nodiscard]] Nanoseconds elapsed() const;
  /// What the last --prepare command took.
  [[nodiscard]] Nanoseconds preparation_time() const { return preparation_time_; }

 private:
  /// Of the first run that succeeded.
  [[nodiscard]] std::optional<double> first_time() const;
  [[nodiscard]] std::optional<Nanoseconds> timeout(const Arm& arm) const;
  [[nodiscard]] RunEntry next_entry(const Arm& arm, int round) const;
  Supervision carry_out(const RunEntry& entry, const std::function<void()>& on_sample);
  Supervision supervise_with_hooks(const Arm& arm, Launch launch, RunOptions options,
                                   const std::function<void()>& on_sample);
  void note_rank_count(int count);
  void start_watching_gpus();
  Setting present_setting();
  /// Whether the program did in the last run, and never does without the profiler.
  [[nodiscard]] bool starts_a_profiler_of_its_own() const;
  void require_repeatable_input() const;
  void note_setting_of_last_run(const Supervision& supervision);
  void save();

  Experiment experiment_;
  std::filesystem::path folder_;
  SignalWatch& signals_;
  FolderLock lock_;
  Injector injector_;
  Nanoseconds began_;
  Nanoseconds preparation_time_ = 0;
  std::optional<double> borrowed_time_;
  std::vector<Sample> samples_;
  std::optional<GpuMonitor> monitor_;
};

}  // namespace cuperturb
