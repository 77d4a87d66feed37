#include <fmt/core.h>

#include <algorithm>

#include "tool/formats/drawn/assets.hpp"
#include "tool/formats/drawn/drawn.hpp"
#include "tool/formats/drawn/html_parts.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::drawn {
namespace {

constexpr std::size_t most_page_bytes = 4'500'000;
constexpr std::size_t most_text_bytes = 2'000'000;
constexpr std::ptrdiff_t few_details = 4;

constexpr const char* page_frame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>cuperturb: {title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<header>cuperturb report</header>
<main>
{headlines}{timelines}{answer}{figures}{rest}</main>
<script type="module">{script}</script>
</body>
</html>
)";

/// The figures stand between these.
struct PageText {
  std::string headlines;
  std::string answer;
  std::string rest;

  [[nodiscard]] std::size_t size() const { return headlines.size() + answer.size() + rest.size(); }
};

/// Gives the titles of the verdicts, and leaves their evidence in `sections`.
std::string take_headlines(outline::Sections& sections, std::size_t most) {
  const bool are_several =
      std::ranges::count_if(sections, [](auto& each) { return each.verdict.has_value(); }) > 1;
  std::string html;
  std::size_t number = 0;
  for (outline::Section& section : sections) {
    if (!section.verdict) {
      continue;
    }
    section.anchor = fmt::format("evidence-{}", ++number);
    html += section_html(
        {.title = section.title, .verdict = section.verdict}, number == 1 ? 1 : 2, most,
        are_several ? fmt::format(R"(<a href="#{}">evidence</a>)", section.anchor) : "");
    section.title = are_several ? "The evidence on " + section.profiler : "The evidence";
    if (are_several && section.verdict != Status::found) {
      section.weight = outline::Weight::supporting;
    }
    section.verdict.reset();
  }
  return fmt::format("<div class=\"{}\">\n{}</div>\n", are_several ? "headlines" : "headline",
                     html);
}

/// An upgrade's changes are what its page is printed for.
void unfold_changes(outline::Sections& sections) {
  for (outline::Section& section : sections) {
    if (section.topic == outline::Topic::program || section.topic == outline::Topic::interference) {
      section.weight = outline::Weight::main;
    }
  }
}

PageText page_text(const Report& report, outline::Sections sections, const Gate& gate,
                   std::size_t most) {
  PageText text;
  const std::size_t left_out = sections.size() - std::min(sections.size(), most);
  sections.resize(sections.size() - left_out);
  const bool has_headlines = opens_on_timelines(report);
  if (has_headlines) {
    text.headlines = take_headlines(sections, most);
  } else if (report.upgrade) {
    text.headlines = outcome_html(report, gate, most);
    unfold_changes(sections);
  }
  bool lacks_fleet_figure = report.upgrade && report.upgrade->fleet;
  const bool folds_details = std::ranges::count(sections, outline::Weight::detail,
                                                &outline::Section::weight) > few_details;
  std::string details;
  std::string footer;
  for (const outline::Section& section : sections) {
    const bool is_first = &section == &sections.front();
    const bool takes_figure = lacks_fleet_figure && section.topic == outline::Topic::fleet;
    lacks_fleet_figure &= !takes_figure;
    std::string& place = is_first || !section.anchor.empty()                          ? text.answer
                         : section.weight == outline::Weight::detail && folds_details ? details
                         : section.weight != outline::Weight::main                    ? text.rest
                         : section.topic == outline::Topic::origin                    ? footer
                                                                                      : text.answer;
    place += section_html(section, is_first && !has_headlines ? 1 : 2, most,
                          takes_figure ? fleet_html(report.upgrade->fleet.value(), most) : "");
  }
  text.rest += folded_html("detail", "<h2>In detail</h2>", details) +
               left_out_html(left_out, "section") + footer;
  return text;
}

PageText bounded_page_text(const Report& report, const outline::Sections& sections,
                           const Gate& gate) {
  for (std::size_t most = 2048;; most /= 2) {
    PageText text = page_text(report, sections, gate, most);
    if (text.size() <= most_text_bytes || most == 1) {
      return text;
    }
  }
}

}  // namespace
}  // namespace cuperturb::drawn

namespace cuperturb {

std::string render_html(const Report& report, const Gate& gate) {
  using namespace drawn;
  constexpr std::size_t longest_title = 200;
  const outline::Sections sections = outline::of(report);
  const PageText text = bounded_page_text(report, sections, gate);
  const PageFigures figures = figures_html(report, most_page_bytes - text.size());
  const std::string title = (report.upgrade ? fmt::format("{}. ", outcome_of(report, gate)) : "") +
                            sections.front().title;
  return fmt::format(page_frame, fmt::arg("title", xml_text(shortened(title, longest_title))),
                     fmt::arg("style", page_style.text), fmt::arg("style_hash", page_style.sha256),
                     fmt::arg("script", page_script.text),
                     fmt::arg("script_hash", page_script.sha256),
                     fmt::arg("headlines", text.headlines), fmt::arg("timelines", figures.opening),
                     fmt::arg("answer", text.answer), fmt::arg("figures", figures.rest),
                     fmt::arg("rest", text.rest));
}

}  // namespace cuperturb
