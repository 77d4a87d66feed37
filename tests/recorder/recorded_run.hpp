// Runs a program under the real recorder and the CUPTI double, and reads what it left.
#pragma once

#include <boost/test/unit_test.hpp>
#include <string>
#include <vector>

#include "analysis/read/native/native_trace.hpp"
#include "cuperturb/environment.hpp"
#include "tests/recorder/recorded_program.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {

struct RecordedRun {
  CommandResult result;
  std::vector<ProcessTrace> traces;  ///< The recorder's, oldest first.
  std::vector<ProcessTrace> witness_traces;

  [[nodiscard]] const ProcessTrace& trace() const {
    BOOST_TEST_REQUIRE(traces.size() == 1U, traces.size() << " traces; stderr: " << result.err);
    return traces.front();
  }
  [[nodiscard]] const Timeline& timeline() const { return trace().timeline; }
};

/// `variables` override the defaults: both injection variables, and the double as CUPTI.
inline RecordedRun record(const std::vector<std::string>& command, Variables variables = {}) {
  const ScratchFolder folder;
  variables.insert({{"CUDA_INJECTION64_PATH", RECORDER},
                    {"NVTX_INJECTION64_PATH", RECORDER},
                    {environment::cupti_path, FAKE_CUPTI},
                    {environment::trace_dir, folder.path()}});
  RecordedRun run{run_command(command, variables), {}, {}};
  TraceFolder found = read_trace_folder(folder.path());
  BOOST_TEST(found.unreadable.empty());
  for (ProcessTrace& trace : found.traces) {
    (trace.source == format::Source::recorder ? run.traces : run.witness_traces)
        .push_back(std::move(trace));
  }
  return run;
}

inline RecordedRun record_scenario(const std::string& scenario, const Variables& variables = {}) {
  return record({RECORDED_PROGRAM, scenario}, variables);
}

/// Empty if the trace has no such notice.
inline std::string notice_text(const ProcessTrace& trace, format::NoticeCode code) {
  const Notice* const notice = trace.find_notice(code);
  return notice != nullptr ? notice->text : "";
}

inline void check_program_unharmed(const RecordedRun& run, const std::string& output = "") {
  BOOST_TEST(run.result.status == recorded_program::exit_status);
  BOOST_TEST(run.result.out == output);
  BOOST_TEST(run.result.err == "");
}

inline void check_complete(const ProcessTrace& trace) {
  BOOST_TEST(trace.notices.size() == 2U);
  BOOST_TEST(notice_text(trace, format::NoticeCode::cupti_loaded) != "");
  BOOST_TEST(notice_text(trace, format::NoticeCode::attached) != "");
  BOOST_TEST(!trace.cut_short());
  BOOST_TEST(!trace.damaged);
  BOOST_TEST(trace.lost_records == 0U);
}

}  // namespace cuperturb::testing
