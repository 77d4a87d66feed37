// Every run's figure, and beside it the change with its interval.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/report/wording.hpp"
#include "tool/formats/drawn/axis.hpp"
#include "tool/formats/drawn/html_parts.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::drawn {
namespace {

/// Rows of one metric, which share their axes.
using SampleGroup = std::vector<const Samples*>;

bool can_be_placed(double value) {
  return std::isfinite(value) && value > 0;
}

std::vector<double> ratios_of_rounds(const Samples& samples) {
  std::vector<double> ratios;
  for (std::size_t index = 0; samples.are_paired && index < samples.baseline.size(); ++index) {
    ratios.push_back(samples.profiled.at(index) / samples.baseline[index]);
  }
  return ratios;
}

Axis axis_through(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !can_be_placed(value); });
  return {values.empty() ? std::vector<double>{1} : values, Axis::Scale::logarithmic};
}

Axis axis_of_runs(const SampleGroup& group) {
  std::vector<double> values;
  for (const Samples* samples : group) {
    values.insert(values.end(), samples->baseline.begin(), samples->baseline.end());
    values.insert(values.end(), samples->profiled.begin(), samples->profiled.end());
  }
  return axis_through(std::move(values));
}

/// Each row has its own, or one large change would hide every other row's interval.
Axis axis_of_change(const Samples& samples, double threshold) {
  std::vector<double> values = ratios_of_rounds(samples);
  const Evidence& evidence = samples.evidence;
  values.insert(values.end(), {1 / (1 + threshold), 1 + threshold, evidence.ratio.value_or(1),
                               evidence.low.value_or(1), evidence.high.value_or(1)});
  return axis_through(std::move(values));
}

template <typename Text>
std::string ticks_svg(const Axis& axis, Text text_of) {
  std::string svg;
  for (const double tick : axis.ticks()) {
    svg += fmt::format(R"(<line class="grid" x1="{0:.1f}%" x2="{0:.1f}%" y2="40"/>)"
                       R"(<text class="tick" x="{0:.1f}%" y="52">{1}</text>)",
                       axis.percent_of(tick), text_of(tick));
  }
  return svg;
}

/// Later runs lie lower, so that equal values do not hide each other.
template <typename Text>
std::string dots_svg(const std::vector<double>& values, const Axis& axis, const char* style,
                     double top, Text text_of) {
  constexpr double spread = 10;
  std::string svg;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (can_be_placed(values[index])) {
      svg += fmt::format(
          R"(<circle class="{}" cx="{:.1f}%" cy="{:.1f}" r="3"><title>run {}: {}</title></circle>)",
          style, axis.percent_of(values[index]),
          top + spread * (static_cast<double>(index) + 0.5) / static_cast<double>(values.size()),
          index + 1, text_of(values[index]));
    }
  }
  return svg;
}

std::string runs_svg(const Samples& samples, const Axis& axis) {
  const auto text_of = [&](double value) {
    return outline::value_text(value, samples.evidence.unit);
  };
  return ticks_svg(axis, text_of) + dots_svg(samples.baseline, axis, "without", 5, text_of) +
         dots_svg(samples.profiled, axis, "with", 25, text_of);
}

std::string change_svg(const Samples& samples, double threshold) {
  const Axis axis = axis_of_change(samples, threshold);
  const auto text_of = [](double ratio) { return fmt::format("{:.4g}×", ratio); };
  const double band = axis.percent_of(1 / (1 + threshold));
  std::string svg = fmt::format(R"(<rect class="band" x="{:.1f}%" width="{:.1f}%" height="40"/>)",
                                band, axis.percent_of(1 + threshold) - band) +
                    ticks_svg(axis, text_of) +
                    fmt::format(R"(<line class="unity" x1="{0:.1f}%" x2="{0:.1f}%" y2="40"/>)",
                                axis.percent_of(1)) +
                    dots_svg(ratios_of_rounds(samples), axis, "round", 5, text_of);
  const Evidence& evidence = samples.evidence;
  if (evidence.low > 0 && evidence.high > 0) {
    svg += fmt::format(R"(<line class="interval" x1="{:.1f}%" x2="{:.1f}%" y1="30" y2="30"/>)",
                       axis.percent_of(evidence.low.value_or(1)),
                       axis.percent_of(evidence.high.value_or(1)));
  }
  if (evidence.ratio > 0) {
    svg += fmt::format(R"(<line class="estimate" x1="{0:.1f}%" x2="{0:.1f}%" y1="23" y2="37"/>)",
                       axis.percent_of(evidence.ratio.value_or(1)));
  }
  return svg;
}

std::string group_html(const SampleGroup& group, double threshold) {
  const Axis axis = axis_of_runs(group);
  std::string html = fmt::format(
      "<tr><th>{}</th><th>each run</th><th>ratio</th><th class=\"number\">change</th></tr>\n",
      xml_text(group.front()->evidence.metric));
  for (const Samples* samples : group) {
    html += fmt::format(
        R"(<tr><td class="arms">○ {}<br>● {}</td>)"
        R"(<td class="plot"><svg height="56" role="img" aria-label="{} and {}">{}</svg></td>)"
        R"(<td class="plot"><svg height="56" aria-hidden="true">{}</svg></td>)"
        "<td class=\"number\">{}</td></tr>\n",
        xml_text(samples->baseline_title), xml_text(samples->profiled_title),
        counted(samples->baseline.size(), "run"), counted(samples->profiled.size(), "run"),
        runs_svg(*samples, axis), change_svg(*samples, threshold),
        xml_text(outline::evidence_row(samples->evidence).back()));
  }
  return html;
}

/// Empty if there are none.
std::string samples_table(const std::vector<const Samples*>& all, double threshold) {
  std::vector<SampleGroup> groups;
  for (const Samples* samples : all) {
    const auto same = std::ranges::find_if(groups, [&](const SampleGroup& group) {
      return group.front()->evidence.metric == samples->evidence.metric;
    });
    (same != groups.end() ? *same : groups.emplace_back()).push_back(samples);
  }
  std::string rows;
  for (const SampleGroup& group : groups) {
    rows += group_html(group, threshold);
  }
  return rows.empty() ? ""
                      : "<div class=\"wide\"><table class=\"plots\">\n" + rows + "</table></div>";
}

/// Where there are steps, their change is the slowdown. Other times would read as rivals to it.
bool is_beside_steps(const Samples& samples, const std::vector<Samples>& all) {
  return samples.are_paired && samples.evidence.unit == "ns" &&
         samples.evidence.metric != step_metric &&
         std::ranges::any_of(all, [&samples](const Samples& other) {
           return other.profiled_title == samples.profiled_title &&
                  other.evidence.metric == step_metric;
         });
}

}  // namespace

std::string samples_html(const std::vector<Samples>& all, double threshold_percent,
                         std::size_t most) {
  const std::size_t shown = std::min(all.size(), most);
  if (shown == 0) {
    return "";
  }
  std::vector<const Samples*> open;
  std::vector<const Samples*> folded;
  for (const Samples& samples : std::span(all).first(shown)) {
    (is_beside_steps(samples, all) ? folded : open).push_back(&samples);
  }
  const double threshold = threshold_percent / 100;
  const bool are_paired = all.front().are_paired;
  return fmt::format(
      "<figure class=\"samples\">{}{}"
      "<figcaption>A dot is one run{}. The bar is the change's interval, and the shaded band lies "
      "within the threshold of {}{}. The scales are logarithmic.</figcaption></figure>\n{}",
      samples_table(open, threshold),
      folded_html("quiet", "With the time outside the steps", samples_table(folded, threshold)),
      are_paired ? ", or under “ratio” one round" : "", share_text(threshold),
      are_paired ? "" : ", to which the verdicts add an allowance for drift",
      left_out_html(all.size() - shown, "row"));
}

}  // namespace cuperturb::drawn
