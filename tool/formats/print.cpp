#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "tool/formats/formats.hpp"

namespace cuperturb {

void print_report(const Report& report, Format format, bool with_details) {
  const char* const no_color = std::getenv("NO_COLOR");
  const bool with_emphasis = isatty(STDOUT_FILENO) == 1 && (no_color == nullptr || *no_color == 0);
  fmt::print("{}", format == Format::json ? render_json(report)
                                          : render_text(report, {with_emphasis, with_details}));
}

}  // namespace cuperturb
