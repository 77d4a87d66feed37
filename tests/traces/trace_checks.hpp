// The recorded traces, made-up ones, and ways to alter either.
#pragma once

#include <cstdlib>
#include <functional>

#include "analysis/read/profiles/import_trace.hpp"
#include "analysis/study/traces/compare_traces.hpp"
#include "analysis/study/traces/native_source.hpp"
#include "analysis/study/traces/trace_report.hpp"
#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {

inline std::filesystem::path own(const std::string& name) {
  const char* const ending = name.starts_with("nsys") ? ".sqlite" : ".json.gz";
  return std::filesystem::path(TRACES_FOLDER) / "own" / (name + ending);
}

inline std::filesystem::path historic(const std::string& name) {
  const char* const ending = name.starts_with("streams") ? ".txt" : ".log";
  return std::filesystem::path(TRACES_FOLDER) / "historic" / (name + ending);
}

inline std::filesystem::path public_traces() {
  const char* const chosen = std::getenv("CUPERTURB_SHARED_DATA");
  return std::filesystem::path(chosen != nullptr ? chosen : DEFAULT_SHARED_DATA) / "public";
}

/// What a tracer would have seen of the script.
inline ImportedTrace trace_of(const Script& script, const Conditions& conditions = {}) {
  return as_imported({run_script(script, traced(conditions)).traces, {}});
}

inline ImportedTrace altered(ImportedTrace trace, const std::function<void(Timeline&)>& alter) {
  for (ImportedProcess& process : trace.processes) {
    alter(process.timeline);
  }
  return trace;
}

inline void drop_calls(Timeline& timeline) {
  timeline.calls.clear();
  timeline.can_tell.host_calls = false;
}

/// As if the GPU's clock were a millisecond behind the host's.
inline void skew_clocks(Timeline& timeline) {
  for (HostCall& call : timeline.calls) {
    call.begin += millisecond;
    call.end += millisecond;
  }
}

inline Report reported(ImportedTrace trace) {
  return report_on(Trace(std::move(trace), "trace"));
}

inline Report compared(ImportedTrace before, ImportedTrace after) {
  return compare_traces(Trace(std::move(before), "before"), Trace(std::move(after), "after"), {});
}

/// The kinds that are found, in order, separated by spaces.
inline std::string found_in(const Report& report) {
  std::string names;
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::found) {
      names.append(names.empty() ? "" : " ").append(name_of(finding.kind));
    }
  }
  return names;
}

inline Check mentions(const std::vector<std::string>& texts, const std::string& part) {
  Check check(std::ranges::any_of(texts, [&](auto& text) { return contains(text, part); }));
  for (const std::string& text : texts) {
    check.message() << "\n  " << text;
  }
  return check;
}

inline Evidence evidence_on(const Report& report, FindingKind kind, const std::string& metric) {
  const std::vector<Evidence>& all = finding_of(report, kind).evidence;
  const auto evidence = std::ranges::find(all, metric, &Evidence::metric);
  BOOST_TEST_REQUIRE((evidence != all.end()), "no evidence on " << metric);
  return *evidence;
}

}  // namespace cuperturb::testing
