// What came of replaying one run's GPU work on the calls of an unprofiled run.
#pragma once

#include <optional>
#include <vector>

#include "analysis/model/sample.hpp"
#include "cuperturb/rebuilt.hpp"

namespace cuperturb {

struct Rebuilt {
  RebuiltSummary summary;  ///< Without its sentences, and without what needs a finding.
  std::vector<Message> notes{};
  // Only if it is trusted.
  std::vector<RangeShare> ranges{};
  std::optional<Sample> run{};     ///< It has nothing but its GPU work.
  bool hides_kernels = false;      ///< Those of some graph.
  bool lengthens_kernels = false;  ///< By a known addition, which matters for kernels this short.
};

}  // namespace cuperturb
