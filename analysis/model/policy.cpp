#include "analysis/model/policy.hpp"

#include <fnmatch.h>

#include <cmath>

namespace cuperturb {
namespace {

bool fits_pattern(const std::string& text, const std::string& pattern) {
  if (pattern == "*" || pattern.find('*') == std::string::npos) {
    return pattern == "*" || pattern == text;
  }
  // Names of kernels hold brackets, so only the star is special.
  std::string escaped;
  for (const char letter : pattern) {
    escaped += letter == '[' || letter == '?' || letter == '\\' ? "\\" : "";
    escaped += letter;
  }
  return fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

bool rule_covers(const PolicyRule& rule, const std::string& workload, const std::string& profiler,
                 const std::string& subject, const std::string& node) {
  return (rule.nodes.empty() || rule.nodes.contains(node)) &&
         fits_pattern(workload, rule.workload) && fits_pattern(profiler, rule.profiler) &&
         fits_pattern(subject, rule.subject);
}

}  // namespace

double Policy::threshold_for(const FigureKey& figure, const std::string& subject,
                             const std::string& node) {
  double threshold = general_threshold;
  for (PolicyRule& rule : rules) {
    if (rule.threshold && rule_covers(rule, figure.workload, figure.profiler, subject, node)) {
      rule.has_matched = true;
      threshold = *rule.threshold;
    }
  }
  return threshold;
}

void Policy::review(JudgedChange& change) {
  Message outgrown;
  for (PolicyRule& rule : rules) {
    if (rule.threshold || rule.kind.value_or(change.finding) != change.finding ||
        !rule_covers(rule, change.workload, change.profiler, change.subject, change.node)) {
      continue;
    }
    rule.has_matched = true;
    if (rule.bound && !change.figure) {
      outgrown = {Reason::bound_needs_a_figure, rule.place};
    } else if (rule.bound && std::exp(change.harm) > rule.bound) {
      outgrown = {Reason::past_the_bound, Ratio{*rule.bound}, rule.place};
    } else {
      change.accepted = rule.reason.empty() ? rule.place : rule.reason;
    }
  }
  if (outgrown && !change.accepted) {
    change.sentences.push_back(outgrown);
  }
}

}  // namespace cuperturb
