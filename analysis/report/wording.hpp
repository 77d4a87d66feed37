// How figures and names appear in sentences.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/model/supervision.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// "2.05 ms"
std::string duration_text(double nanoseconds);
/// "+48%" below a doubling, "3.93×" from there on.
std::string change_text(double ratio);
/// "+48% (+35 to +62)"
std::string change_text(double ratio, double low, double high);
/// "4.2%"
std::string share_text(double share);
/// "1 round", "5 rounds"
std::string counted(std::uint64_t count, const std::string& noun);
/// "CPU 0", "CPUs 0-15"
std::string cpus_text(const CpuSet& cpus);
/// "exits with status 3", "is killed by signal 11 (Segmentation fault)"
std::string ending_text(Ending ending, int code);
/// The words of a command, quoted so that a shell reads them back.
std::string command_text(const std::vector<std::string>& words);
/// A kernel's demangled name without its parameters.
std::string kernel_name(const std::string& symbol);
/// The same, shortened if it is long.
std::string kernel_text(const std::string& symbol);
/// "264 × 1024" from a format::launch_shape(); empty if it is unknown.
std::string shape_text(std::uint64_t shape);
/// "kernel scale (264 × 1024), stream 2, NVTX range 'step'"
std::string place_text(const Place& place);

}  // namespace cuperturb
