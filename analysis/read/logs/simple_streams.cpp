// What the CUDA SDK's simpleStreams sample prints.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "analysis/read/logs/text.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

struct PrintedTime {
  WrittenNumber milliseconds;
  std::size_t line = 0;
  int streams = 0;
  std::optional<WrittenNumber> expected{};
  bool ends_the_text = false;
  bool lacks_its_bracket = false;

  [[nodiscard]] double nanoseconds() const { return std::round(milliseconds.value * millisecond); }
};

struct PrintedFigure {
  std::string_view label;
  std::vector<PrintedTime> times{};
};

std::optional<WrittenNumber> printed_milliseconds(std::string_view word) {
  constexpr double longest_ms = 86'400e3;
  const auto number = written_number(word.substr(0, word.rfind("ms")));
  return number && number->value <= longest_ms ? number : std::nullopt;
}

/// A web page may have joined the lines, so a label can be anywhere in one.
void collect_times(const TextLine& line, std::initializer_list<PrintedFigure*> figures) {
  static const Regex labelled(R"((?:(?<!\d)(\d+) +)?\b(memcopy:|kernel:|non-streamed:|streams:))"
                              R"((?= *([^ (]{1,160}) *(.{0,160})))");
  static const Regex expectation(R"(^\( *([^ (]+) +expected)");
  for (const Match& match : labelled.all_in(line.text)) {
    const auto time = printed_milliseconds(match[3]);
    const std::string_view rest = match[4];
    int streams = 0;
    if (match[2] == "streams:") {
      std::from_chars(match[1].data(), match[1].data() + match[1].size(), streams);
    }
    if (!time || (match[2] == "streams:" && streams == 0)) {
      continue;
    }
    PrintedTime printed{*time, line.number, streams};
    printed.ends_the_text = !line.is_ended && rest.empty();
    printed.lacks_its_bracket =
        !line.is_ended && rest.starts_with('(') && rest.find(')') == std::string_view::npos;
    if (const Match expected = expectation.search(rest); !expected.empty()) {
      printed.expected = printed_milliseconds(expected[1]);
    }
    (*std::ranges::find(figures, match[2], &PrintedFigure::label))->times.push_back(printed);
  }
}

/// The ways in which the sample has named its GPU, the most exact first: today's last one gives
/// only the architecture.
const auto& gpu_labels() {
  static const std::array labels{Regex("running on:(.*?)(memcopy:|$)"), Regex("Device: <([^>]*)"),
                                 Regex("Device name :([^>]*)"),
                                 Regex(R"(Using CUDA device \[0]:([^>]*))"),
                                 Regex("GPU Device 0: \"([^\"]*)")};
  return labels;
}

struct PrintedRun {
  void read(TextLine line) {
    std::string spaced(line.text);
    std::replace(spaced.begin(), spaced.end(), '\t', ' ');
    line.text = spaced;
    collect_times(line, {&copy, &kernel, &in_turn, &streamed});
    for (std::size_t rank = 0; rank < gpu_rank; ++rank) {
      if (const Match named = gpu_labels().at(rank).search(line.text); !named.empty()) {
        gpu = trimmed(named[1]);
        gpu_rank = rank;
      }
    }
    failed |= line.text == "Test FAILED" || line.text == "FAILED";
  }

  /// People state their Linux kernel in the same words.
  void drop_other_kernels() {
    if (copy.times.empty() || in_turn.times.empty()) {
      return;
    }
    const auto is_outside = [this](const PrintedTime& time) {
      return time.line < copy.times.front().line || time.line > in_turn.times.back().line;
    };
    if (!std::all_of(kernel.times.begin(), kernel.times.end(), is_outside)) {
      std::erase_if(kernel.times, is_outside);
    }
  }

  PrintedFigure copy{"memcopy:"};
  PrintedFigure kernel{"kernel:"};
  PrintedFigure in_turn{"non-streamed:"};
  PrintedFigure streamed{"streams:"};
  std::string gpu;
  std::size_t gpu_rank = gpu_labels().size();
  bool failed = false;
};

/// A reply that quotes the output repeats its times, which does no harm.
const PrintedTime& only_time(const PrintedFigure& figure, const std::string& origin) {
  if (figure.times.empty()) {
    throw InputError(fmt::format(
        "{} is the output of simpleStreams, but it is cut off or damaged: it has no time after "
        "'{}'",
        origin, figure.label));
  }
  const PrintedTime& first = figure.times.front();
  for (const PrintedTime& other : figure.times) {
    if (other.nanoseconds() != first.nanoseconds() || other.streams != first.streams) {
      throw InputError(fmt::format(
          "{} holds more than one run of simpleStreams: lines {} and {} both have '{}'. Save each "
          "run in its own file, and compare the two",
          origin, first.line, other.line, figure.label));
    }
  }
  if (first.nanoseconds() == 0) {
    throw InputError(fmt::format(
        "{}, line {}: the time after '{}' is zero, so the work failed or is too short to judge",
        origin, first.line, figure.label));
  }
  return first;
}

void warn_of_unfit_parts(ImportedTrace& trace, const std::string& origin) {
  const OverlapTest& test = *trace.overlap_test;
  const double parts = test.copy_ns + test.kernel_ns;
  if (!adds_up(test)) {
    trace.warnings.push_back(fmt::format(
        "{}: the copy and the kernel add up to {:.2f} ms, but take {:.2f} ms in turn. The sample "
        "times each only once, with the cost of its first use, so the overlap is uncertain.",
        origin, parts / millisecond, test.in_turn_ns / millisecond));
  }
}

std::optional<ImportedTrace> read_simple_streams(Input& input) {
  const std::string& origin = input.origin;
  PrintedRun run;
  const auto long_line = for_each_pasted_line(input, [&](const TextLine& line) { run.read(line); });
  if (run.copy.times.empty() && run.in_turn.times.empty()) {
    return std::nullopt;
  }
  refuse_long_line(long_line, origin);
  run.drop_other_kernels();
  const PrintedTime& copy = only_time(run.copy, origin);
  const PrintedTime& kernel = only_time(run.kernel, origin);
  const PrintedTime& in_turn = only_time(run.in_turn, origin);
  const PrintedTime& streamed = only_time(run.streamed, origin);
  if (streamed.ends_the_text && streamed.milliseconds.decimals < in_turn.milliseconds.decimals) {
    throw InputError(
        fmt::format("{} is the output of simpleStreams, cut off inside the time of line {}", origin,
                    streamed.line));
  }

  ImportedTrace trace{.format = {}, .gpu = run.gpu};
  trace.overlap_test = OverlapTest{copy.nanoseconds(), kernel.nanoseconds(), in_turn.nanoseconds(),
                                   streamed.nanoseconds(), streamed.streams};
  if (streamed.expected) {
    trace.overlap_test->expected_ns = std::round(streamed.expected->value * millisecond);
  }
  if (streamed.lacks_its_bracket) {
    trace.warnings.push_back(
        fmt::format("{} is cut off in line {}, after its last time.", origin, streamed.line));
  }
  if (run.failed) {
    trace.warnings.push_back(fmt::format(
        "{}: the sample's check of its results failed, so its times may be wrong.", origin));
  }
  warn_of_unfit_parts(trace, origin);
  return trace;
}

}  // namespace

constexpr Reader simple_streams_reader{"simple-streams", "the output of simpleStreams", "",
                                       may_be_pasted,    read_simple_streams,           false};

}  // namespace cuperturb
