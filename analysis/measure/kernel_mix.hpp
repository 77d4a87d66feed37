// Recognises the same kernels in two traces, however their tools spell them.
#pragma once

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/profile.hpp"
#include "analysis/model/sample.hpp"

namespace cuperturb {

/// As much as both tell in the same way.
Naming naming_between(const Profile& one, const Profile& other);

KernelMix kernel_mix_of(const Profile& profile, Naming naming);

}  // namespace cuperturb
