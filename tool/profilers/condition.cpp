#include "tool/profilers/condition.hpp"

#include <algorithm>

#include "analysis/model/experiment.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {

Condition leaving_out(const std::vector<std::string>& words) {
  const std::string text = command_text(words);
  return {text, "without " + text, [words](Setup& setup) {
            const auto first = std::search(setup.profiler.begin(), setup.profiler.end(),
                                           words.begin(), words.end());
            setup.profiler.erase(first,
                                 first + std::min(std::ssize(words), setup.profiler.end() - first));
          }};
}

Condition adding(const std::string& name, const std::vector<std::string>& words,
                 const std::string& hides) {
  return {name, "with " + command_text(words),
          [words](Setup& setup) {
            setup.profiler.insert(std::ranges::find(setup.profiler, command_placeholder),
                                  words.begin(), words.end());
          },
          hides};
}

Condition switching_to(const std::string& name, const std::string& lighter_preset,
                       const std::string& hides) {
  return {name, "as " + lighter_preset,
          [lighter_preset](Setup& setup) {
            std::ranges::find(setup.profiler, command_placeholder)[-1] = lighter_preset;
          },
          hides};
}

Conditions with_losses(Conditions left_out, OptionGains gains) {
  for (Condition& condition : left_out) {
    for (const auto& [option, gain] : gains) {
      condition.hides = condition.name.starts_with(option) ? gain : condition.hides;
    }
  }
  return left_out;
}

}  // namespace cuperturb
