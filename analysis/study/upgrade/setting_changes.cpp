// What differs between the settings of two results, and what that means for comparing them.
#include <algorithm>
#include <functional>

#include "analysis/study/upgrade/pairing.hpp"

namespace cuperturb {
namespace {

/// Older results know only their GPU and driver, which must not read as all else being unset.
bool is_fully_recorded(const Setting& setting) {
  return setting.contains("cuperturb");
}

/// The driver's come first.
std::vector<SettingDifference> differences_between(const Setting& before, const Setting& after) {
  const bool absence_tells = is_fully_recorded(before) && is_fully_recorded(after);
  Setting either = before;
  either.insert(after.begin(), after.end());
  either.erase("state.clock_mhz");  // It moves by itself.
  either.erase("gpu.id");           // Another machine gets a warning of its own.
  std::vector<SettingDifference> differences;
  for (const auto& [name, value] : either) {
    if (value_in(before, name) != value_in(after, name) &&
        (absence_tells || (before.contains(name) && after.contains(name)))) {
      differences.push_back({name, value_in(before, name), value_in(after, name),
                             name == "driver" || name.starts_with("driver.")});
    }
  }
  std::stable_partition(differences.begin(), differences.end(),
                        std::mem_fn(&SettingDifference::belongs_to_driver));
  return differences;
}

std::vector<Message> listed(const std::vector<SettingDifference>& differences, bool with_driver) {
  std::vector<Message> messages;
  for (const SettingDifference& difference : differences) {
    if (with_driver || !difference.belongs_to_driver) {
      messages.push_back(message_of(difference));
    }
  }
  return messages;
}

void warn_of_side(std::vector<Message>& warnings, const std::string& side,
                  const SmallResult& result) {
  const Setting& setting = result.setting;
  const std::string driver = value_in(setting, "driver");
  const std::string library = value_in(setting, "driver.libcuda");
  const bool tells_its_version = std::ranges::count(library, '.') > 2;
  if (result.driver.empty() && !driver.empty() && tells_its_version &&
      !library.ends_with("." + driver)) {
    warnings.emplace_back(Reason::other_libcuda, side, library, driver);
  }
  if (value_in(setting, "state.throttling") == "yes") {
    warnings.emplace_back(Reason::side_throttled, side);
  }
  if (const std::string others = value_in(setting, "state.other_processes");
      !others.empty() && others != "0") {
    warnings.emplace_back(Reason::side_shared, side);
  }
}

/// Only one workload shows what each of these does, so a suite without it must not pass.
void note_unanswered_settings(Pairing& pairing, const SmallResult& after) {
  for (const auto& [name, workload] : {std::pair("env.CUDA_DEVICE_MAX_CONNECTIONS", "queue-limit"),
                                       std::pair("env.CUDA_MODULE_LOADING", "lazy-loading")}) {
    const SettingDifference* const difference = item_named(pairing.differences, name);
    const bool is_bundled =
        std::ranges::all_of(after.workloads, &std::string::empty, &WorkloadResult::command);
    if (difference != nullptr && is_bundled && item_named(after.workloads, workload) == nullptr) {
      pairing.gaps.emplace_back(
          FindingKind::missing, Status::inconclusive, name,
          Message{Reason::setting_unanswered, message_of(*difference), workload});
    }
  }
}

}  // namespace

Message message_of(const SettingDifference& difference) {
  const Reason absent = difference.name.starts_with("env.") ? Reason::unset : Reason::unknown;
  const auto shown = [absent](const std::string& value) {
    return value.empty() ? Message{absent} : Message{Reason::quoted, value};
  };
  return {Reason::setting_went, difference.name, shown(difference.before), shown(difference.after)};
}

void pair_settings(Pairing& pairing, std::span<const SmallResult> before,
                   const SmallResult& after) {
  std::vector<Message>& warnings = pairing.warnings;
  const Setting& latest = before.back().setting;
  pairing.differences = differences_between(latest, after.setting);
  if (const auto others = listed(pairing.differences, false); !others.empty()) {
    warnings.emplace_back(Reason::more_than_the_driver, others);
  }
  if (is_fully_recorded(latest) != is_fully_recorded(after.setting)) {
    warnings.emplace_back(Reason::setting_partly_known);
  }
  const auto stays = [&](const char* name) {
    return value_in(latest, name) == value_in(after.setting, name);
  };
  if (!stays("driver") && stays("driver.libcuda") && latest.contains("driver.libcuda")) {
    warnings.emplace_back(Reason::same_libcuda, latest.at("driver.libcuda"));
  }
  for (std::size_t index = 0; index + 1 < before.size(); ++index) {
    if (const auto all = differences_between(before[index].setting, latest); !all.empty()) {
      warnings.emplace_back(Reason::visits_differ, index + 1, listed(all, true));
    }
  }
  if (!after.started.empty() && after.started < before.back().started) {
    warnings.emplace_back(Reason::after_is_older);
  }
  warn_of_side(warnings, "BEFORE", before.back());
  warn_of_side(warnings, "AFTER", after);
  note_unanswered_settings(pairing, after);
}

}  // namespace cuperturb
