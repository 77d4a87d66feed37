#include "tool/experiment/rounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/read/stored/documents.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/open_questions.hpp"
#include "tool/experiment/checksums.hpp"
#include "tool/experiment/driver_proof.hpp"
#include "tool/experiment/failed_start.hpp"
#include "tool/experiment/schedule.hpp"
#include "tool/machine/installation.hpp"

namespace cuperturb {

Rounds::Rounds(const Experiment& experiment, const std::filesystem::path& folder,
               SharedByRounds& shared)
    : shared_(shared),
      log_(experiment, folder, shared.signals),
      active_(all_profilers(experiment)),
      has_lent_runs_(!experiment.runs.empty()) {}

Rounds::Rounds(const std::filesystem::path& folder, const Resumption& resumption,
               SharedByRounds& shared)
    : shared_(shared),
      log_(folder, resumption, shared.signals),
      active_(all_profilers(experiment())),
      round_(experiment().finished_rounds.value_or(0)),
      stored_runs_(log_.samples().size()) {
  std::erase_if(active_, [this](std::size_t profiler) {
    const bool dropped_out = !experiment().parameters.runs && !has_run({Role::profiled, profiler});
    return round_ > 0 && (dropped_out || is_done_with(profiler));
  });
}

int Rounds::last_round() const {
  return planned_looks(experiment()).back();
}

bool Rounds::has_time_for(int round) const {
  return !would_overrun(shared_.experiments * expected_time(round));
}

void Rounds::follow(const Rounds& lead) {
  log_.borrow_timeout(lead.log_);
  if (lead.experiment().is_job && !experiment().is_job && !experiment().runs.empty()) {
    log_.note_job();
  }
}

void Rounds::begin_round(int round) {
  round_ = round;
  round_began_with_ = log_.samples().size();
  working_.clear();
}

std::vector<Arm> Rounds::timed_arms_of_round() const {
  return timed_arms(experiment(), active_, round_);
}

void Rounds::run_timed(const Arm& arm) {
  // Without a warm-up, only the round's first run has shown that the program is a job.
  if (has_run(arm) || std::ranges::count(timed_arms_of_round(), arm) == 0) {
    return;
  }
  if (arm.role == Role::baseline) {
    run_unprofiled(arm);
  } else if (!arm.profiler) {
    run_one(arm);
  } else if (run_profiled(arm)) {
    working_.push_back(*arm.profiler);
  }
}

void Rounds::complete_round() {
  for (const Arm& arm : timed_arms_of_round()) {
    run_timed(arm);
  }
  if (needs_a_bare_run()) {
    run_one({Role::bare});
  }
  for (const Arm& arm : explaining(working_, round_)) {
    if (!has_run(arm)) {
      run_unless_slow(arm);
    }
  }
  if (experiment().is_job && !has_lent_runs_) {
    for (const std::size_t profiler : working_) {
      settle_open_questions(profiler);
    }
  }
}

void Rounds::finish_round() {
  log_.finish_round(round_);
  std::erase_if(active_, [this](std::size_t profiler) { return is_done_with(profiler); });
}

void Rounds::warm_up() {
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

bool Rounds::is_a_job(const Sample& run) const {
  const auto has_steps = [](const Sample& each) { return !each.gpu.loops.empty(); };
  return experiment().parameters.spares_starts && !experiment().is_job && !experiment().candidate &&
         &run == first_success() && expected_time(run.arm) > longest_quick_run &&
         (has_steps(run) || std::ranges::any_of(run.ranks, has_steps));
}

bool Rounds::has_run(const Arm& arm) const {
  return std::any_of(experiment().runs.begin(), experiment().runs.end(),
                     [&](const RunEntry& run) { return run.arm == arm && run.round == round_; });
}

bool Rounds::is_slow(const Arm& arm) const {
  const auto limit = experiment().parameters.slow_run_seconds;
  return limit && (experiment().left_out.contains(Role::warmup) ||
                   static_cast<double>(expected_time(arm)) > *limit * second);
}

bool Rounds::run_unless_slow(const Arm& arm) {
  if (is_slow({Role::baseline}) || (arm.profiler && is_slow(arm))) {
    log_.note_left_out(arm.role);
    return false;
  }
  run_one(arm);
  return true;
}

void Rounds::settle_open_questions(std::size_t profiler) {
  while (const auto arm = most_useful_start(experiment(), log_.samples(), profiler)) {
    if (would_overrun(expected_time(*arm)) || !can_make(*arm) || !run_unless_slow(*arm)) {
      return;
    }
  }
}

bool Rounds::can_make(const Arm& arm) {
  return arm.role != Role::reference || std::filesystem::exists(installation::recorder());
}

bool Rounds::needs_a_bare_run() const {
  const Sample* const plain = first_success();
  return round_ == 1 && can_run_bare(experiment()) && !has_run({Role::bare}) && plain != nullptr &&
         plain->gpu.empty() && plain->processes.has_a_failure();
}

std::vector<Arm> Rounds::explaining(const std::vector<std::size_t>& profilers, int round) const {
  const Sample* unprofiled = first_success();
  if (profilers.empty() || unprofiled == nullptr || !unprofiled->uses_cuda || experiment().is_job) {
    return {};
  }
  std::vector<Arm> arms = explaining_arms(profilers, round);
  std::erase_if(arms, std::not_fn(can_make));
  return arms;
}

int Rounds::next_look() const {
  const std::vector<int> looks = planned_looks(experiment());
  return *std::lower_bound(looks.begin(), looks.end() - 1, round_);
}

std::string Rounds::activity_of(const Arm& arm) const {
  const std::string name = arm_text(experiment(), arm);
  if (round_ == 0) {
    return probes_in_passing(experiment(), arm) ? "start 1: baseline, or warm-up if it is quick"
                                                : "warming up";
  }
  if (!experiment().is_job || experiment().tries_drivers()) {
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

const Sample& Rounds::run_one(const Arm& arm) {
  const auto& driver = experiment().candidate;
  shared_.progress.announce(
      shared_.label + activity_of(arm) + (driver ? ", driver " + driver->name : ""),
      shared_.experiments * time_through(next_look()),
      shared_.experiments * time_through(last_round()));
  const Sample& run = log_.run(arm, round_, [this] { shared_.progress.refresh(); });
  if (shared_.signals.interrupted()) {
    throw Interrupted{};
  }
  if (experiment().tries_drivers()) {
    require_right_driver(experiment(), log_.samples());
  }
  return run;
}

void Rounds::run_unprofiled(const Arm& arm) {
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

void Rounds::require_same_work(const Sample& run) {
  if (does_other_work(run, std::span(log_.samples()).first(std::exchange(stored_runs_, 0)))) {
    log_.discard_round();
    throw InputError(
        "the experiment cannot go on, since the program now does other GPU work than in the "
        "stored rounds. Put back what has changed, or start a new one");
  }
}

bool Rounds::witness_is_to_blame(const Arm& arm) {
  const auto works = [this](const Arm& trial) {
    const bool succeeded = run_one(trial).succeeded();
    log_.demote_last_run();
    return succeeded;
  };
  log_.demote_last_run();
  return works({Role::bare}) && !works(arm);
}

bool Rounds::run_profiled(const Arm& arm) {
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

const Sample* Rounds::first_success() const {
  const auto& runs = log_.samples();
  const auto found = std::find_if(runs.begin(), runs.end(), [](const Sample& run) {
    return run.succeeded() && !run.arm.profiler;
  });
  return found == runs.end() ? nullptr : &*found;
}

bool Rounds::is_done_with(std::size_t profiler) const {
  return has_settled(experiment(), log_.samples(), profiler, round_);
}

Nanoseconds Rounds::expected_time(const Arm& arm) const {
  const auto& runs = log_.samples();
  const auto alike = std::find_if(runs.rbegin(), runs.rend(), [&arm](const Sample& run) {
    return run.arm.profiler == arm.profiler;
  });
  return runs.empty() ? 0
                      : log_.preparation_time() +
                            static_cast<Nanoseconds>(
                                (alike != runs.rend() ? *alike : runs.back()).process_ns);
}

Nanoseconds Rounds::expected_time(int round) const {
  Nanoseconds time = 0;
  for (const auto& arms : {timed_arms(experiment(), active_, round), explaining(active_, round)}) {
    for (const Arm& arm : arms) {
      time += expected_time(arm);
    }
  }
  return time;
}

Nanoseconds Rounds::time_through(int last_round) const {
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
  return limit ? std::min(time, static_cast<Nanoseconds>(*limit * second) - log_.elapsed()) : time;
}

bool Rounds::would_overrun(Nanoseconds more) const {
  const auto limit = experiment().parameters.max_seconds;
  return limit && static_cast<double>(log_.elapsed() + more) > *limit * second;
}

}  // namespace cuperturb
