#pragma once

#include <string>
#include <vector>

#include "analysis/model/message.hpp"

namespace cuperturb {

/// A warning if `command` starts a container, itself or through a wrapper or `sh -c`. Our libraries
/// do not reach the program in there.
Message container_warning(const std::vector<std::string>& command);

}  // namespace cuperturb
