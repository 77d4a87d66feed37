// The sign of a GPU clock that runs ahead of the host's: work that seems to go on after the host
// has waited for it.
#pragma once

#include <cstdint>

#include "analysis/measure/work_links.hpp"

namespace cuperturb {

struct OverdueWork {
  std::uint64_t waits = 0;  ///< That began while their work was under way, blocked launches too.
  std::uint64_t overdue = 0;
};

OverdueWork find_overdue_work(const Timeline& timeline, const WorkLinks& links);

}  // namespace cuperturb
