// Options that several commands take.
#pragma once

#include <filesystem>
#include <optional>

#include "cuperturb/analyze.hpp"
#include "tool/cli/command_line.hpp"
#include "tool/formats/formats.hpp"
#include "tool/formats/gate.hpp"

namespace cuperturb {

Option output_option();
Option format_option();
Option listing_format_option();
Option details_option();
Option threshold_option();
Option policy_option();
Option metric_option();
Option fail_on_option(bool with_upgrade_kinds = false);

/// These throw InputError.
std::optional<std::filesystem::path> requested_output(const CommandLine& line);
Format requested_format(const CommandLine& line);
/// For what prints no report, and so only text or JSON. `asker` is such as "--dry-run".
Format requested_listing_format(const CommandLine& line, const std::string& asker);
/// With the views that the format needs.
AnalysisOptions requested_analysis(const CommandLine& line);
/// The rest of the options is stored with the result.
AnalysisOptions analysis_after_runs(const CommandLine& line);
Gate requested_gate(const CommandLine& line);

}  // namespace cuperturb
