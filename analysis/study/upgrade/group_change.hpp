// Together, the upgraded nodes can show a change that drift hides on each of them.
#pragma once

#include "analysis/study/upgrade/fleet_survey.hpp"

namespace cuperturb {

/// How the upgraded members of one model fare against their controls; absent unless they are
/// worse. It names no node, since it does not tell which of them have changed.
std::optional<Judged> group_change(const Survey& survey, const std::string& model,
                                   const FleetFigure& figure, Policy& policy);

}  // namespace cuperturb
