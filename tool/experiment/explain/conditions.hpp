// The settings that a finding may depend on, and how to do without each.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

/// One way to profile the program.
struct Setup {
  std::vector<std::string> profiler;     ///< As the words of -p.
  std::vector<std::string> variables{};  ///< For the program, with and without the profiler.
};

struct Condition {
  std::string name;    ///< "--cuda-event-trace=true"
  std::string change;  ///< "without --cuda-event-trace=true"
  std::function<void(Setup&)> lift;
};

/// The profiler's own first: a change to those leaves the program as it is.
std::vector<Condition> conditions_for(const Setup& setup, FindingKind kind);

}  // namespace cuperturb
