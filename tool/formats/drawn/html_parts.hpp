// The parts of the page. Each function gives markup in which users' text is already escaped, and
// gives none if it has nothing to show. `most` bounds how much of a long list is shown.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cuperturb/views.hpp"
#include "tool/formats/gate.hpp"
#include "tool/formats/outline.hpp"

namespace cuperturb::drawn {

/// `level` is that of its heading. `figure` goes below the section's own blocks.
std::string section_html(const outline::Section& section, int level, std::size_t most,
                         const std::string& figure = "");
std::string table_html(const outline::Table& table, std::size_t most);
/// Says that `count` more of `noun` are in the JSON only.
std::string left_out_html(std::size_t count, const std::string& noun);

/// `content` is markup.
std::string folded_html(const char* style, const char* summary, const std::string& content);

/// Whether its timelines come right after its headlines.
bool opens_on_timelines(const Report& report);

struct PageFigures {
  std::string opening;  ///< The timelines, if the report opens on them.
  std::string rest;
};

/// All figures of a report, and the evidence on each workload of a suite, in at most `most_bytes`.
PageFigures figures_html(const Report& report, std::size_t most_bytes);

std::string timelines_html(const WorkloadViews& views);
/// The same burst in two arms, for a reader without JavaScript.
std::string picture_html(const outline::Picture& picture);
std::string samples_html(const std::vector<Samples>& all, double threshold_percent,
                         std::size_t most);
std::string affinity_html(const std::vector<AffinityRow>& rows, std::size_t most);
std::string curve_html(const MemoryCurve& curve);

/// "PASS", "FAIL" or "INCONCLUSIVE"
const char* outcome_of(const Report& report, const Gate& gate);
/// An upgrade's outcome, and what was measured when.
std::string outcome_html(const Report& report, const Gate& gate, std::size_t most);
std::string fleet_html(const FleetSummary& fleet, std::size_t most);

}  // namespace cuperturb::drawn
