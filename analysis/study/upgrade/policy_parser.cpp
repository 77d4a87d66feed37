// Reads a policy file: one rule on each line.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "analysis/read/logs/text.hpp"
#include "analysis/study/upgrade/policy.hpp"

namespace cuperturb {
namespace {

/// Takes words off a line. Quotes keep spaces and # in a word.
class PolicyWords {
 public:
  explicit PolicyWords(std::string_view line) : rest_(line) {}

  /// Whether nothing is left, or only a comment.
  [[nodiscard]] bool at_end() const {
    return trimmed(rest_).empty() || trimmed(rest_).front() == '#';
  }

  std::string next() {
    rest_ = trimmed(rest_);
    std::string word;
    while (!rest_.empty() && rest_.find_first_of(" \t#") != 0) {
      const bool is_quoted = rest_.front() == '"' || rest_.front() == '\'';
      const std::size_t last = is_quoted ? rest_.find(rest_.front(), 1) : 0;
      if (last == std::string_view::npos) {
        throw InputError("a quote is not closed");
      }
      word += is_quoted ? rest_.substr(1, last - 1) : rest_.substr(0, 1);
      rest_.remove_prefix(last + 1);
    }
    return word;
  }

  [[nodiscard]] std::string rest() const { return std::string(trimmed(rest_)); }

 private:
  std::string_view rest_;
};

/// "40%" and "1.4x" both give 1.4.
double ratio_in(const std::string& word) {
  // "2,5%" has a decimal comma, but "1,000%" could be read both ways.
  const std::size_t comma = word.find(',');
  const bool is_ambiguous =
      comma != std::string::npos && word.find_first_not_of("0123456789", comma + 1) == comma + 4;
  const std::string text = is_ambiguous ? word : boost::replace_first_copy(word, ",", ".");
  const char* const first = text.data() + (text.starts_with('+') ? 1 : 0);
  double value = 0;
  const std::string unit = boost::to_lower_copy(std::string(
      std::from_chars(first, text.data() + text.size(), value).ptr, text.data() + text.size()));
  const double ratio = unit == "%" ? 1 + value / 100 : unit == "x" || unit == "×" ? value : 0;
  if (!std::isfinite(ratio) || ratio <= 1) {
    throw InputError(fmt::format("'{}' is not an increase such as 12.5% or 3x", word));
  }
  return ratio;
}

std::optional<FindingKind> accepted_kind(const std::string& word) {
  const std::string name = boost::to_lower_copy(word);
  const auto kind = finding_kind_named(name);
  if (!kind && name != "any") {
    throw InputError(fmt::format(
        "'accept' takes a kind of finding, such as regression, serialization or any, and not '{}'",
        word));
  }
  return kind;
}

void add_condition(PolicyRule& rule, const std::string& word, std::set<std::string>& given) {
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == word.size()) {
    throw InputError(fmt::format(
        "'{}' is not KEY=VALUE; put a value with spaces in quotes, and a reason after 'because'",
        word));
  }
  const std::string key = boost::to_lower_copy(word.substr(0, equals));
  const std::string value = word.substr(equals + 1);
  if (!given.insert(key).second) {
    throw InputError(fmt::format("'{}' is given twice; write a rule for each", key));
  }
  if (key == "workload") {
    rule.workload = value;
  } else if (key == "profiler") {
    rule.profiler = value;
  } else if (key == "subject") {
    rule.subject = value;
  } else if (key == "nodes") {
    rule.nodes = hosts_in(value);
  } else if (key == "up-to" && !rule.threshold) {
    rule.bound = ratio_in(value);
  } else {
    throw InputError(fmt::format("this rule has no key '{}'; it has workload, profiler, subject{}",
                                 key, rule.threshold ? " and nodes" : ", nodes and up-to"));
  }
}

/// Absent for a comment.
std::optional<PolicyRule> rule_on(const TextLine& line) {
  if (line.text.find('\0') != std::string_view::npos) {
    throw InputError("this is not text");
  }
  PolicyWords words(line.text);
  if (words.at_end()) {
    return std::nullopt;
  }
  const std::string verb = words.next();
  PolicyRule rule{.line = line.number};
  if (boost::to_lower_copy(verb) == "threshold") {
    rule.threshold = ratio_in(words.next()) - 1;
  } else if (boost::to_lower_copy(verb) == "accept") {
    rule.kind = accepted_kind(words.next());
  } else {
    throw InputError(
        fmt::format("a rule begins with 'threshold' or 'accept', not with '{:.40}'", verb));
  }
  std::set<std::string> given;
  while (!words.at_end()) {
    const std::string word = words.next();
    if (boost::to_lower_copy(word) == "because") {
      rule.reason = words.rest();
      break;
    }
    add_condition(rule, word, given);
  }
  return rule;
}

}  // namespace

Policy parse_policy(std::string bytes, const std::string& file_name) {
  std::string text = decoded_text(std::move(bytes));
  // Word processors and wikis curl quotes.
  for (const auto& [curled, straight] :
       {std::pair("“", "\""), {"”", "\""}, {"‘", "'"}, {"’", "'"}}) {
    boost::replace_all(text, curled, straight);
  }
  std::vector<PolicyRule> rules;
  for_each_line(text, [&](const TextLine& line) {
    try {
      if (auto rule = rule_on(line)) {
        rules.push_back(std::move(*rule));
      }
    } catch (const InputError& problem) {
      throw InputError(fmt::format("{}:{}: {}", file_name, line.number, problem.what()));
    }
  });
  return {file_name, std::move(rules)};
}

}  // namespace cuperturb
