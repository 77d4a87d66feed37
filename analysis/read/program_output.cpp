#include "analysis/read/program_output.hpp"

#include <fmt/format.h>
#include <boost/container_hash/hash.hpp>
#include <fstream>
#include <map>
#include <set>
#include "analysis/model/lists.hpp"
#include "analysis/read/file_content.hpp"
#include "analysis/read/printed_number.hpp"
#include "analysis/read/regex.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/read/stored/json_document.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace storage {

struct KeptFigures {
  std::string pattern;
  std::vector<double> values;
};

static void describe(Document& document, KeptFigures& figures) {
  document.field("pattern", figures.pattern);
  document.field("values", figures.values);
}

}  // namespace storage

namespace {

namespace fs = std::filesystem;

Regex pattern_of(const Metric& metric) {
  Regex pattern(metric.pattern, fmt::format("metric '{}'", metric.name));
  if (pattern.group_count() == 0) {
    throw InputError(fmt::format(
        "metric '{}': put the number in parentheses, as in 'took ([0-9.]+)'", metric.name));
  }
  return pattern;
}

void collect_figures(const fs::path& file, const Regex& pattern,
                     std::vector<std::string>& figures) {
  std::ifstream stream(file, std::ios::binary);
  for (std::string line; std::getline(stream, line);) {
    line = plain_line(line);
    // A progress bar redraws itself after a carriage return.
    for (std::string_view rest = line; !rest.empty();) {
      const std::string_view drawn = rest.substr(0, rest.find('\r'));
      rest.remove_prefix(std::min(rest.size(), drawn.size() + 1));
      for (const Match& match : pattern.all_in(drawn)) {
        figures.push_back(whole_figure(drawn, match));
      }
    }
  }
}

/// Threads print in any order, progress bars any number of times, and units change with figures.
std::size_t wording_of(std::string_view text) {
  constexpr std::size_t longest_unit = 3;
  const bool is_empty = text.empty();
  std::set<std::string_view> words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n=:,"));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (word.size() > longest_unit && word.find_first_of("0123456789/") == word.npos) {
      words.insert(word);
    }
  }
  std::size_t wording = is_empty ? 0 : 1;
  boost::hash_range(wording, words.begin(), words.end());
  return wording;
}

}  // namespace

std::string plain_line(std::string_view line) {
  constexpr std::size_t longest_row = 64;
  static const Regex invisible(R"(^\xEF\xBB\xBF|\x1B\[[0-9;]*[mK])");
  std::string plain;
  std::size_t row = 0;
  for (const char letter : invisible.replace(line, "")) {
    row = plain.ends_with(letter) ? row + 1 : 1;
    if (row <= longest_row) {
      plain += letter;
    }
  }
  return plain;
}

Output read_output(const fs::path& run_folder) {
  static const Regex nan(R"((?<![\w/.-])-?(nan|NaN|NAN|inf|Inf)(?![\w/-]))");
  static const Regex report(R"((^|\n)(Generated:\s++(?!No reports)|==PROF== Report: ))");
  Output output{.wording = 0};
  for (const char* name : {stdout_file_name, stderr_file_name}) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(run_folder / name, error);
    std::string text(error ? 0 : std::min<std::uintmax_t>(size, most_output_bytes), '\0');
    std::ifstream file(run_folder / name, std::ios::binary);
    file.seekg(-std::ssize(text), std::ios::end).read(text.data(), std::ssize(text));
    output.has_nan |= nan.is_in(text);
    output.announces_report |= report.is_in(text);
    if (error || size > text.size()) {
      output.wording.reset();
    } else if (output.wording) {
      boost::hash_combine(*output.wording, wording_of(text));
    }
  }
  return output;
}

Metric parse_metric(const std::string& text) {
  static const Regex form("^([^=:]+)(:higher|:lower)?=");
  const Match head = form.search(text);
  if (head.empty()) {
    throw InputError(fmt::format("metric '{}' is not NAME=REGEX or NAME:higher=REGEX", text));
  }
  Metric metric{std::string(head[1]), text.substr(head[0].size()), head[2] == ":higher"};
  pattern_of(metric);
  return metric;
}

PrintedFigures read_metric(const fs::path& run_folder, const Metric& metric) {
  const fs::path kept = run_folder / printed_file_name;
  std::error_code error;
  const bool was_cut = fs::exists(kept, error);
  if (was_cut) {
    for (auto& each : storage::read_document<std::vector<storage::KeptFigures>>(kept)) {
      if (each.pattern == metric.pattern) {
        return {std::move(each.values)};
      }
    }
  }
  const Regex pattern = pattern_of(metric);
  std::vector<std::string> figures;
  for (const auto& folder : {run_folder, run_folder / load_client_folder_name}) {
    collect_figures(folder / stdout_file_name, pattern, figures);
    collect_figures(folder / stderr_file_name, pattern, figures);
  }
  return {printed_numbers(figures), was_cut};
}

std::string printed_document(const fs::path& run_folder, std::span<const Metric> metrics) {
  constexpr std::size_t most_values = 50'000;
  std::vector<storage::KeptFigures> all;
  for (const Metric& metric : metrics) {
    all.push_back({metric.pattern, thinned(read_metric(run_folder, metric).values, most_values)});
  }
  return storage::stored(all).dump() + "\n";
}

}  // namespace cuperturb
