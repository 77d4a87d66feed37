// Everything that one trace file says about one process image.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/cpu_set.hpp"
#include "analysis/model/supervision.hpp"
#include "analysis/model/timeline.hpp"

namespace cuperturb {

struct ThreadStart {
  Nanoseconds time = 0;
  std::uint32_t thread = 0;
  std::uint32_t creator = 0;  ///< Zero for the main thread.
  std::string module;         ///< Holds the start routine.
  std::uint64_t routine_offset = 0;
  CpuSet allowed;
};

struct AffinityChange {
  Nanoseconds time = 0;
  std::uint32_t target = 0;
  std::string setter;  ///< The calling module's file name.
  CpuSet allowed;
};

struct CanaryProbe {
  format::CanaryPattern pattern = format::CanaryPattern::plain;
  format::CanaryOutcome outcome = format::CanaryOutcome::error;
  bool launch_blocked = false;
  Nanoseconds time = 0;
};

struct Notice {
  format::NoticeCode code = format::NoticeCode::remark;
  std::string text;
  Nanoseconds time = 0;
};

struct ProcessTrace {
  format::Source source = format::Source::witness;
  std::uint32_t pid = 0;
  std::uint32_t parent_pid = 0;
  bool forked = false;
  std::string executable;  ///< As given to exec: a script's own path, not its interpreter's.
  std::vector<std::string> arguments;
  bool arguments_cut = false;

  Nanoseconds opened = 0;
  std::optional<Nanoseconds> closed;  ///< Absent if the image was killed or replaced by exec.
  int exit_status = 0;                ///< Zero also where it is not known.
  std::uint64_t lost_records = 0;
  std::uint64_t unknown_records = 0;
  bool damaged = false;  ///< Part of the file is missing or unreadable.

  Timeline timeline;
  std::vector<ThreadStart> threads;
  std::vector<AffinityChange> affinity_changes;
  std::vector<CanaryProbe> canary_probes;
  std::vector<Notice> notices;
  std::vector<MemorySample> gpu_memory;
  /// When a CUPTI client of the program's own traced kernels. The last may have no end.
  std::vector<Window> cupti_sessions;

  [[nodiscard]] bool cut_short() const { return !closed.has_value(); }

  [[nodiscard]] const Notice* find_notice(format::NoticeCode code) const {
    const auto notice = std::ranges::find(notices, code, &Notice::code);
    return notice == notices.end() ? nullptr : &*notice;
  }
};

}  // namespace cuperturb
