// The formats that draw. They need Report::views.
#pragma once

#include <string>

#include "cuperturb/report.hpp"
#include "tool/formats/gate.hpp"

namespace cuperturb {

/// One page that needs nothing else, of less than 5 MB. Without views it has no figures.
/// `gate` says whether an upgrade passes.
std::string render_html(const Report& report, const Gate& gate = {});

/// Chrome's trace JSON, as Perfetto opens it. Throws InputError if the report has no timeline.
std::string render_perfetto(const Report& report);

}  // namespace cuperturb
