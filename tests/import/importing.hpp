// What the tests of the readers share.
#pragma once

#include <boost/test/unit_test.hpp>
#include <string>

#include "analysis/read/file_content.hpp"
#include "analysis/read/readers.hpp"
#include "tests/analysis/refusal.hpp"
#include "tests/import/made_up_trace.hpp"
#include "tests/import/writers.hpp"

namespace cuperturb::testing {

struct Importing {
  /// Saves the bytes as `file`, and reads that.
  [[nodiscard]] ImportedTrace saved(const std::string& bytes) const {
    write_file(file, bytes);
    return import_trace(file);
  }

  [[nodiscard]] boost::test_tools::assertion_result refuses(const std::string& bytes,
                                                            const std::string& words) const {
    return is_refused([&] { return saved(bytes); }, words);
  }

  ScratchFolder folder;
  std::filesystem::path file = folder / "trace";
};

inline Timeline only_timeline(ImportedTrace trace) {
  BOOST_TEST_REQUIRE(trace.processes.size() == 1U);
  return std::move(trace.processes.front().timeline);
}

inline bool warns(const ImportedTrace& trace, const std::string& words) {
  return trace.warnings.size() == 1 && contains(trace.warnings.front(), words);
}

/// A Kineto event of process 1 and thread 1. Times are in microseconds.
inline std::string event(const std::string& category, const std::string& name, int begin,
                         int duration, const std::string& arguments = "") {
  return R"({"ph": "X", "cat": ")" + category + R"(", "name": ")" + name +
         R"(", "pid": 1, "tid": 1, "ts": )" + std::to_string(begin) + R"(, "dur": )" +
         std::to_string(duration) + R"(, "args": {)" + arguments + "}}";
}

inline std::string trace_of(std::initializer_list<std::string> events,
                            const std::string& after = "") {
  std::string list;
  for (const std::string& each : events) {
    list += (list.empty() ? "" : ",\n") + each;
  }
  return R"({"traceEvents": [)" + list + "]" + after + "}";
}

}  // namespace cuperturb::testing
