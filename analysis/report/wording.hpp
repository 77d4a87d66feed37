// How figures and names appear in sentences.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/model/supervision.hpp"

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
/// "exits with status 3", "is killed by signal 11 (Segmentation fault)"
std::string ending_text(Ending ending, int code);
/// The words of a command, quoted so that a shell reads them back.
std::string command_text(const std::vector<std::string>& words);
/// A kernel's demangled name without its parameters, shortened if it is long.
std::string kernel_text(const std::string& symbol);

}  // namespace cuperturb
