// The stable names of enumerators, as stored files and reports spell them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

template <typename Enum, std::size_t Count>
struct EnumNames {
  using Entry = std::pair<Enum, const char*>;
  std::array<Entry, Count> entries;

  [[nodiscard]] constexpr const char* of(Enum value) const {
    const auto* entry = std::ranges::find(entries, value, &Entry::first);
    return entry == entries.end() ? "" : entry->second;
  }

  [[nodiscard]] constexpr std::optional<Enum> find(std::string_view name) const {
    const auto* entry = std::ranges::find(entries, name, &Entry::second);
    return entry == entries.end() ? std::nullopt : std::optional(entry->first);
  }

  [[nodiscard]] std::vector<Enum> values() const {
    const auto all = std::views::keys(entries);
    return {all.begin(), all.end()};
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

inline constexpr EnumNames<ProfilerWindow::Trigger, 7> trigger_names{{{
    {ProfilerWindow::Trigger::none, "none"},
    {ProfilerWindow::Trigger::seconds, "seconds"},
    {ProfilerWindow::Trigger::launches, "launches"},
    {ProfilerWindow::Trigger::profiler_api, "profiler-api"},
    {ProfilerWindow::Trigger::range, "range"},
    {ProfilerWindow::Trigger::announced, "announced"},
    {ProfilerWindow::Trigger::cupti_client, "cupti-client"},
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
