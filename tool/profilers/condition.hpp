// A setting that a finding may depend on, and how --explain does without it.
#pragma once

#include <functional>
#include <string>
#include <vector>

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

using Conditions = std::vector<Condition>;

/// Each is lifted by that change to the words of -p.
Condition leaving_out(const std::vector<std::string>& words);
Condition adding(const std::string& name, const std::vector<std::string>& words);
/// Only for a preset that takes no options.
Condition switching_to(const std::string& name, const std::string& lighter_preset);

}  // namespace cuperturb
