#include "tool/experiment/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/read/stored/documents.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/open_questions.hpp"
#include "tool/experiment/checksums.hpp"
#include "tool/experiment/failed_start.hpp"
#include "tool/experiment/progress.hpp"
#include "tool/experiment/run_log.hpp"
#include "tool/experiment/schedule.hpp"
#include "tool/machine/installation.hpp"

namespace cuperturb {
namespace {

class Runner {
 public:
  Runner(const Experiment& experiment, const std::filesystem::path& folder, std::string label)
      : log_(experiment, folder, signals_),
        label_(std::move(label)),
        active_(all_profilers(experiment)),
        is_trial_(!experiment.runs.empty()) {}

  Runner(const std::filesystem::path& folder, const Resumption& resumption)
      : log_(folder, resumption, signals_),
        active_(all_profilers(experiment())),
        round_(experiment().finished_rounds.value_or(0)),
        stored_runs_(log_.samples().size()) {
    std::erase_if(active_, [this](std::size_t profiler) {
      const bool dropped_out =
          !experiment().parameters.runs && !has_run({Role::profiled, profiler});
      return round_ > 0 && (dropped_out || is_done_with(profiler));
    });
  }

  StopReason run() {
    StopReason reason = StopReason::interrupted;
    try {
      reason = run_rounds();
    } catch (const Interrupted&) {
    } catch (const InputError&) {
      log_.finish(StopReason::program_failed);
      throw;
    }
    log_.finish(reason);
    return reason;
  }

 private:
  [[nodiscard]] const Experiment& experiment() const { return log_.experiment(); }

  StopReason run_rounds() {
    const int first_round = round_ + 1;
    if (active_.empty()) {
      return StopReason::settled;
    }
    if (first_round <= last_round() && !experiment().is_job) {
      warm_up();
    }
    for (round_ = first_round; round_ <= last_round(); ++round_) {
      if (round_ > 1 && would_overrun(expected_time(round_))) {
        return StopReason::out_of_time;
      }
      run_round();
      log_.finish_round(round_);
      std::erase_if(active_, [this](std::size_t profiler) { return is_done_with(profiler); });
      if (active_.empty()) {
        return StopReason::settled;
      }
    }
    return StopReason::all_rounds;
  }

  void warm_up() {
    const Parameters& parameters = experiment().parameters;
    round_ = 0;
    for (int run = 0; run < parameters.warmup; ++run) {
      run_unprofiled({Role::warmup});
    }
    if (parameters.slow_warmup_counts && parameters.warmup > 0) {
      if (!experiment().is_job && is_slow({Role::warmup})) {
        log_.note_left_out(Role::warmup);
      }
      if (experiment().is_job || is_slow({Role::warmup})) {
        log_.promote_last_run();
      }
    }
  }

  /// By its first unprofiled run.
  [[nodiscard]] bool is_a_job(const Sample& run) const {
    const auto has_steps = [](const Sample& each) { return !each.gpu.loops.empty(); };
    return experiment().parameters.spares_starts && !experiment().is_job &&
           &run == first_success() && expected_time(run.arm) > longest_quick_run &&
           (has_steps(run) || std::ranges::any_of(run.ranks, has_steps));
  }

  /// In the present round.
  [[nodiscard]] bool has_run(const Arm& arm) const {
    return std::any_of(experiment().runs.begin(), experiment().runs.end(),
                       [&](const RunEntry& run) { return run.arm == arm && run.round == round_; });
  }

  [[nodiscard]] bool is_slow(const Arm& arm) const {
    const auto limit = experiment().parameters.slow_run_seconds;
    return limit && (experiment().left_out.contains(Role::warmup) ||
                     static_cast<double>(expected_time(arm)) > *limit * second);
  }

  void run_round() {
    round_began_with_ = log_.samples().size();
    std::vector<std::size_t> working;
    for (const Arm& arm : timed_arms(experiment(), active_, round_)) {
      // Without a warm-up, only the round's first run has shown that the program is a job.
      if (has_run(arm) || (arm.role == Role::bare && experiment().is_job)) {
        continue;
      }
      if (arm.role == Role::baseline) {
        run_unprofiled(arm);
      } else if (arm.role == Role::bare) {
        run_one(arm);
      } else if (run_profiled(arm)) {
        working.push_back(*arm.profiler);
      }
    }
    if (needs_a_bare_run()) {
      run_one({Role::bare});
    }
    for (const Arm& arm : explaining(working, round_)) {
      run_unless_slow(arm);
    }
    for (std::size_t index = 0; index < working.size() && experiment().is_job && !is_trial_;
         ++index) {
      settle_open_questions(working[index]);
    }
  }

  bool run_unless_slow(const Arm& arm) {
    if (is_slow({Role::baseline}) || (arm.profiler && is_slow(arm))) {
      log_.note_left_out(arm.role);
      return false;
    }
    run_one(arm);
    return true;
  }

  void settle_open_questions(std::size_t profiler) {
    while (const auto arm = most_useful_start(experiment(), log_.samples(), profiler)) {
      if (would_overrun(expected_time(*arm)) || !can_make(*arm) || !run_unless_slow(*arm)) {
        return;
      }
    }
  }

  static bool can_make(const Arm& arm) {
    return arm.role != Role::reference || std::filesystem::exists(installation::recorder());
  }

  /// One pair comes without, but the witness may be why a process failed and no GPU work was seen.
  [[nodiscard]] bool needs_a_bare_run() const {
    const Sample* const plain = first_success();
    return round_ == 1 && can_run_bare(experiment()) && !has_run({Role::bare}) &&
           plain != nullptr && plain->gpu.empty() && plain->processes.has_a_failure();
  }

  [[nodiscard]] std::vector<Arm> explaining(const std::vector<std::size_t>& profilers,
                                            int round) const {
    const Sample* unprofiled = first_success();
    if (profilers.empty() || unprofiled == nullptr || !unprofiled->uses_cuda ||
        experiment().is_job) {
      return {};
    }
    std::vector<Arm> arms = explaining_arms(profilers, round);
    std::erase_if(arms, std::not_fn(can_make));
    return arms;
  }

  [[nodiscard]] int last_round() const { return planned_looks(experiment()).back(); }

  /// Not kept, because it depends on the number of ranks, which the first run tells.
  [[nodiscard]] int next_look() const {
    const std::vector<int> looks = planned_looks(experiment());
    return *std::lower_bound(looks.begin(), looks.end() - 1, round_);
  }

  [[nodiscard]] std::string activity_of(const Arm& arm) const {
    const std::string name = arm_text(experiment(), arm);
    if (round_ == 0) {
      return probes_in_passing(experiment(), arm) ? "start 1: baseline, or warm-up if it is quick"
                                                  : "warming up";
    }
    if (!experiment().is_job) {
      return fmt::format("round {}: {}", round_, name);
    }
    const std::size_t start = log_.samples().size() + 1;
    const bool is_planned = (arm.role == Role::baseline || arm.role == Role::profiled) &&
                            round_ <= experiment().parameters.runs.value_or(1);
    const auto planned = std::ranges::count_if(timed_arms(experiment(), active_, round_),
                                               [this](auto& each) { return !has_run(each); });
    const auto later =
        (experiment().parameters.runs.value_or(1) - round_) * (std::ssize(active_) + 1);
    return is_planned ? fmt::format("start {} of {}: {}", start, start - 1 + planned + later, name)
                      : fmt::format("start {}, for an open question: {}", start, name);
  }

  const Sample& run_one(const Arm& arm) {
    progress_.announce(label_ + activity_of(arm), time_through(next_look()),
                       time_through(last_round()));
    const Sample& run = log_.run(arm, round_, [this] { progress_.refresh(); });
    if (signals_.interrupted()) {
      throw Interrupted{};
    }
    return run;
  }

  void run_unprofiled(const Arm& arm) {
    const bool is_first = log_.samples().empty();
    const Sample* const made = &run_one(arm);
    // The second attempt goes without the canary.
    const bool blames_canary =
        is_first && !made->succeeded() && !is_timeout(made->ending) && !made->canary_probes.empty();
    const Sample& run = blames_canary ? run_one(arm) : *made;
    if (run.succeeded()) {
      require_same_work(run);
      if (is_a_job(run)) {
        log_.note_job();
      }
      return;
    }
    const InputError failure = program_fails_alone(experiment(), run, log_.last_run_folder());
    if (!is_first || is_timeout(run.ending) || !can_run_bare(experiment()) ||
        !witness_is_to_blame(arm)) {
      throw InputError(failure);
    }
    log_.give_up_witness();
    run_unprofiled(arm);
  }

  /// Of the first unprofiled run after resuming.
  void require_same_work(const Sample& run) {
    if (does_other_work(run, std::span(log_.samples()).first(std::exchange(stored_runs_, 0)))) {
      log_.discard_round();
      throw InputError(
          "the experiment cannot go on, since the program now does other GPU work than in the "
          "stored rounds. Put back what has changed, or start a new one");
    }
  }

  /// After a first run that failed: whether the program works bare, and fails again when watched.
  bool witness_is_to_blame(const Arm& arm) {
    const auto works = [this](const Arm& trial) {
      const bool succeeded = run_one(trial).succeeded();
      log_.demote_last_run();
      return succeeded;
    };
    log_.demote_last_run();
    return works({Role::bare}) && !works(arm);
  }

  bool run_profiled(const Arm& arm) {
    const Sample& run = run_one(arm);
    if (round_ == 1 && never_started(run, *first_success())) {
      throw profiler_never_starts(experiment(), run, log_.last_run_folder());
    }
    if (const auto rank = round_ == 1 ? rank_never_started(run, *first_success()) : std::nullopt) {
      throw profiler_never_starts(experiment(), run.ranks[*rank],
                                  log_.last_run_folder() / rank_folder_name(*rank));
    }
    return run.succeeded();
  }

  [[nodiscard]] const Sample* first_success() const {
    const auto& runs = log_.samples();
    const auto found = std::find_if(runs.begin(), runs.end(), [](const Sample& run) {
      return run.succeeded() && !run.arm.profiler;
    });
    return found == runs.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool is_done_with(std::size_t profiler) const {
    return has_settled(experiment(), log_.samples(), profiler, round_);
  }

  /// As long as the last run with the same profiler took, or else the last run of all.
  [[nodiscard]] Nanoseconds expected_time(const Arm& arm) const {
    const auto& runs = log_.samples();
    const auto alike = std::find_if(runs.rbegin(), runs.rend(), [&arm](const Sample& run) {
      return run.arm.profiler == arm.profiler;
    });
    return runs.empty() ? 0
                        : log_.preparation_time() +
                              static_cast<Nanoseconds>(
                                  (alike != runs.rend() ? *alike : runs.back()).process_ns);
  }

  [[nodiscard]] Nanoseconds expected_time(int round) const {
    Nanoseconds time = 0;
    for (const auto& arms :
         {timed_arms(experiment(), active_, round), explaining(active_, round)}) {
      for (const Arm& arm : arms) {
        time += expected_time(arm);
      }
    }
    return time;
  }

  /// From now to the end of `last_round`.
  [[nodiscard]] Nanoseconds time_through(int last_round) const {
    // Beyond the first few, all rounds are alike.
    const int last_unusual = std::min(last_round, round_ + 3);
    Nanoseconds time = (last_round - last_unusual) * expected_time(last_round);
    for (int round = std::max(round_, 1); round <= last_unusual; ++round) {
      time += expected_time(round);
    }
    for (std::size_t done = round_began_with_; round_ > 0 && done < log_.samples().size(); ++done) {
      time -= expected_time(log_.samples()[done].arm);
    }
    const auto limit = experiment().parameters.max_seconds;
    return limit ? std::min(time, static_cast<Nanoseconds>(*limit * second) - log_.elapsed())
                 : time;
  }

  [[nodiscard]] bool would_overrun(Nanoseconds more) const {
    const auto limit = experiment().parameters.max_seconds;
    return limit && static_cast<double>(log_.elapsed() + more) > *limit * second;
  }

  SignalWatch signals_;
  RunLog log_;
  std::string label_;
  Progress progress_;
  std::vector<std::size_t> active_;
  bool is_trial_ = false;  ///< Its plain runs are lent, and it is to take one start.
  int round_ = 0;
  std::size_t stored_runs_ = 0;
  std::size_t round_began_with_ = 0;
};

}  // namespace

StopReason run_experiment(const Experiment& experiment, const std::filesystem::path& folder,
                          const std::string& progress_label) {
  return Runner(experiment, folder, progress_label).run();
}

StopReason resume_experiment(const std::filesystem::path& folder, const Resumption& resumption) {
  return Runner(folder, resumption).run();
}

}  // namespace cuperturb
