// Numbers as programs print them, in any locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "analysis/read/regex.hpp"

namespace cuperturb {

/// The first group of a match in `line`, with what the pattern left out of the same number: it may
/// have matched only the 050 of 1,050. Empty if that is a part of something else, such as 1:23.4.
std::string whole_figure(std::string_view line, const Match& match);

/// Those of one run's figures that can be read whole. Together they show what a comma means.
std::vector<double> printed_numbers(const std::vector<std::string>& figures);

}  // namespace cuperturb
