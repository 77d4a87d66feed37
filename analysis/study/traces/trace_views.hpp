// Hands traces to the builder of views.
#pragma once

#include <memory>
#include <string>

#include "analysis/study/traces/trace.hpp"

namespace cuperturb {

/// The last part of the path.
std::string view_title(const std::string& path);

/// Each gives null for ViewDetail::none.
std::shared_ptr<const Views> views_of_trace(const Trace& trace, const Report& report,
                                            ViewDetail detail);
std::shared_ptr<const Views> views_of_pair(const Trace& before, const Trace& after,
                                           const Report& report, ViewDetail detail);

}  // namespace cuperturb
