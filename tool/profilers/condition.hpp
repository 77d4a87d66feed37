// A setting that a finding may depend on, and how --explain does without it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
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
  std::string hides{};  ///< What a profile then lacks, where that is known.
};

using Conditions = std::vector<Condition>;

/// Each is lifted by that change to the words of -p.
Condition leaving_out(const std::vector<std::string>& words);
Condition adding(const std::string& name, const std::vector<std::string>& words,
                 const std::string& hides);
/// Only for a preset that takes no options.
Condition switching_to(const std::string& name, const std::string& lighter_preset,
                       const std::string& hides);

/// The beginning of an option, and what it makes a profile show.
using OptionGains = std::initializer_list<std::pair<std::string_view, const char*>>;
/// Says what leaving out each of those options hides.
Conditions with_losses(Conditions left_out, OptionGains gains);

}  // namespace cuperturb
