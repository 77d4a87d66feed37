#include "tool/experiment/runner.hpp"

#include <algorithm>
#include <list>

#include "analysis/read/stored/documents.hpp"
#include "analysis/report/report.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "tool/experiment/driver_proof.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/rounds.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

/// Takes an experiment through its rounds, and beside it those of the drivers on trial.
class Runner {
 public:
  Runner(const Experiment& experiment, const fs::path& folder, const std::string& label)
      : shared_{.label = label}, folder_(folder), lead_(experiment, folder, shared_) {
    for (std::size_t index = 0; index < experiment.candidates.size(); ++index) {
      Experiment own = experiment;
      own.candidate = experiment.candidates[index];
      own.candidates.clear();
      require_writable_folder(candidate_folder(folder, index));
      candidates_.emplace_back(own, candidate_folder(folder, index), shared_);
    }
  }

  Runner(const fs::path& folder, const Resumption& resumption)
      : folder_(fs::absolute(folder)), lead_(folder, resumption, shared_) {
    for (std::size_t index = 0; index < lead_.experiment().candidates.size(); ++index) {
      if (const fs::path own = candidate_folder(folder_, index);
          read_experiment(own).candidate_failure.empty()) {
        candidates_.emplace_back(own, resumption, shared_);
      }
    }
  }

  StopReason run() {
    StopReason reason = StopReason::interrupted;
    try {
      reason = run_rounds();
    } catch (const Interrupted&) {
    } catch (const WrongDriver&) {
      // Its run would pass for one of the right driver.
      in_turn(0, [](Rounds& each) { each.log().discard_round(); });
      finish(StopReason::interrupted);
      throw;
    } catch (const InputError&) {
      finish(StopReason::program_failed);
      throw;
    }
    finish(reason);
    return reason;
  }

 private:
  void finish(StopReason reason) {
    in_turn(0, [reason](Rounds& each) { each.log().finish(reason); });
  }

  StopReason run_rounds() {
    const int first_round = lead_.experiment().finished_rounds.value_or(0) + 1;
    if (is_settled(first_round - 1)) {
      return StopReason::settled;
    }
    if (first_round <= lead_.last_round() && !lead_.experiment().is_job) {
      in_turn(0, [](Rounds& each) { each.warm_up(); });
    }
    for (int round = first_round; round <= lead_.last_round(); ++round) {
      if (round > 1 && !lead_.has_time_for(round)) {
        return StopReason::out_of_time;
      }
      run_round(round);
      if (is_settled(round)) {
        return StopReason::settled;
      }
    }
    return StopReason::all_rounds;
  }

  /// A host keeps its speed for seconds at best, so the runs that are compared follow each other.
  void run_round(int round) {
    in_turn(0, [round](Rounds& each) { each.begin_round(round); });
    for (const Arm& arm : lead_.timed_arms_of_round()) {
      in_turn(round - 1, [&arm](Rounds& each) { each.run_timed(arm); });
    }
    in_turn(0, [](Rounds& each) { each.complete_round(); });
    in_turn(0, [](Rounds& each) { each.finish_round(); });
  }

  /// Each goes first equally often. A failure under a driver on trial is a result, and no error.
  template <typename Action>
  void in_turn(std::size_t first, Action action) {
    std::vector<Rounds*> order{&lead_};
    for (Rounds& candidate : candidates_) {
      order.push_back(&candidate);
    }
    shared_.experiments = static_cast<int>(order.size());
    std::ranges::rotate(order, order.begin() + static_cast<std::ptrdiff_t>(first % order.size()));
    for (Rounds* const each : order) {
      if (each == &lead_) {
        action(lead_);
        continue;
      }
      try {
        each->follow(lead_);
        action(*each);
        each->follow(lead_);
      } catch (const WrongDriver&) {
        throw;
      } catch (const InputError& failure) {
        each->log().drop_out(failure.what());
        candidates_.remove_if([each](const Rounds& other) { return &other == each; });
      }
    }
  }

  [[nodiscard]] bool is_settled(int round) const {
    const Experiment& plan = lead_.experiment();
    if (plan.candidates.empty()) {
      return lead_.is_settled();
    }
    const std::vector<int> looks = planned_looks(plan);
    return candidates_.empty() ||
           (round < looks.back() && std::ranges::count(looks, round) > 0 &&
            !needs_more_rounds(study_trial(folder_, {}, make_small_result).value(), plan.is_job));
  }

  SharedByRounds shared_;
  fs::path folder_;
  Rounds lead_;
  std::list<Rounds> candidates_;
};

}  // namespace

StopReason run_experiment(const Experiment& experiment, const fs::path& folder,
                          const std::string& progress_label) {
  return Runner(experiment, folder, progress_label).run();
}

StopReason resume_experiment(const fs::path& folder, const Resumption& resumption) {
  if (read_unfinished(folder, resumption).candidate) {
    throw InputError(folder.string() + " is one side of a driver trial; resume the whole");
  }
  return Runner(folder, resumption).run();
}

}  // namespace cuperturb
