// Lays runs out beside each other, and finds the same bursts and the findings in them.
#pragma once

#include <string>
#include <vector>

#include "analysis/study/shown_runs.hpp"
#include "cuperturb/analyze.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

struct TitledRun {
  const ShownRun* shown = nullptr;
  std::string title;
  std::string note{};
  bool is_judged = false;
  std::vector<const Finding*> findings{};  ///< These and the causes are marked in it.
  std::vector<const Cause*> causes{};
};

/// Sets `views.timelines` and `views.moments`. A run with nothing to draw is left out.
void add_timelines(WorkloadViews& views, const std::vector<TitledRun>& runs, ViewDetail detail);

}  // namespace cuperturb
