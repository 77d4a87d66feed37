// A policy file has one rule on each line. Both functions throw InputError, which names the line.
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <set>

#include "analysis/read/file_content.hpp"
#include "analysis/read/logs/text.hpp"
#include "analysis/read/stored/documents.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

/// Whether nothing is left of a line, or only a comment.
bool has_no_words(std::string_view line) {
  return trimmed(line).empty() || trimmed(line).front() == '#';
}

/// Quotes keep spaces and # in a word.
std::string take_word(std::string_view& line) {
  line = trimmed(line);
  std::string word;
  while (!line.empty() && line.find_first_of(" \t#") != 0) {
    const bool is_quoted = line.front() == '"' || line.front() == '\'';
    const std::size_t last = is_quoted ? line.find(line.front(), 1) : 0;
    if (last == std::string_view::npos) {
      throw InputError("a quote is not closed");
    }
    word += is_quoted ? line.substr(1, last - 1) : line.substr(0, 1);
    line.remove_prefix(last + 1);
  }
  return word;
}

/// "40%" and "1.4x" both give 1.4.
double ratio_in(const std::string& word) {
  // "2,5%" has a decimal comma, but "1,000%" could be read both ways.
  const std::size_t comma = word.find(',');
  const bool is_ambiguous =
      comma != std::string::npos && word.find_first_not_of("0123456789", comma + 1) == comma + 4;
  const std::string text = is_ambiguous ? word : boost::replace_first_copy(word, ",", ".");
  const char* const first = text.data() + (text.starts_with('+') ? 1 : 0);
  const char* const end = text.data() + text.size();
  double value = 0;
  const std::string unit = lower_case({std::from_chars(first, end, value).ptr, end});
  const double ratio = unit == "%" ? 1 + value / 100 : unit == "x" || unit == "×" ? value : 0;
  if (!std::isfinite(ratio) || ratio <= 1) {
    throw InputError(fmt::format("'{}' is not an increase such as 12.5% or 3x", word));
  }
  return ratio;
}

std::optional<FindingKind> accepted_kind(const std::string& word) {
  const std::string name = lower_case(word);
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
  const std::string key = lower_case(word.substr(0, equals));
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

void add_rule(Policy& policy, std::string_view line, const std::string& place) {
  if (line.find('\0') != std::string_view::npos) {
    throw InputError("this is not text");
  }
  if (has_no_words(line)) {
    return;
  }
  const std::string verb = take_word(line);
  PolicyRule rule{place};
  if (lower_case(verb) == "threshold") {
    rule.threshold = ratio_in(take_word(line)) - 1;
  } else if (lower_case(verb) == "accept") {
    rule.kind = accepted_kind(take_word(line));
  } else {
    throw InputError(
        fmt::format("a rule begins with 'threshold' or 'accept', not with '{:.40}'", verb));
  }
  std::set<std::string> given;
  while (!has_no_words(line)) {
    const std::string word = take_word(line);
    if (lower_case(word) == "because") {
      rule.reason = trimmed(line);
      break;
    }
    add_condition(rule, word, given);
  }
  if (rule.threshold && rule.workload == "*" && rule.profiler == "*" && rule.subject == "*" &&
      rule.nodes.empty()) {
    policy.general_threshold = *rule.threshold;
  } else {
    policy.rules.push_back(std::move(rule));
  }
}

}  // namespace

Policy parse_policy(std::string bytes, const std::string& file_name) {
  std::string text = decoded_text(std::move(bytes));
  // Word processors and wikis curl quotes.
  for (const auto& [curled, straight] :
       {std::pair("“", "\""), {"”", "\""}, {"‘", "'"}, {"’", "'"}}) {
    boost::replace_all(text, curled, straight);
  }
  Policy policy;
  for_each_line(text, [&](const TextLine& line) {
    const std::string place = fmt::format("{}:{}", file_name, line.number);
    try {
      add_rule(policy, line.text, place);
    } catch (const InputError& problem) {
      throw InputError(place + ": " + problem.what());
    }
  });
  return policy;
}

Policy read_policy_file(const std::filesystem::path& file) {
  constexpr std::size_t longest_policy = 1 << 20;
  std::string bytes = read_file(file, longest_policy + 1);
  if (bytes.size() > longest_policy) {
    throw InputError(file.string() + " is too long to be a policy");
  }
  return parse_policy(std::move(bytes), file.string());
}

}  // namespace cuperturb
