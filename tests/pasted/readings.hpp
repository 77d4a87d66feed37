// What the readers make of a text, in a form that tests can compare.
#pragma once

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <string>

#include "analysis/read/file_content.hpp"
#include "analysis/read/readers.hpp"
#include "tests/analysis/refusal.hpp"

namespace cuperturb::testing {

inline std::string historic(const std::string& name) {
  return read_file(std::filesystem::path(HISTORIC_FOLDER) / name);
}

inline ImportedTrace read_pasted(const std::string& text) {
  return read_trace_file({.origin = "pasted", .bytes = text});
}

inline Timeline timeline_in(const std::string& text) {
  return read_pasted(text).processes.at(0).timeline;
}

inline auto refuses(const std::string& text, const std::string& words) {
  return is_refused([&] { read_pasted(text); }, words);
}

inline bool warns(const ImportedTrace& trace, const std::string& words) {
  return contains(boost::join(trace.warnings, "\n"), words);
}

/// Everything that was read.
inline std::string reading_of(const std::string& text) {
  const ImportedTrace trace = read_pasted(text);
  std::string all = fmt::format("{} {} '{}' {}\n{}\n{}\n", trace.format, trace.tool_version,
                                trace.gpu, trace.is_incomplete, fmt::join(trace.remarks, " "),
                                fmt::join(trace.warnings, " "));
  if (const auto& test = trace.overlap_test) {
    all += fmt::format("{} {} {} {} {} {}", test->copy_ns, test->kernel_ns, test->in_turn_ns,
                       test->streamed_ns, test->streams, test->expected_ns.value_or(-1));
  }
  for (const ImportedProcess& process : trace.processes) {
    for (const Operation& work : process.timeline.operations) {
      all += fmt::format("{} {} {} {} {} {} {}\n", process.timeline.names[work.name],
                         static_cast<int>(work.kind), static_cast<int>(work.direction), work.start,
                         work.end, work.stream, work.amount);
    }
    for (const HostCall& call : process.timeline.calls) {
      all += fmt::format("{} {} {}\n", call.correlation, call.duration(), call.flags);
    }
  }
  return all;
}

inline std::string replaced(const std::string& text, const std::string& from,
                            const std::string& to) {
  return boost::replace_all_copy(text, from, to);
}

/// For ASCII.
inline std::string as_utf16(const std::string& text, bool big_endian) {
  std::string wide;
  for (const char character : text) {
    wide += big_endian ? std::string{'\0', character} : std::string{character, '\0'};
  }
  return wide;
}

// The logs below are made up, in the shape of published ones.
inline const std::string profile_heading =
    "# CUDA_PROFILE_LOG_VERSION 2.0\n"
    "# CUDA_DEVICE 1 Example GPU\n"
    "# CUDA_CONTEXT 1\n"
    "# TIMESTAMPFACTOR 14e0000000000000\n";

inline const std::string plain_rows =
    "memcpyHtoD,2.500,11.000\n"
    "_Z1kPf,1008.250,6.000,0.500\n"
    "memset32_aligned1D,1.000,4.000\n"
    "memcpyDtoHasync,3.125,2.000\n";

inline const std::string plain_table =
    profile_heading + "method,gputime,cputime,occupancy\n" + plain_rows;

inline const std::string full_table =
    profile_heading +
    "gpustarttimestamp,gpuendtimestamp,method,gputime,cputime,gridsizeX,gridsizeY,"
    "threadblocksizeX,threadblocksizeY,threadblocksizeZ,dynsmemperblock,regperthread,occupancy,"
    "streamid,memtransfersize\n"
    "124b9e484b6f0000,124b9e484b6f1388,memcpyHtoDasync,5.000,3.000,,,,,,,,,2,4096\n"
    "124b9e484b6f03e8,124b9e484b6f2af8,_Z1kPf,10.000,6.500,20,2,64,2,1,1025,16,0.250,3\n";

}  // namespace cuperturb::testing
