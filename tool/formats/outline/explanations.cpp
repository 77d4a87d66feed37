#include <fmt/format.h>

#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/parts.hpp"

namespace cuperturb::outline {
namespace {

std::string conclusion(const Explanation& explanation) {
  if (!explanation.conditions.empty()) {
    return fmt::format("It takes {}{}.", explanation.conditions.size() > 1 ? "all of: " : "",
                       fmt::join(explanation.conditions, "; "));
  }
  return explanation.trials.empty() ? "No setting of this profiler is known that could be tried."
                                    : "No setting that was tried is shown to cause it.";
}

Passage way_out(const Explanation& explanation) {
  if (explanation.clean_command.empty()) {
    return {"Clean", "No command was shown to be free of it."};
  }
  const std::string rest =
      explanation.remaining.empty()
          ? "nothing else was found"
          : fmt::format("it still finds {}", fmt::join(explanation.remaining, ", "));
  return {"Clean",
          fmt::format("This was run{}, with your other options, and rules out {}; {}:",
                      explanation.is_provisional ? " once" : "", name_of(explanation.kind), rest),
          explanation.clean_command};
}

std::string cost_cell(const std::optional<Explanation::Cost>& cost) {
  return cost ? evidence_row({.metric = "",
                              .unit = "",
                              .ratio = cost->ratio,
                              .low = cost->low,
                              .high = cost->high})
                    .back()
              : "";
}

Table trials_table(const Explanation& explanation) {
  Table table{{"trial", "change", "result", "time", "no longer shows"}};
  if (explanation.cost && !explanation.trials.empty()) {
    table.rows.push_back(
        {"", "as given", std::string(name_of(Status::found)), cost_cell(explanation.cost), ""});
  }
  for (const Explanation::Trial& trial : explanation.trials) {
    table.rows.push_back({trial.folder, trial.change, std::string(name_of(trial.status)),
                          cost_cell(trial.cost), trial.hides});
  }
  return table;
}

}  // namespace

Sections explanation_sections(const Report& report) {
  Sections sections;
  for (const Explanation& explanation : report.explanations) {
    Prose prose{{"Why", conclusion(explanation)}};
    if (!explanation.undecided.empty()) {
      prose.push_back({"Undecided", fmt::format("{}.", fmt::join(explanation.undecided, "; "))});
    }
    prose.push_back(way_out(explanation));
    if (explanation.trials.size() > 1) {
      prose.push_back({.text = "A change that leaves the finding stays in the trials below it."});
    }
    sections.push_back({.topic = Topic::explanation,
                        .title = fmt::format("What {} under {} depends on",
                                             name_of(explanation.kind), explanation.profiler),
                        .blocks = {std::move(prose), trials_table(explanation)},
                        .profiler = explanation.profiler});
  }
  return sections;
}

}  // namespace cuperturb::outline
