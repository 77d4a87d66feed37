// The findings on one profiler, or between two traces.
#pragma once

#include <string>
#include <vector>

#include "analysis/study/study.hpp"
#include "tool/formats/outline/parts.hpp"

namespace cuperturb::outline {

bool is_about_speed(FindingKind kind);

std::vector<const Finding*> with_status(Findings findings, Status status);
bool rules_out(Findings findings, FindingKind kind);
/// The gravest of their statuses.
Status verdict_of(Findings findings);
/// Ends a headline: "." or "; 2 checks are inconclusive."
std::string open_checks_text(Findings findings);

/// "47% slower", "20% faster", "3.94× as long"
std::string speed_text(double ratio);

/// A large change of speed that is neither found nor ruled out, with its interval: "a step changed
/// by +31% (-2 to +75)". Empty if there is none. No headline may say "no change" above it.
std::string unproven_change(Findings findings);

/// The evidence that is worth a row.
std::vector<Evidence> telling_evidence(Findings findings);
/// The first that a finding has.
Picture picture_of(Findings findings, const char* reference_title, const char* profiled_title);
/// What was found, and what to try.
Prose found_passages(Findings findings);
/// The checks that found nothing.
Prose other_checks(Findings findings);

/// For --details: why each check that found nothing is ruled out, or does not apply.
Section reasons_section(Findings findings, const std::string& title);

}  // namespace cuperturb::outline
