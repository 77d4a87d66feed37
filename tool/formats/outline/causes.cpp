#include <fmt/core.h>

#include "analysis/report/wording.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/parts.hpp"

namespace cuperturb::outline {

Section causes_section(const Report& report, const std::string& title) {
  Section section{Topic::causes, report.causes.empty() ? "" : title};
  for (const Cause& cause : report.causes) {
    section.blocks.emplace_back(
        Prose{{std::string(name_of(cause.kind)),
               fmt::format("{} It costs about {}, {} of the program's time.{}", cause.summary,
                           duration_text(cause.cost_ns), share_text(cause.cost_share),
                           where_text(cause.place))},
              {"Try", cause.advice}});
  }
  return section;
}

Section kernel_questions_section(const Report& report) {
  // The command holds a kernel's whole name, which can fill a screen.
  Section section{.topic = Topic::causes, .weight = Weight::background};
  for (const KernelQuestion& question : report.kernel_questions) {
    section.blocks.emplace_back(
        Prose{{"Inside",
               fmt::format("{} of the kernel time is {}. What limits it within, such as "
                           "uncoalesced access, a timeline cannot show; this can:",
                           share_text(question.share), place_text(question.place)),
               question.command}});
  }
  return section;
}

}  // namespace cuperturb::outline
