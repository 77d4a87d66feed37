// What differs between the settings of two results, and what that means for comparing them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/study/upgrade/small_result.hpp"

namespace cuperturb {

/// Empty if it is absent.
std::string value_in(const Setting& setting, const std::string& name);
/// Its name, or words that say that there is none.
std::string gpu_model_of(const Setting& setting);

/// The driver's come first.
std::vector<SettingDifference> differences_between(const Setting& before, const Setting& after);
/// "env.CUDA_LAUNCH_BLOCKING (unset to 1)"
std::string difference_text(const SettingDifference& difference);

std::vector<std::string> setting_warnings(std::span<const SmallResult> before,
                                          const SmallResult& after);

}  // namespace cuperturb
