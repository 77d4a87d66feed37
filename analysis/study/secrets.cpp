#include "analysis/study/secrets.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include "analysis/model/lists.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

constexpr const char* stars = "***";

/// Parts of a text.
using Secrets = std::vector<std::string_view>;

bool is_password_name(std::string_view name) {
  static const Regex form("(?i)(secret|passw(or)?d|passphrase)(?!.*(file|path|dir)$)");
  return form.is_in(name);
}

/// By its last word, so that `--max-new-tokens` and `--tokenizer` are none.
bool is_secret(std::string_view name, std::string_view value) {
  static const Regex form(
      "(?i)(token|(api|access|private|account|auth|license)key|credentials?|authorization|cookie|"
      "signature|(^|[-_.])(key|auth|pass|pwd|pat|sig|jwt|bearer))s?(?<!tokens)([-_]?\\d*)$");
  static const Regex harmless(R"((?i)^(-?\d{0,3}|true|false|yes|no|on|off|none)$)");
  return !value.empty() && (is_password_name(name) || (form.is_in(name) && !harmless.is_in(value)));
}

/// A value ends with the quotes that it or its name began with, or else with its word.
std::string_view value_at(std::string_view rest, std::string_view opening_quote) {
  static const Regex scheme(R"((?i)^(bearer|basic|token) +)");
  static const Regex list(R"re(^[\[(] *(b?\\?["']|\*)[^\])]*)re");
  if (const Match items = list.search(rest); !items.empty()) {
    return items[0].substr(1);
  }
  rest.remove_prefix(rest.starts_with("b'") || rest.starts_with("b\"") ? 1 : 0);
  const std::size_t skipped = rest.starts_with('\\') ? 1 : 0;
  if (rest.find_first_of("\"'", skipped) == skipped) {
    opening_quote = rest.substr(0, skipped + 1);
    rest.remove_prefix(skipped + 1);
  }
  if (const Match word = scheme.search(rest); !word.empty()) {
    rest.remove_prefix(word[0].size());
  }
  return rest.substr(
      0, opening_quote.empty() ? rest.find_first_of(" \t\r\n\"'&;") : rest.find(opening_quote));
}

Secrets secrets_in_text(std::string_view text) {
  static const Regex name(
      R"re((?<![\w.-])(["']?)([\w.-]++)(\\?["'])?( *= *|: *| +(?=[^ -])|(?<=["']), *(?=["'][^-])))re");
  static const Regex self_evident(
      R"(://[^\s/:@]*+:(?!\d+/)([^\s/]+|[^\s@]+)@|://([^\s/:@]{20,}+)@|(?:^|\s)(?:-u|--user)[ =]['"]?[^\s:]++:([^\s'"]+)|)"
      R"((?:^|\s)-u[^\s:=]++:([^\s'"]+)|(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]++)|)"
      R"((?i:<(?:password|secret|token|api[-_]?key)>)([^<]++)|(?i:\b(?:api key|token|password)(?: \w++)?: +)(?=\S*\d)([\w-]{8,}+)|)"
      R"((?:[Bb]earer|BEARER) +([\w.~+/=-]{8,}+)|(?<![\w-])((?:hf_|sk-|gh[oprsu]_|github_pat_|glpat-|)"
      R"(xox[abprs]-|nvapi-|AIza)[\w-]{16,}+|A[KS]IA[A-Z0-9]{16}|eyJ[\w-]{8,}+\.[\w.-]{8,}+))");
  // After a colon, shorter ones are mostly prose.
  constexpr std::size_t shortest_after_colon = 8;
  Secrets secrets;
  for (const Match& match : name.all_in(text)) {
    const std::string_view separator = match[4];
    const bool assigns = separator.find('=') != std::string_view::npos;
    const bool is_field = separator.starts_with(':');
    if ((!assigns && !is_field && !match[2].starts_with('-')) || !is_secret(match[2], stars)) {
      continue;
    }
    const std::string_view value =
        value_at(text.substr(separator.end() - text.begin()), match[3].empty() ? match[1] : "");
    if (is_secret(match[2], value) &&
        (!is_field || value.size() >= shortest_after_colon || is_password_name(match[2]))) {
      secrets.push_back(value);
    }
  }
  for (const Match& match : self_evident.all_in(text)) {
    secrets.push_back(*std::find_if(match.begin() + 1, match.end(),
                                    [](std::string_view group) { return !group.empty(); }));
  }
  return secrets;
}

/// In a command a value is all the rest of its word, or all of the next.
Secrets secrets_in_word(const std::vector<std::string>& words, std::size_t index) {
  static const Regex assignment(R"(^([\w.-]+)=)");
  const std::string_view word = words[index];
  const std::string_view option = index > 0 ? std::string_view(words[index - 1]) : "";
  const Match name = assignment.search(word);
  if (option.starts_with('-') && option.find('=') == option.npos && !word.starts_with("--") &&
      is_secret(option, word)) {
    return {word};
  }
  if ((option == "-u" || option == "--user") && word.find(':') != word.npos) {
    return {word.substr(word.find(':') + 1)};
  }
  Secrets secrets = secrets_in_text(word);
  if (!name.empty() && is_secret(name[1], word.substr(name[0].size()))) {
    secrets.push_back(word.substr(name[0].size()));
  }
  return secrets;
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char letter : text) {
    const bool is_plain =
        std::isalnum(letter) != 0 ||
        std::string_view("-._~").find(static_cast<char>(letter)) != std::string_view::npos;
    encoded +=
        is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return encoded;
}

std::string starred(std::string_view text, Secrets secrets) {
  std::ranges::sort(secrets, {}, [](std::string_view secret) { return secret.data(); });
  std::string result;
  const char* kept = text.begin();
  for (const std::string_view secret : secrets) {
    if (secret.begin() >= kept) {
      result.append(kept, secret.begin()).append(stars);
    }
    kept = std::max(kept, secret.end());
  }
  return result.append(kept, text.end());
}

}  // namespace

std::string masked(std::string text, const std::vector<std::string>& known) {
  // A shorter one would be found inside other words.
  constexpr std::size_t shortest_known = 6;
  for (const std::string& secret : known) {
    if (secret.size() >= shortest_known) {
      boost::replace_all(text, secret, stars);
      boost::replace_all(text, percent_encoded(secret), stars);
    }
  }
  return starred(text, secrets_in_text(text));
}

std::vector<std::string> masked(std::vector<std::string> words) {
  const std::vector<std::string> known = secrets_in(words);
  for (std::size_t index = words.size(); index-- > 0;) {
    words[index] = masked(starred(words[index], secrets_in_word(words, index)), known);
  }
  return words;
}

std::vector<std::string> secrets_in(const std::vector<std::string>& words) {
  std::vector<std::string> secrets;
  for (std::size_t index = 0; index < words.size(); ++index) {
    for (const std::string_view secret : secrets_in_word(words, index)) {
      secrets.emplace_back(secret);
    }
  }
  return secrets;
}

std::vector<std::string> secrets_of(const Experiment& experiment) {
  std::vector<std::string> secrets = secrets_in(experiment.command);
  append(secrets, secrets_in(experiment.ranks.launcher));
  append(secrets, secrets_in({experiment.hooks.prepare, experiment.hooks.load}));
  append(secrets, secrets_in(transformed(experiment.profilers, &Profiler::name)));
  for (const Profiler& profiler : experiment.profilers) {
    append(secrets, secrets_in(profiler.variables));
  }
  return secrets;
}

Suite masked(Suite suite) {
  const std::vector<std::string> known = secrets_in(suite.profilers);
  const auto hide = [&known](std::string& text) { text = masked(std::move(text), known); };
  std::ranges::for_each(suite.profilers, hide);
  std::ranges::for_each(suite.entries, hide, &SuiteEntry::failure);
  return suite;
}

SmallResult masked(SmallResult result) {
  std::vector<std::string> known = secrets_in(result.profilers);
  append(known, secrets_in(transformed(result.workloads, &WorkloadResult::command)));
  const auto hide = [&known](std::string& text) { text = masked(std::move(text), known); };
  hide(result.failure);
  std::ranges::for_each(result.profilers, hide);
  std::ranges::for_each(result.warnings, hide);
  for (WorkloadResult& workload : result.workloads) {
    hide(workload.problem);
    hide(workload.command);
    std::ranges::for_each(workload.profilers, hide, &ProfilerResult::name);
  }
  for (SmallResult& candidate : result.candidates) {
    candidate = masked(std::move(candidate));
  }
  return result;
}

Explanation masked(Explanation explanation) {
  const auto hide = [](std::string& text) { text = masked(std::move(text)); };
  hide(explanation.profiler);
  hide(explanation.clean_command);
  std::ranges::for_each(explanation.conditions, hide);
  std::ranges::for_each(explanation.undecided, hide);
  std::ranges::for_each(explanation.trials, hide, &Explanation::Trial::change);
  return explanation;
}

}  // namespace cuperturb
