#include "analysis/read/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>

#include <csignal>
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

constexpr std::uint32_t as_ecmascript =
    PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF | PCRE2_DOLLAR_ENDONLY;
constexpr std::uint32_t most_groups = 9;
constexpr std::uint32_t most_backtracking_kib = 256 * 1024;

/// PCRE2 limits the work at each position of the text. This limits their sum.
struct SearchDeadline {
  std::optional<std::chrono::steady_clock::time_point> began;
  unsigned steps = 0;

  static int check(pcre2_callout_block* /*step*/, void* self) {
    auto& [began, steps] = *static_cast<SearchDeadline*>(self);
    if (++steps % 256 != 0) {
      return 0;
    }
    const auto now = std::chrono::steady_clock::now();
    began = began.value_or(now);
    const bool gives_up = now - *began > std::chrono::seconds(10) ||
                          (now - *began > std::chrono::milliseconds(50) && is_interrupted());
    return gives_up ? PCRE2_ERROR_MATCHLIMIT : 0;
  }

  /// While it runs programs, cuperturb blocks these and takes them when it is ready.
  static bool is_interrupted() {
    sigset_t pending;
    return sigpending(&pending) == 0 &&
           (sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1);
  }
};

/// A pattern that begins with a repeated class would try a row of such characters from each of
/// them, although a match can only begin with the first.
std::string from_the_start_of_a_row(std::string_view pattern) {
  const std::size_t first = std::min(pattern.find_first_not_of('('), pattern.size());
  const std::string_view rest = pattern.substr(first);
  const std::size_t length = rest.starts_with('[')    ? rest.find(']', 2) + 1
                             : rest.starts_with('\\') ? 2
                                                      : 0;
  const std::string_view repeated = rest.substr(0, length);
  const bool is_class = length > 2 ? !repeated.ends_with("\\]") && repeated.rfind('[') == 0
                                   : length == 2 && rest.find_first_of("dwsDWS.", 1) == 1;
  // With any of these a match need not begin with that class, or depends on how much it took.
  constexpr std::array exceptions{"|", ")?", ")*", "){", "\\1", "\\2", "\\k"};
  const auto is_there = [pattern](const char* mark) { return pattern.find(mark) != pattern.npos; };
  const bool is_simple = std::ranges::none_of(exceptions, is_there);
  return is_class && is_simple && rest.substr(length).starts_with('+')
             ? fmt::format("(?:\\G|(?<!{})){}", repeated, pattern)
             : std::string(pattern);
}

PCRE2_SPTR code_units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.data() == nullptr ? "" : text.data());
}

}  // namespace

Regex::Regex(std::string_view pattern, std::string_view origin)
    : name_(fmt::format("{}: '{}'", origin, pattern)) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  const std::string quicker = from_the_start_of_a_row(pattern);
  code_.reset(pcre2_compile(code_units(quicker), quicker.size(), as_ecmascript | PCRE2_AUTO_CALLOUT,
                            &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) {
    std::array<char, 256> reason{};
    pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(reason.data()), reason.size());
    throw InputError(fmt::format("{} is not a regular expression: {}", name_, reason.data()));
  }
}

std::size_t Regex::group_count() const {
  std::uint32_t count = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  return count;
}

Match Regex::search(std::string_view text, std::size_t from) const {
  // Making these anew would take longer than most searches.
  thread_local const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
      pcre2_match_data_create(most_groups + 1, nullptr), pcre2_match_data_free);
  thread_local const std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> limits(
      pcre2_match_context_create(nullptr), pcre2_match_context_free);
  SearchDeadline deadline;
  pcre2_set_callout(limits.get(), SearchDeadline::check, &deadline);
  pcre2_set_heap_limit(limits.get(), most_backtracking_kib);
  const int status =
      pcre2_match(code_.get(), code_units(text), text.size(), from, 0, data.get(), limits.get());
  if (status < 0 && status != PCRE2_ERROR_NOMATCH) {
    throw InputError(fmt::format(
        "{} backtracks too much on a line of {} bytes. Begin it with fixed text, and put no "
        "repetition within another",
        name_, text.size()));
  }
  Match match(status < 0 ? 0 : std::min<std::size_t>(group_count(), most_groups) + 1);
  const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(data.get());
  for (std::string_view& group : match) {
    group = bounds[0] == PCRE2_UNSET ? std::string_view()
                                     : text.substr(bounds[0], bounds[1] - bounds[0]);
    bounds += 2;
  }
  return match;
}

std::vector<Match> Regex::all_in(std::string_view text) const {
  std::vector<Match> matches;
  for (std::size_t from = 0; from <= text.size();) {
    Match match = search(text, from);
    if (match.empty()) {
      break;
    }
    from = match[0].data() - text.data() + std::max<std::size_t>(match[0].size(), 1);
    matches.push_back(std::move(match));
  }
  return matches;
}

std::string Regex::replace(std::string_view text, std::string_view literal) const {
  std::string result;
  const char* kept = text.data();
  for (const Match& match : all_in(text)) {
    result.append(kept, match[0].data()).append(literal);
    kept = match[0].data() + match[0].size();
  }
  return result.append(kept, text.data() + text.size());
}

}  // namespace cuperturb
