// How the program's processes ended, what they used, and what was at work beside them.
#pragma once

#include <algorithm>
#include <array>
#include <csignal>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include "analysis/model/message.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

using Outcome = std::pair<Ending, int>;

/// Of the processes that have one name.
struct Fates {
  int successes = 0;
  std::map<Outcome, int> failures;
  int vanished = 0;  ///< They did not exit, and nobody was told what ended them.
};

struct Processes {
  std::map<std::string, Fates> by_name;  ///< The name is empty where the witness was not in them.
  /// The first that died of a fault before the GPU work was done.
  std::optional<std::pair<std::string, Outcome>> early_fault;
  int with_cuda = 0;
  int unwitnessed = 0;

  [[nodiscard]] bool has_a_failure() const {
    return std::ranges::any_of(by_name, [](const auto& entry) {
      return !entry.second.failures.empty() || entry.second.vanished > 0;
    });
  }
};

/// Whether nobody sends that signal on purpose.
inline bool is_fault(Outcome outcome) {
  constexpr std::array faults{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
  return outcome.first == Ending::signalled && std::ranges::count(faults, outcome.second) > 0;
}

struct MemoryUse {
  double peak_bytes = 0;
  double unseen_bytes = 0;  ///< By which the true peak may be higher, between two readings.
  std::optional<double> bytes_at_start{};  ///< Once the GPU work is under way.
  std::optional<double> bytes_per_step{};  ///< By which it grows in the settled steps.
};

struct Memory {
  std::map<std::string, MemoryUse> host;  ///< Of the largest process of each name.
  std::optional<MemoryUse> gpu;
};

/// Whatever a profiler may leave. Only what a run without it lacks means anything.
struct Signs {
  std::set<std::string> tool_libraries;
  std::set<std::string> preloads;
  std::set<std::string> written;
  bool starts_cupti = false;   ///< The program itself has it trace kernels.
  bool cupti_at_work = false;  ///< It has started a thread, or called the driver.
  bool is_traced = false;
  bool counts_events = false;
};

}  // namespace cuperturb
