// What `hang` and `crash` share: profiled runs that fail where the program works alone.
#pragma once

#include "analysis/checks/verdicts.hpp"

namespace cuperturb {

template <typename Test>
Runs attempts_that(const Comparison& comparison, Test test) {
  Runs runs = comparison.arms.attempts;
  std::erase_if(runs, [&test](const Sample* run) { return !test(*run); });
  return runs;
}

inline Verdict with_tally(Verdict verdict, const char* metric, const Runs& failed,
                          const Arms& arms) {
  const auto rounds = static_cast<double>(arms.attempts.size());
  add_evidence(verdict, tally_evidence(metric, "count", {0, static_cast<double>(failed.size())},
                                       {rounds, rounds}, "supervisor"));
  return verdict;
}

inline Verdict too_rare(Outcome outcome, const Runs& failed, const Arms& arms) {
  return lacking_rounds({Reason::rare_failure, outcome, failed.size(), arms.attempts.size()});
}

/// `unfinished` introduces a call that had not returned.
inline Message whereabouts(const Sample& run, Reason unfinished) {
  return run.unfinished_call ? Message{unfinished, run.unfinished_call}
         : run.last_call     ? Message{Reason::last_call_was, run.last_call}
                             : Message{};
}

}  // namespace cuperturb
