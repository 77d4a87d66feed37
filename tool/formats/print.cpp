#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "cuperturb/views.hpp"
#include "tool/formats/drawn/drawn.hpp"
#include "tool/formats/formats.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb {
namespace {

bool wants_emphasis() {
  const char* const no_color = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) == 1 && (no_color == nullptr || *no_color == 0);
}

std::string rendered(const Report& report, Format format, bool with_details, const Gate& gate) {
  switch (format) {
    case Format::json:
      return render_json(report);
    case Format::markdown:
      return render_markdown(report, with_details);
    case Format::junit:
      return render_junit(report, gate);
    case Format::csv:
      return render_csv(report);
    case Format::html:
      return render_html(report, gate);
    case Format::perfetto:
      return render_perfetto(report);
    case Format::text:
      break;
  }
  return render_text(report, {wants_emphasis(), with_details});
}

}  // namespace

ViewDetail views_for(Format format) {
  if (format == Format::perfetto) {
    return ViewDetail::complete;
  }
  return format == Format::html ? ViewDetail::overview : ViewDetail::none;
}

void print_report(const Report& report, Format format, bool with_details, const Gate& gate) {
  fmt::print("{}", rendered(report, format, with_details, gate));
  // Perfetto's format has no place for a warning.
  if (format == Format::perfetto) {
    for (const std::string& title : report.views->untimed_traces) {
      fmt::print(stderr, "cuperturb: {} is left out: it does not say when anything ran\n",
                 printable(title));
    }
  }
}

void print_sections(const outline::Sections& sections) {
  fmt::print("{}", render_text(sections, {.with_emphasis = wants_emphasis()}));
}

}  // namespace cuperturb
