// The recorded traces, made-up ones, and ways to alter either.
#pragma once

#include <cstdlib>
#include <functional>
#include <map>

#include "analysis/measure/gpu_work.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/report/report.hpp"
#include "analysis/study/traces/traces.hpp"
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

/// What a tracer would have seen of the script: the calls in the recorder's ids, streams and names.
inline ImportedTrace trace_of(const Script& script, const Conditions& conditions = {}) {
  Run run = run_script(script, traced(conditions));
  const Timeline& host = witness_trace(run).timeline;
  const ProcessTrace& recorder = recorder_trace(run);
  const Trace linked = link_by_order(host, recorder.timeline);
  Timeline timeline = recorder.timeline;
  timeline.can_tell.host_calls = true;
  timeline.calls = host.calls;
  std::map<std::uint64_t, std::uint64_t> streams;
  for (std::size_t index = 0; index < host.calls.size(); ++index) {
    if (const Operations work = linked.work_of(host.calls[index]); !work.empty()) {
      timeline.calls[index].correlation = work.front()->correlation;
      streams.try_emplace(stream_of(host.calls[index]), work.front()->stream);
    }
  }
  for (HostCall& call : timeline.calls) {
    call.api = timeline.names.intern(host.names[call.api]);
    call.kernel = timeline.names.intern(host.names[call.kernel]);
    call.stream = streams[stream_of(call)];
  }
  const std::string gpu = timeline.devices.empty() ? "" : timeline.devices.front().name;
  return {.format = native_format,
          .gpu = gpu,
          .processes = {{recorder.pid, {}, recorder.arguments, std::move(timeline)}}};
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
  return report_of(study_trace(std::make_shared<const Profile>(std::move(trace), "trace")));
}

inline Report compared(ImportedTrace before, ImportedTrace after) {
  return report_of(study_traces(std::make_shared<const Profile>(std::move(before), "before"),
                                std::make_shared<const Profile>(std::move(after), "after"), {}));
}

inline Report compare_traces(const std::filesystem::path& before,
                             const std::filesystem::path& after) {
  return report_of(study_traces(open_profile(before, {}), open_profile(after, {}), {}));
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
