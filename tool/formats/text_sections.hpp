// The parts of the text report that have a file of their own. Each is empty, or ends with a blank
// line.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "cuperturb/report.hpp"

namespace cuperturb {

/// The width of the labels beside paragraphs.
inline constexpr std::size_t margin = 16;

/// " Where: kernel scale, stream 2."
std::string where_text(const Place& place);

std::string explanations_text(const Report& report);
/// For one profiler's findings, the program's time and what was found on each rank.
std::string ranks_table(std::span<const Finding> findings);

std::string causes_text(const Report& report);
std::string breakdown_tables(const Report& report);

/// Workload against profiler.
std::string suite_table(const Report& report);
std::string suite_footer(const Report& report);

}  // namespace cuperturb
