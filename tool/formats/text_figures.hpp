// The table and the picture of the text report.
#pragma once

#include <string>
#include <vector>

#include "cuperturb/report.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb {

/// The metric, the two values and the change.
TableRow evidence_row(const Evidence& evidence);

/// One row for each piece of evidence; a repeated row is shown once.
std::string evidence_table(const std::vector<Evidence>& rows);

/// The two timelines side by side, on one scale.
std::string picture_text(const BurstPicture& picture);

std::string timeline_table(const TimelineSummary& timeline);

}  // namespace cuperturb
