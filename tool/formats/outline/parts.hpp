// The parts of an outline. A block or section with nothing to say is left out.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tool/formats/outline.hpp"

namespace cuperturb::outline {

using Findings = std::span<const Finding>;

Sections experiment_sections(const Report& report);
Sections suite_sections(const Report& report);
Sections one_trace_sections(const Report& report);
Sections two_traces_sections(const Report& report);
Sections upgrade_sections(const Report& report);

Sections explanation_sections(const Report& report);
/// The causes, and what a timeline cannot show.
Section causes_section(const Report& report, const std::string& title);
Section kernel_questions_section(const Report& report);
Sections breakdown_sections(const Report& report);
Section warnings_section(const Report& report);

/// The rows of one scope that take the most time in one trace.
Table top_rows_table(const Report& report, Scope scope);
/// For one profiler's findings, the program's time and what was found on each rank.
Table ranks_table(Findings findings);
/// In a few passages, and then as tables of every check.
Section answer_section(const Report& report, Question question);
Sections change_tables(const UpgradeSummary& upgrade, Question question);
/// Of a trial: the totals and what changed, with a column for each driver.
Table drivers_table(const UpgradeSummary& upgrade);
Section trial_origin(const UpgradeSummary& upgrade);
/// What a result was measured on.
Section setting_section(const Setting& setting);

}  // namespace cuperturb::outline
