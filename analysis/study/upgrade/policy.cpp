#include "analysis/study/upgrade/policy.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

constexpr double default_threshold = 0.05;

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

bool is_general_threshold(const PolicyRule& rule) {
  return rule.threshold && rule.workload == "*" && rule.profiler == "*" && rule.subject == "*" &&
         rule.nodes.empty();
}

}  // namespace

bool PolicyRule::covers(const Target& target) const {
  return (nodes.empty() || nodes.contains(target.node)) &&
         fits_pattern(target.workload, workload) && fits_pattern(target.profiler, profiler) &&
         fits_pattern(target.subject, subject);
}

double Policy::general_threshold() const {
  double threshold = default_threshold;
  for (const PolicyRule& rule : rules_) {
    threshold = is_general_threshold(rule) ? *rule.threshold : threshold;
  }
  return override_.value_or(threshold);
}

double Policy::threshold_for(const Target& target) {
  double threshold = general_threshold();
  for (PolicyRule& rule : rules_) {
    if (rule.threshold && !is_general_threshold(rule) && rule.covers(target)) {
      rule.has_matched = true;
      threshold = *rule.threshold;
    }
  }
  return threshold;
}

void Policy::review(Change& change, std::optional<double> harm) {
  std::string outgrown;
  for (PolicyRule& rule : rules_) {
    if (rule.threshold || (rule.kind && name_of(*rule.kind) != change.kind) ||
        !rule.covers({change.workload, change.profiler, change.subject, change.node})) {
      continue;
    }
    rule.has_matched = true;
    const std::string place = fmt::format("{}:{}", file_name_, rule.line);
    if (rule.bound && !harm) {
      outgrown = fmt::format(" {} accepts only a bounded cost, and this has no measure.", place);
    } else if (rule.bound && harm > rule.bound) {
      outgrown =
          fmt::format(" That is past the {} that {} accepts.", change_text(*rule.bound), place);
    } else {
      change.accepted = rule.reason.empty() ? place : rule.reason;
    }
  }
  change.summary += change.accepted ? "" : outgrown;
}

std::vector<std::string> Policy::warnings() const {
  std::vector<std::string> warnings;
  for (const PolicyRule& rule : rules_) {
    if (!rule.has_matched && !is_general_threshold(rule)) {
      warnings.push_back(
          fmt::format("{}:{}: This rule matches nothing. It is misspelt, or no longer needed.",
                      file_name_, rule.line));
    }
  }
  return warnings;
}

}  // namespace cuperturb
