// The stable names of enumerators, as stored files and reports spell them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

template <typename Enum, std::size_t Count>
struct EnumNames {
  std::array<std::pair<Enum, const char*>, Count> entries;

  [[nodiscard]] constexpr const char* of(Enum value) const {
    for (const auto& [known, name] : entries) {
      if (known == value) {
        return name;
      }
    }
    return "";
  }

  [[nodiscard]] constexpr std::optional<Enum> find(std::string_view name) const {
    for (const auto& [value, known] : entries) {
      if (known == name) {
        return value;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<Enum> values() const {
    std::vector<Enum> all;
    all.reserve(Count);
    for (const auto& entry : entries) {
      all.push_back(entry.first);
    }
    return all;
  }
};

inline constexpr EnumNames<Role, 6> role_names{{{
    {Role::warmup, "warmup"},
    {Role::baseline, "baseline"},
    {Role::profiled, "profiled"},
    {Role::reference, "reference"},
    {Role::bare, "bare"},
    {Role::canary, "canary"},
}}};

inline constexpr EnumNames<StopReason, 6> stop_reason_names{{{
    {StopReason::unfinished, "unfinished"},
    {StopReason::settled, "settled"},
    {StopReason::all_rounds, "all-rounds"},
    {StopReason::out_of_time, "out-of-time"},
    {StopReason::interrupted, "interrupted"},
    {StopReason::program_failed, "program-failed"},
}}};

inline constexpr EnumNames<ProfilerWindow::Trigger, 6> trigger_names{{{
    {ProfilerWindow::Trigger::none, "none"},
    {ProfilerWindow::Trigger::seconds, "seconds"},
    {ProfilerWindow::Trigger::launches, "launches"},
    {ProfilerWindow::Trigger::profiler_api, "profiler-api"},
    {ProfilerWindow::Trigger::range, "range"},
    {ProfilerWindow::Trigger::announced, "announced"},
}}};

inline constexpr EnumNames<Ending, 9> ending_names{{{
    {Ending::exited, "exited"},
    {Ending::signalled, "signalled"},
    {Ending::timed_out, "timed-out"},
    {Ending::interrupted, "interrupted"},
    {Ending::stopped, "stopped"},
    {Ending::never_ready, "never-ready"},
    {Ending::ended_unready, "ended-unready"},
    {Ending::ended_under_load, "ended-under-load"},
    {Ending::load_failed, "load-failed"},
}}};

}  // namespace cuperturb
