#include <fmt/format.h>

#include "tool/formats/plain_text.hpp"
#include "tool/formats/text_sections.hpp"

namespace cuperturb {
namespace {

std::string conclusion(const Explanation& explanation) {
  if (!explanation.conditions.empty()) {
    return fmt::format("It takes {}{}.", explanation.conditions.size() > 1 ? "all of: " : "",
                       fmt::join(explanation.conditions, "; "));
  }
  return explanation.trials.empty() ? "No setting of this profiler is known that could be tried."
                                    : "No setting that was tried is shown to cause it.";
}

std::string way_out(const Explanation& explanation) {
  if (explanation.clean_command.empty()) {
    return paragraph("Clean", margin, "No command was shown to be free of it.");
  }
  const std::string rest =
      explanation.remaining.empty()
          ? "nothing else was found"
          : fmt::format("it still finds {}", fmt::join(explanation.remaining, ", "));
  return paragraph("Clean", margin,
                   fmt::format("This was run, with your other options, and rules out {}; {}:",
                               name_of(explanation.kind), rest)) +
         std::string(margin, ' ') + printable(explanation.clean_command) + "\n";
}

}  // namespace

std::string explanations_text(const Report& report) {
  std::string text;
  for (const Explanation& explanation : report.explanations) {
    text += paragraph("", 0,
                      fmt::format("What {} under {} depends on:", name_of(explanation.kind),
                                  explanation.profiler));
    std::vector<TableRow> table;
    for (const Explanation::Trial& trial : explanation.trials) {
      table.push_back(
          {printable(trial.folder), printable(trial.change), std::string(name_of(trial.status))});
    }
    text += "\n" + aligned(table, "l") + (table.empty() ? "" : "\n") +
            paragraph("Why", margin, conclusion(explanation));
    if (!explanation.undecided.empty()) {
      text += paragraph("Undecided", margin,
                        fmt::format("{}.", fmt::join(explanation.undecided, "; ")));
    }
    text += way_out(explanation) + "\n";
  }
  return text;
}

}  // namespace cuperturb
