#include "tests/drawn/subjects.hpp"

#include "analysis/measure/program.hpp"
#include "analysis/report/views/views.hpp"
#include "tests/analysis/script/scripted_process.hpp"

namespace cuperturb::testing {

const std::vector<std::string> hostile_texts{
    "<script>a()</script>", "</script><!--", "\" onload=\"a() '&lt;", "a\\\"}],{} {0}",
    "\x1b[2J\a\r\n",        "\xff\xc0 \xe2", std::string("a\0b", 3),  "\xe2\x80\xa8 µ"};

Report recording(const std::string& name, ViewDetail detail) {
  return analyze(std::filesystem::path(RECORDINGS) / name, {.views = detail});
}

Report with_views_of(const std::vector<Run>& runs, Report report, ViewDetail detail) {
  const auto show = [&runs] {
    ShownRuns shown;
    for (const Run& run : runs) {
      shown.runs.push_back(show_program(find_program(run, scripted_command), false));
      shown.runs.back().path = "run " + std::to_string(shown.runs.size());
    }
    return shown;
  };
  report.views = views_of({show}, report, detail);
  return report;
}

WorkloadViews filled_views(const std::string& text) {
  const Span span{0, 1000};
  TimelineView timeline{text, text, true, true, span};
  timeline.labels = {{SliceKind::kernel, text, text}};
  timeline.tracks = {{text, text, 0, {{span}}}};
  timeline.profiler = text;
  timeline.gpus = {{text, text, span}};
  timeline.kernels = {{text, 1, 1000}};
  timeline.marks = {{text, text, false, true, {span}}};
  const Evidence evidence{text, text, 1, 2, 2, 1.5, 3, 2, text, text, text};
  return {text,
          {timeline},
          {{text, {span}}},
          {{text, text, evidence, {1, 1.1}, {2, 2.1}}},
          {{text, text, {0, 2}, text, text}},
          {{text, text, false, {{text, {{1, 10}, {2, 20}}}}}}};
}

}  // namespace cuperturb::testing
