#include <fmt/core.h>

#include "analysis/report/wording.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/formats/text_sections.hpp"

namespace cuperturb {

std::string where_text(const Place& place) {
  return place == Place{} ? "" : " Where: " + place_text(place) + ".";
}

std::string causes_text(const Report& report) {
  std::string text;
  if (!report.causes.empty()) {
    text = report.experiment ? "What holds the program back even without a profiler:\n\n"
                             : "What holds the program back in this trace:\n\n";
  }
  for (const Cause& cause : report.causes) {
    text += paragraph(name_of(cause.kind), margin,
                      fmt::format("{} It costs about {}, {} of the program's time.{}",
                                  cause.summary, duration_text(cause.cost_ns),
                                  share_text(cause.cost_share), where_text(cause.place)));
    text += paragraph("Try", margin, cause.advice) + "\n";
  }
  for (const KernelQuestion& question : report.kernel_questions) {
    text += paragraph("Inside", margin,
                      fmt::format("{} of the kernel time is {}. What limits it within, such as "
                                  "uncoalesced access, a timeline cannot show; this can:",
                                  share_text(question.share), place_text(question.place)));
    // On one line, so that it can be pasted.
    text += std::string(margin, ' ') + printable(question.command) + "\n\n";
  }
  return text;
}

}  // namespace cuperturb
