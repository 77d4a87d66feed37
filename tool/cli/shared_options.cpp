#include "tool/cli/shared_options.hpp"

#include <fmt/core.h>

#include "analysis/model/names.hpp"
#include "analysis/read/program_output.hpp"
#include "analysis/read/stored/documents.hpp"

namespace cuperturb {
namespace {

constexpr EnumNames<Format, 7> format_names{{{
    {Format::text, "text"},
    {Format::json, "json"},
    {Format::markdown, "markdown"},
    {Format::html, "html"},
    {Format::junit, "junit"},
    {Format::csv, "csv"},
    {Format::perfetto, "perfetto"},
}}};

std::string known_formats() {
  std::string known;
  for (const Format format : format_names.values()) {
    known += fmt::format("{}{}", known.empty() ? "" : ", ", format_names.of(format));
  }
  return known;
}

}  // namespace

Option output_option() {
  return {"output,o", "DIR", "a new or empty folder for the result (cuperturb-out/DATE)"};
}

Option format_option() {
  return {"format", "FORMAT", "what goes to standard output: " + known_formats() + " (text)"};
}

Option listing_format_option() {
  return {"format", "text|json", "what goes to standard output (text)"};
}

Option details_option() {
  return {"details", nullptr, "add tables for each kernel, stream, driver call and NVTX range"};
}

Option threshold_option() {
  return {"threshold", "PCT", "the smallest change that matters, in percent (5)"};
}

Option policy_option() {
  return {"policy", "FILE", "thresholds and accepted changes, for a comparison of drivers"};
}

Option metric_option() {
  return {"metric", "NAME=REGEX",
          "also compare a figure that the program prints, the first group of REGEX; write "
          "NAME:higher=REGEX where more is better",
          true};
}

Option fail_on_option(bool with_upgrade_kinds) {
  return {"fail-on", "KIND,...|any",
          "exit with 1 if one of these is found, with 3 if one is inconclusive: " +
              gate_kinds_text(with_upgrade_kinds),
          true};
}

std::optional<std::filesystem::path> requested_output(const CommandLine& line) {
  const auto folder = line.text("output");
  if (folder && folder->empty()) {
    throw InputError("--output needs the name of a folder");
  }
  return folder;
}

Format requested_format(const CommandLine& line) {
  const std::string name = line.text("format").value_or("text");
  const auto format = format_names.find(name);
  if (!format) {
    throw InputError(fmt::format("unknown format '{}'; the formats are {}", name, known_formats()));
  }
  return *format;
}

Format requested_listing_format(const CommandLine& line, const std::string& asker) {
  const std::string name = line.text("format").value_or("text");
  if (name != "text" && name != "json") {
    throw InputError(fmt::format("{} has no format '{}'; it prints text or json", asker, name));
  }
  return requested_format(line);
}

AnalysisOptions requested_analysis(const CommandLine& line) {
  AnalysisOptions options{line.positive_number("threshold")};
  options.views = views_for(requested_format(line));
  for (const std::string& text : line.all("metric")) {
    options.metrics.push_back(parse_metric(text));
  }
  return options;
}

AnalysisOptions analysis_after_runs(const CommandLine& line) {
  return {
      .threshold_percent = line.has("policy") ? line.positive_number("threshold") : std::nullopt,
      .views = views_for(requested_format(line)),
      .policy = line.text("policy")};
}

Gate requested_gate(const CommandLine& line) {
  Gate gate;
  for (const std::string& list : line.all("fail-on")) {
    gate.add(list);
  }
  return gate;
}

}  // namespace cuperturb
