#pragma once

#include "analysis/model/verdict.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

/// Puts a study into words, and draws it as far as `views` asks.
Report report_of(Study study, ViewDetail views = ViewDetail::none);

/// `settling_command` is empty in an experiment.
Finding finding_of(const Verdict& verdict, const Judgement& judgement,
                   const std::string& settling_command = "");

/// What to try against a finding. Only advice may know a profiler by its name; verdicts rest on
/// evidence alone.
std::string advice_for(FindingKind kind, const Profiler& profiler);

}  // namespace cuperturb
