// A kind of finding is one file in kinds/ with a Check, and one line in kinds/registry.def.
//
// A check passes timings to Comparison::decide(), and answers lacking_evidence() where the samples
// cannot tell. proof.cpp withholds every ruled-out that lacks proof, so no check need ask. One that
// noise alone could trip must be counted in stats/stopping.cpp. No check knows a workload or a
// profiler by name.
#pragma once

#include <span>
#include <vector>

#include "analysis/checks/verdicts.hpp"

namespace cuperturb {

/// What must hold before a check is asked. Each includes the one before.
enum class Needs {
  a_profiled_run,
  a_finished_pair,
  gpu_work,
  matched_bursts_to_rule_out,  ///< Single calls can prove it.
  matched_bursts,
  matched_pace,  ///< Steps, if there are any.
};

/// For Check::works_on.
inline constexpr unsigned on_runs = static_cast<unsigned>(Resolution::runs);
inline constexpr unsigned on_calls = on_runs | static_cast<unsigned>(Resolution::calls);
inline constexpr unsigned on_timelines = on_calls | static_cast<unsigned>(Resolution::gpu_times);
inline constexpr unsigned on_lengths = on_timelines | static_cast<unsigned>(Resolution::lengths);
inline constexpr unsigned on_totals = on_timelines | static_cast<unsigned>(Resolution::totals);

struct Check {
  FindingKind kind;
  Verdict (*judge)(const Comparison&);
  Needs needs;
  unsigned works_on;
  bool rests_on_times = false;  ///< So it says nothing between two models of GPU.
  KindWording wording;
};

#define CUPERTURB_CHECK(name) extern const Check name##_check;
#include "analysis/checks/kinds/registry.def"
#undef CUPERTURB_CHECK

/// The gravest first.
std::span<const Check* const> all_checks();

/// The verdict of each of them. It is the same code for an experiment and for two traces.
std::vector<Verdict> judge(const Comparison& comparison);

}  // namespace cuperturb
