// The records of a CUDA_PROFILE log, whichever of its two forms they were written in.
//
// Timestamps are read as hexadecimal nanoseconds, which was checked only against other programs'
// writers of this format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/timeline.hpp"
#include "analysis/read/input.hpp"

namespace cuperturb {

/// One record as it was written. The keys are in lower case.
using ProfileFields = std::map<std::string, std::string, std::less<>>;

/// Empty if the record lacks it.
[[nodiscard]] std::string_view field_of(const ProfileFields& fields, std::string_view key);

struct ProfileRecord {
  Operation operation{};  ///< From zero to its `gputime`.
  std::optional<Nanoseconds> call_time{};
  std::optional<std::uint64_t> gpu_start{};
  std::size_t line = 0;
  bool has_stream = false;
  bool is_synchronous = false;
};

/// By the name that the profiler gives it.
[[nodiscard]] OperationKind kind_of_method(std::string_view method);

struct ProfileLog {
  /// Leaves out a record that cannot be read. Throws InputError if its numbers are ambiguous.
  void add(std::size_t line, const ProfileFields& fields);
  void leave_out(std::size_t line) { damaged_lines.insert(line); }
  [[noreturn]] void refuse(std::size_t line, const std::string& reason) const;

  std::string origin;
  NameTable names{};
  std::vector<ProfileRecord> records{};
  std::map<std::string, double, std::less<>> counter_totals{};
  double time_with_occupancy = 0;
  double occupied_time = 0;  ///< The same, weighted by the occupancy.
  std::set<std::size_t> damaged_lines{};
  std::optional<std::size_t> cut_line{};
  std::vector<std::string> warnings{};
  Nanoseconds total_time = 0;   ///< Bounded, so that no later sum overflows.
  bool has_timestamps = false;  ///< Readable or not.
  /// The first line whose times or occupancy have each decimal mark.
  std::map<char, std::size_t> decimal_marks{};
};

/// Adds the records in the form "key=[ value ]". Returns whether there was one.
bool read_profile_pairs(Input& input, ProfileLog& log);
/// Replaces the log by the rows of the CSV form. Returns whether the text is known to be a log.
bool read_profile_table(Input& input, ProfileLog& log, bool has_heading);

}  // namespace cuperturb
