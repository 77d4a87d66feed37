// From a profile to the Sample that the checks compare.
#pragma once

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/profile.hpp"
#include "analysis/model/sample.hpp"

namespace cuperturb {

/// The finest at which its work can be measured.
Resolution resolution_of(const Profile& profile);

/// At Resolution::calls it has the bursts whose work is all there to see. At `gpu_times` it has
/// only their whole, whose span is the time with any work running.
Sample measure_profile(const Profile& profile, Naming naming, Resolution resolution);

}  // namespace cuperturb
