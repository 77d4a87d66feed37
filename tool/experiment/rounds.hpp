#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tool/experiment/progress.hpp"
#include "tool/experiment/run_log.hpp"

namespace cuperturb {

/// What the experiments of one command share. A driver trial has one for each driver.
struct SharedByRounds {
  SignalWatch signals{};
  Progress progress{};
  std::string label{};
  int experiments = 1;
};

/// The rounds of one experiment, run by run, so that those of others can come in between.
class Rounds {
 public:
  Rounds(const Experiment& experiment, const std::filesystem::path& folder, SharedByRounds& shared);
  Rounds(const std::filesystem::path& folder, const Resumption& resumption, SharedByRounds& shared);

  [[nodiscard]] RunLog& log() { return log_; }
  [[nodiscard]] const Experiment& experiment() const { return log_.experiment(); }
  [[nodiscard]] int last_round() const;
  /// Whether no profiler needs another round.
  [[nodiscard]] bool is_settled() const { return active_.empty(); }
  [[nodiscard]] bool has_time_for(int round) const;

  void warm_up();
  /// Takes over what the runs of `lead` have shown of the program.
  void follow(const Rounds& lead);
  void begin_round(int round);
  [[nodiscard]] std::vector<Arm> timed_arms_of_round() const;
  /// Unless the round has no such run, or has had it.
  void run_timed(const Arm& arm);
  /// Makes all the runs that the round still lacks.
  void complete_round();
  void finish_round();

 private:
  /// By its first unprofiled run.
  [[nodiscard]] bool is_a_job(const Sample& run) const;
  /// In the present round.
  [[nodiscard]] bool has_run(const Arm& arm) const;
  [[nodiscard]] bool is_slow(const Arm& arm) const;
  bool run_unless_slow(const Arm& arm);
  void settle_open_questions(std::size_t profiler);
  static bool can_make(const Arm& arm);
  /// One pair comes without, but the witness may be why a process failed and no GPU work was seen.
  [[nodiscard]] bool needs_a_bare_run() const;
  [[nodiscard]] std::vector<Arm> explaining(const std::vector<std::size_t>& profilers,
                                            int round) const;
  /// Not kept, because it depends on the number of ranks, which the first run tells.
  [[nodiscard]] int next_look() const;
  [[nodiscard]] std::string activity_of(const Arm& arm) const;
  const Sample& run_one(const Arm& arm);
  void run_unprofiled(const Arm& arm);
  /// Of the first unprofiled run after resuming.
  void require_same_work(const Sample& run);
  /// After a first run that failed: whether the program works bare, and fails again when watched.
  bool witness_is_to_blame(const Arm& arm);
  bool run_profiled(const Arm& arm);
  [[nodiscard]] const Sample* first_success() const;
  [[nodiscard]] bool is_done_with(std::size_t profiler) const;
  /// As long as the last run with the same profiler took, or else the last run of all.
  [[nodiscard]] Nanoseconds expected_time(const Arm& arm) const;
  [[nodiscard]] Nanoseconds expected_time(int round) const;
  /// From now to the end of `last_round`.
  [[nodiscard]] Nanoseconds time_through(int last_round) const;
  [[nodiscard]] bool would_overrun(Nanoseconds more) const;

  SharedByRounds& shared_;
  RunLog log_;
  std::vector<std::size_t> active_;
  std::vector<std::size_t> working_;  ///< The profilers whose run succeeded in this round.
  bool has_lent_runs_ = false;        ///< As a trial of --explain has, which is to take one start.
  int round_ = 0;
  std::size_t stored_runs_ = 0;
  std::size_t round_began_with_ = 0;
};

}  // namespace cuperturb
