#include "tool/formats/outline/trust.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/wording.hpp"

namespace cuperturb::outline {
namespace {

std::string brief_name_of(const RangeShare& range) {
  constexpr std::size_t longest = 60;
  return clipped(range.name, longest, "...");
}

/// With the profiler's part of them, where both arms' GPU time is known.
std::string idle_gaps_text(const std::optional<StepSummary>& step) {
  if (!step || !step->baseline_gpu_busy || !step->profiled_gpu_busy) {
    return "idle gaps";
  }
  const double idle = step->profiled_ns * (1 - *step->profiled_gpu_busy);
  const double added = idle - step->baseline_ns * (1 - *step->baseline_gpu_busy);
  // Serialized kernels make a step longer and leave no gap.
  return added > (step->profiled_ns - step->baseline_ns) / 2 && step->low > 1
             ? fmt::format("idle gaps ({} in a step, of which {} are the profiler's)",
                           duration_text(idle), duration_text(added))
             : "idle gaps";
}

std::string reading_text(Reading reading, const ProfilerSummary& profiler) {
  switch (reading.kind) {
    case ReadingKind::kernels:
      return "which kernels run, and how often";
    case ReadingKind::durations:
      return "kernel durations and their ranking";
    case ReadingKind::overlap:
      return "overlap";
    case ReadingKind::idle_gaps:
      return idle_gaps_text(reading.distortion == Status::found ? profiler.step : std::nullopt);
    case ReadingKind::shares:
      break;
  }
  return "the host's and each range's share of the time";
}

/// Empty if no reading has that status.
std::string readings_text(const ProfilerSummary& profiler, Status distortion) {
  std::vector<std::string> texts;
  for (const Reading& reading : profiler.readings) {
    if (reading.distortion == distortion) {
      texts.push_back(reading_text(reading, profiler));
    }
  }
  return texts.empty() ? "" : fmt::format("{}.", fmt::join(texts, "; "));
}

std::string inflated_text(const std::vector<RangeShare>& inflated) {
  constexpr std::size_t most = 3;
  std::vector<std::string> texts;
  for (const RangeShare& range : std::span(inflated).first(std::min(most, inflated.size()))) {
    texts.push_back(fmt::format("{} ({}{}, really {})", brief_name_of(range),
                                share_text(range.profiled), texts.empty() ? " of the time" : "",
                                share_text(range.rebuilt)));
  }
  return texts.empty() ? "" : fmt::format("{}.", fmt::join(texts, "; "));
}

/// Empty for a part of a suite's process, which `correct` does not take by itself.
std::string correcting_command(const Report& report, const ProfilerSummary& profiler) {
  const ExperimentSummary& experiment = report.experiment.value();
  std::vector<std::string> words{"cuperturb", "correct", report.path, "-o", "true.json"};
  if (experiment.profilers.size() > 1) {
    words.insert(words.end(), {"-p", profiler.name});
  }
  if (report.driver) {
    words.insert(words.end(), {"--driver", *report.driver});
  }
  if (experiment.shown_rank) {
    words.insert(words.end(), {"--rank", std::to_string(*experiment.shown_rank)});
  }
  return profiler.left_a_profile ? command_text(words) : "";
}

}  // namespace

Prose trust_passages(const Report& report, const ProfilerSummary& profiler) {
  const std::string distorted = readings_text(profiler, Status::found);
  if (distorted.empty() && !profiler.rebuilt) {
    return {};
  }
  Prose prose{{.label = "In this profile"}};
  const auto add = [&prose](const char* label, const std::string& text) {
    if (!text.empty()) {
      prose.push_back({label, text});
    }
  };
  add("Trust", readings_text(profiler, Status::ruled_out));
  add("Do not trust", distorted);
  if (const std::optional<RebuiltSummary>& rebuilt = profiler.rebuilt) {
    add("Most inflated", inflated_text(rebuilt->inflated));
    for (const Flip& flip : rebuilt->flips) {
      add("Misleading", flip.summary);
    }
    const std::string command =
        rebuilt->is_trusted && !distorted.empty() ? correcting_command(report, profiler) : "";
    prose.push_back({!rebuilt->is_trusted ? "Not rebuilt"
                     : command.empty()    ? "Rebuilt"
                                          : "Correct it",
                     fmt::format("{}", fmt::join(rebuilt->notes, " ")), command});
  }
  return prose;
}

std::vector<Row> rebuilt_rows(const ProfileFigures& profiled, const ProfileFigures& rebuilt) {
  return {{"span", duration_text(profiled.span_ns), duration_text(rebuilt.span_ns)},
          {"GPU busy", share_text(profiled.gpu_busy), share_text(rebuilt.gpu_busy)},
          {"host waits", share_text(profiled.host_waiting), share_text(rebuilt.host_waiting)}};
}

Section rebuilt_section(const Report& report, const ProfilerSummary& profiler) {
  if (!profiler.rebuilt || !profiler.rebuilt->profiled || !profiler.rebuilt->rebuilt) {
    return {};
  }
  Table table{
      .head = {"", "profiled", "rebuilt"},
      .sides = "lr",
      .notes = {"From one pair of runs, after warm-up. Shares are of the span. Starting and "
                "ending a kernel count as busy, as in any profile."}};
  table.rows = rebuilt_rows(*profiler.rebuilt->profiled, *profiler.rebuilt->rebuilt);
  for (const RangeShare& range : profiler.rebuilt->inflated) {
    const std::string kind = range.is_operator ? "operator " : "range ";
    table.rows.push_back(
        {kind + brief_name_of(range), share_text(range.profiled), share_text(range.rebuilt)});
    if (brief_name_of(range) != range.name) {
      table.whole_names[table.rows.back().front()] = kind + range.name;
    }
  }
  return {.topic = Topic::breakdown,
          .title = "The profile under " + profiler_title(report, profiler.name) + ", and rebuilt",
          .blocks = {table},
          .weight = Weight::detail,
          .profiler = profiler.name};
}

}  // namespace cuperturb::outline
