// Lays runs out beside each other, and finds the same bursts and the findings in them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/program.hpp"
#include "analysis/model/imported_trace.hpp"
#include "cuperturb/analyze.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

/// Either timeline may be null, and both may be the same one.
struct TracedProcess {
  std::string name;
  const Timeline* host = nullptr;  ///< Holds the calls.
  const Timeline* gpu = nullptr;   ///< Holds the GPU work, with its times.
  /// Set where one tracer recorded both, so that they are cut and linked as for the report.
  std::function<std::vector<Burst>()> find_traced_bursts{};
};

/// The results point into the argument. Processes with nothing to draw are left out.
std::vector<TracedProcess> traced_processes(const Program& program);
std::vector<TracedProcess> traced_processes(const ImportedTrace& trace);

struct TracedRun {
  std::string title;
  std::vector<TracedProcess> processes;
  std::string note{};
  bool is_judged = false;
  std::vector<const Finding*> findings{};  ///< These and the causes are marked in it.
  std::vector<const Cause*> causes{};
  /// When findings happen that belong to no burst, on the clock of the timelines.
  std::map<FindingKind, std::vector<Window>> times{};
};

/// Sets `views.timelines` and `views.moments`. A run with nothing to draw is left out.
void add_timelines(WorkloadViews& views, const std::vector<TracedRun>& runs, ViewDetail detail);

}  // namespace cuperturb
