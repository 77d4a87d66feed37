// Which CPUs each of the program's threads was allowed, when, and on whose word.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "analysis/model/cpu_set.hpp"
#include "analysis/model/time.hpp"

namespace cuperturb {

/// What a thread is for. Unlike its id, this is the same in every run.
struct ThreadRole {
  std::string process;
  std::string module;  ///< Where it starts. Empty for a main thread.
  std::uint64_t routine_offset = 0;

  [[nodiscard]] bool is_main() const { return module.empty(); }
  auto operator<=>(const ThreadRole&) const = default;
};

/// The times that the threads of one role had one mask.
struct MaskUse {
  std::set<std::uint32_t> threads;
  Nanoseconds first_at = 0;  ///< From the start of the program; zero if it began with the mask.
  Nanoseconds longest = 0;
  Nanoseconds total = 0;
  std::string setter;  ///< Empty if no call through libc set it.
  bool kept_to_the_end = false;
  bool is_inherited = false;  ///< Some thread began with it.
  /// False if a new thread had it only until it was given its own, which is a race.
  bool deliberate = false;
};

using MaskUses = std::map<CpuSet, MaskUse>;

struct ThreadMasks {
  std::map<ThreadRole, MaskUses> roles;
  std::optional<double> migrations;
  std::optional<double> involuntary_switches;
};

}  // namespace cuperturb
