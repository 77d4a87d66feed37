// How figures and names appear in sentences.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "analysis/model/supervision.hpp"
#include "analysis/model/symbols.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// Cut to `longest` bytes, but never inside a UTF-8 character.
std::string clipped(const std::string& text, std::size_t longest, const char* ellipsis);
/// "2.05 ms"
std::string duration_text(double nanoseconds);
/// "+48%" below a doubling, "3.93×" from there on.
std::string change_text(double ratio);
/// "+48% (+35 to +62)"
std::string change_text(double ratio, double low, double high);
/// "630 MiB"
std::string bytes_text(double bytes);

/// "4.2%"
std::string share_text(double share);
/// "1 round", "5 rounds"
std::string counted(std::uint64_t count, const std::string& noun);
/// "exits with status 3", "is killed by signal 11 (Segmentation fault)"
std::string ending_text(Ending ending, int code);
/// A kernel's name, shortened if it is long.
std::string kernel_text(const std::string& symbol);
/// "0,2-3"
std::string rank_list_text(const std::set<int>& ranks);

/// "Rank 2", "Ranks 0,2-3"
std::string ranks_label(const std::set<int>& ranks);

/// "kernel scale (264 × 1024), stream 2, NVTX range 'step'"
std::string place_text(const Place& place);

}  // namespace cuperturb
