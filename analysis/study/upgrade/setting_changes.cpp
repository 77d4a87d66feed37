#include "analysis/study/upgrade/setting_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace cuperturb {
namespace {

/// Older results know only their GPU and driver, which must not read as all else being unset.
bool is_fully_recorded(const Setting& setting) {
  return setting.contains("cuperturb");
}

std::string list_of_differences(const Setting& before, const Setting& after, bool with_driver) {
  std::vector<std::string> texts;
  for (const SettingDifference& difference : differences_between(before, after)) {
    if (with_driver || !difference.belongs_to_driver) {
      texts.push_back(difference_text(difference));
    }
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

void warn_of_side(std::vector<std::string>& warnings, const char* side, const Setting& setting) {
  const std::string driver = value_in(setting, "driver");
  const std::string library = value_in(setting, "driver.libcuda");
  const bool tells_its_version = std::ranges::count(library, '.') > 2;
  if (!driver.empty() && tells_its_version && !library.ends_with("." + driver)) {
    warnings.push_back(
        fmt::format("{} loaded {} on driver {}. A compatibility library, as in a container, can "
                    "mask an upgrade.",
                    side, library, driver));
  }
  if (value_in(setting, "state.throttling") == "yes") {
    warnings.push_back(fmt::format("The GPU was throttled in {}.", side));
  }
  if (const std::string others = value_in(setting, "state.other_processes");
      !others.empty() && others != "0") {
    warnings.push_back(fmt::format("Other processes used the GPU in {}.", side));
  }
}

}  // namespace

std::string value_in(const Setting& setting, const std::string& name) {
  const auto entry = setting.find(name);
  return entry == setting.end() ? "" : entry->second;
}

std::string gpu_model_of(const Setting& setting) {
  return setting.contains("gpu") ? setting.at("gpu") : "none or unknown";
}

std::vector<SettingDifference> differences_between(const Setting& before, const Setting& after) {
  const bool absence_tells = is_fully_recorded(before) && is_fully_recorded(after);
  Setting either = before;
  either.insert(after.begin(), after.end());
  either.erase("state.clock_mhz");  // It moves by itself.
  std::vector<SettingDifference> differences;
  for (const auto& entry : either) {
    const std::string& name = entry.first;
    const SettingDifference difference{name, value_in(before, name), value_in(after, name),
                                       name == "driver" || name.starts_with("driver.")};
    if (difference.before != difference.after &&
        (absence_tells || (before.contains(name) && after.contains(name)))) {
      differences.push_back(difference);
    }
  }
  std::stable_partition(differences.begin(), differences.end(),
                        std::mem_fn(&SettingDifference::belongs_to_driver));
  return differences;
}

std::string difference_text(const SettingDifference& difference) {
  const auto shown = [&difference](const std::string& value) {
    return !value.empty() ? value : difference.name.starts_with("env.") ? "unset" : "unknown";
  };
  return fmt::format("{} ({} to {})", difference.name, shown(difference.before),
                     shown(difference.after));
}

std::vector<std::string> setting_warnings(std::span<const SmallResult> before,
                                          const SmallResult& after) {
  std::vector<std::string> warnings;
  const Setting& latest = before.back().setting;
  if (const std::string others = list_of_differences(latest, after.setting, false);
      !others.empty()) {
    warnings.push_back(fmt::format(
        "Something other than the driver differs, so a change need not be the driver's: {}.",
        others));
  }
  if (is_fully_recorded(latest) != is_fully_recorded(after.setting)) {
    warnings.emplace_back("One side records only its GPU and driver, so more may differ.");
  }
  const auto stays = [&](const char* name) {
    return value_in(latest, name) == value_in(after.setting, name);
  };
  if (!stays("driver") && stays("driver.libcuda") && latest.contains("driver.libcuda")) {
    warnings.push_back(
        fmt::format("The driver differs, but both sides loaded {}, so only the kernel module's "
                    "change is tested.",
                    latest.at("driver.libcuda")));
  }
  for (std::size_t index = 0; index + 1 < before.size(); ++index) {
    if (const std::string all = list_of_differences(before[index].setting, latest, true);
        !all.empty()) {
      warnings.push_back(fmt::format(
          "BEFORE {} differs from the last BEFORE, and what that changes counts as drift: {}.",
          index + 1, all));
    }
  }
  if (!after.started.empty() && after.started < before.back().started) {
    warnings.emplace_back("AFTER is older than BEFORE.");
  }
  warn_of_side(warnings, "BEFORE", latest);
  warn_of_side(warnings, "AFTER", after.setting);
  return warnings;
}

}  // namespace cuperturb
