// The answer to one question across an upgrade.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/report/wording.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/parts.hpp"

namespace cuperturb::outline {
namespace {

using Changes = std::vector<const Change*>;

constexpr std::size_t most_roots = 10;

bool is_noteworthy(const Change& change) {
  return change.status == Status::found ||
         (change.status == Status::inconclusive &&
          (!change.is_noise || change.direction != Direction::same));
}

template <typename Predicate>
Changes changes_where(const Changes& changes, Predicate predicate) {
  Changes chosen;
  std::copy_if(changes.begin(), changes.end(), std::back_inserter(chosen),
               [&](const Change* change) { return predicate(*change); });
  return chosen;
}

std::string result_of(const Change& change) {
  if (change.status == Status::ruled_out) {
    return "same";
  }
  if (change.is_harmless) {
    return "harmless";
  }
  if (change.status == Status::inconclusive && change.direction != Direction::same) {
    return change.accepted ? "accepted" : "maybe " + std::string(name_of(change.direction));
  }
  if (change.status != Status::found) {
    return change.is_noise ? "too noisy" : std::string(name_of(change.status));
  }
  if (change.accepted) {
    return "accepted";
  }
  if (change.kind == name_of(FindingKind::missing) && change.is_harmful()) {
    return "missing";
  }
  return change.direction == Direction::same ? "as before" : std::string(name_of(change.direction));
}

/// "2 worse, 1 accepted", in the order of `changes`.
std::string tally_of(const Changes& changes) {
  std::vector<std::pair<std::string, int>> counts;
  for (const Change* change : changes) {
    const std::string result = result_of(*change);
    auto count = std::find_if(counts.begin(), counts.end(),
                              [&](const auto& known) { return known.first == result; });
    ++(count == counts.end() ? counts.emplace_back(result, 0) : *count).second;
  }
  std::string text;
  for (const auto& [result, count] : counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, result);
  }
  return text;
}

std::string answer_from(const Changes& changes, const char* if_quiet, bool is_trial) {
  const Changes noteworthy = changes_where(
      changes, [](const Change& change) { return is_noteworthy(change) && !change.is_harmless; });
  // What fails on both sides, or is missing, shows no change and rules none out.
  const Changes shown = changes_where(noteworthy, [](const Change& change) {
    return change.status == Status::found && change.direction != Direction::same &&
           change.kind != name_of(FindingKind::missing);
  });
  if (!shown.empty()) {
    const bool is_all_better = std::all_of(noteworthy.begin(), noteworthy.end(), [](auto* change) {
      return change->direction == Direction::better || change->direction == Direction::fixed;
    });
    return is_all_better ? "Yes, for the better." : "Yes.";
  }
  if (std::ranges::any_of(noteworthy, [](auto* each) {
        return each->status == Status::inconclusive && each->direction != Direction::same;
      })) {
    return is_trial ? "It seems so, but that may be chance." : "It did, but that may be drift.";
  }
  if (!noteworthy.empty()) {
    return "That is inconclusive.";
  }
  if (std::ranges::any_of(changes, &Change::is_harmless)) {
    return "Only in set-up calls that cost it nothing.";
  }
  return if_quiet;
}

/// What neither side finds is no change of any kind, so only the findings tell of it.
bool rules_out_interference(const Report& report, Question question) {
  return question == Question::interference &&
         std::any_of(report.findings.begin(), report.findings.end(), [](const Finding& finding) {
           return !finding.profiler.empty() && finding.status == Status::ruled_out;
         });
}

const char* quiet_answer(const Report& report, Question question, const Changes& changes) {
  if (report.upgrade->fleet) {
    return "No node is shown to be worse.";
  }
  if (rules_out_interference(report, question) ||
      std::any_of(changes.begin(), changes.end(),
                  [](auto* change) { return change->status == Status::ruled_out; })) {
    return "No change was found.";
  }
  return std::any_of(changes.begin(), changes.end(), [](auto* change) { return change->is_noise; })
             ? "No change shows through the noise."
             : "Nothing could be compared.";
}

/// "copy-overlap under nsys"
std::string circumstances_of(const Change& change, bool names_driver) {
  std::string text = change.workload;
  if (!change.profiler.empty()) {
    text += (text.empty() ? "under " : " under ") + change.profiler;
  }
  if (!change.node.empty()) {
    text += (text.empty() ? "on " : " on ") + name_cell(change.node);
  }
  if (names_driver) {
    text += (text.empty() ? "with " : " with ") + change.driver;
  }
  return text;
}

Passage change_passage(const Change* change, bool names_driver) {
  const std::string circumstances = circumstances_of(*change, names_driver);
  std::string text = (circumstances.empty() ? "" : circumstances + ": ") + change->summary;
  if (change->allowance && !change->is_harmless && change->direction != Direction::better &&
      (change->is_harmful() || change->status != Status::found)) {
    const std::string& source = change->allowance_source;
    text += fmt::format(" Allowance for drift: {}{}.", share_text(*change->allowance),
                        source.empty() ? "" : " (" + source + ")");
  }
  if (change->accepted) {
    text += " The policy accepts it" + (change->accepted->empty() ? "." : ": " + *change->accepted);
  }
  return {result_of(*change), text};
}

Changes roots_among(const Changes& changes) {
  return changes_where(changes, [](const Change& change) {
    return is_noteworthy(change) && change.follows.empty();
  });
}

/// "From launch-blocking: 21 worse." The root may belong to the other question.
std::string followers_text(const Changes& changes) {
  std::map<std::string, Changes> by_root;
  for (const Change* change : changes) {
    if (is_noteworthy(*change) && !change->follows.empty()) {
      by_root[change->follows].push_back(change);
    }
  }
  std::string text;
  for (const auto& [root, followers] : by_root) {
    text += fmt::format("{}From {}: {}.", text.empty() ? "" : " ", root, tally_of(followers));
  }
  return text;
}

Prose answer_passages(const Changes& changes, bool names_driver) {
  const Changes roots = roots_among(changes);
  Prose prose;
  std::vector<std::string> advice;
  for (const Change* root : std::span(roots).first(std::min(roots.size(), most_roots))) {
    prose.push_back(change_passage(root, names_driver));
    if (!root->advice.empty() && std::count(advice.begin(), advice.end(), root->advice) == 0) {
      advice.push_back(root->advice);
    }
  }
  if (roots.size() > most_roots) {
    prose.push_back({.text = fmt::format("and {} more in --details", roots.size() - most_roots)});
  }
  if (const std::string followers = followers_text(changes); !followers.empty()) {
    prose.push_back({"Following", followers});
  }
  add_advice(prose, advice);
  return prose;
}

Prose further_roots(const Changes& changes, bool names_driver) {
  const Changes roots = roots_among(changes);
  Prose prose;
  for (std::size_t index = most_roots; index < roots.size(); ++index) {
    prose.push_back(change_passage(roots[index], names_driver));
  }
  return prose;
}

Table changes_table(const UpgradeSummary& upgrade, std::span<const Change* const> changes) {
  Table table{{"result", "where", "what", two_results.baseline, two_results.profiled, "change",
               "drift allowed", "follows from"},
              "lllrrlrl"};
  std::set<std::string> subjects;
  for (const Change* change : changes) {
    subjects.insert({change->subject, change->follows});
  }
  const NameCells names(subjects);
  for (const Change* change : changes) {
    const Row figures = evidence_row(change->evidence.value_or(Evidence{}));
    table.rows.push_back({result_of(*change), circumstances_of(*change, upgrade.tries_several()),
                          names.in(table, change->subject), figures[1], figures[2], figures[3],
                          value_text(change->allowance, "share"),
                          names.in(table, change->follows)});
  }
  if (std::all_of(changes.begin(), changes.end(),
                  [](const Change* change) { return change->follows.empty(); })) {
    table.head.pop_back();
    std::for_each(table.rows.begin(), table.rows.end(), [](Row& row) { row.pop_back(); });
  }
  if (upgrade.is_trial()) {
    constexpr std::ptrdiff_t drift = 6;
    table.head.erase(table.head.begin() + drift);
    table.sides.erase(drift, 1);
    std::ranges::for_each(table.rows, [](Row& row) { row.erase(row.begin() + drift); });
  }
  return table;
}

/// The noteworthy ones first.
Changes changes_about(const UpgradeSummary& upgrade, Question question) {
  Changes changes;
  for (const Change& change : upgrade.changes) {
    if (change.question == question) {
      changes.push_back(&change);
    }
  }
  std::stable_partition(changes.begin(), changes.end(),
                        [](auto* change) { return is_noteworthy(*change); });
  return changes;
}

Topic topic_of(Question question) {
  return question == Question::program ? Topic::program : Topic::interference;
}

}  // namespace

Section answer_section(const Report& report, Question question) {
  const UpgradeSummary& upgrade = report.upgrade.value();
  const Changes own = changes_about(upgrade, question);
  const char* const asked = question == Question::program
                                ? "Did the program itself change? "
                                : "Did a profiler's interference change? ";
  // A fleet does not list the checks that it passed.
  const Changes counted_ones = upgrade.fleet ? changes_where(own, is_noteworthy) : own;
  Prose prose = answer_passages(own, upgrade.tries_several());
  const char* const if_empty = !upgrade.fleet && rules_out_interference(report, question)
                                   ? "nothing is found on either side"
                                   : "none";
  prose.push_back({upgrade.fleet ? "In all" : "All checks",
                   counted_ones.empty() ? if_empty : tally_of(counted_ones)});
  return {topic_of(question),
          asked + answer_from(own, quiet_answer(report, question, own), upgrade.is_trial()),
          {std::move(prose)}};
}

Sections change_tables(const UpgradeSummary& upgrade, Question question) {
  // So many keep a ticket within what a forge accepts.
  constexpr std::ptrdiff_t most_in_brief = 50;
  const Changes changes = changes_about(upgrade, question);
  const auto quiet = std::partition_point(changes.begin(), changes.end(),
                                          [](auto* change) { return is_noteworthy(*change); });
  const auto rest = changes.begin() + std::min(quiet - changes.begin(), most_in_brief);
  Table brief = changes_table(upgrade, {changes.begin(), rest});
  if (rest != quiet) {
    brief.notes.push_back(fmt::format("and {} more in --details", quiet - rest));
  }
  const std::string about = question == Question::program ? "the program" : "interference";
  return {{.topic = topic_of(question),
           .title = "Changes in " + about,
           .blocks = {std::move(brief)},
           .weight = Weight::background},
          {.topic = topic_of(question),
           .title = "More changes in " + about,
           .blocks = {further_roots(changes, upgrade.tries_several()),
                      changes_table(upgrade, {rest, quiet})},
           .weight = Weight::detail},
          {.topic = Topic::breakdown,
           .title = (rest == changes.begin() ? "Checks of " : "Other checks of ") + about,
           .blocks = {changes_table(upgrade, {quiet, changes.end()})},
           .weight = Weight::detail}};
}

}  // namespace cuperturb::outline
