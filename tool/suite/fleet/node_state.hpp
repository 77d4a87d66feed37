#pragma once

#include <string>

#include "cuperturb/evidence.hpp"

namespace cuperturb {

/// What a node would be measured on now.
struct NodeState {
  Setting setting;
  std::string gpu_uuid;     ///< Of the first GPU that can be seen.
  std::string gpu_problem;  ///< Why there is none.

  /// Equal for two states whose measurements may go into one result.
  [[nodiscard]] std::string fingerprint() const;
};

/// Throws Interrupted.
NodeState look_at_node();

}  // namespace cuperturb
