// What a report says to a person, in reading order and free of markup. Text, Markdown and HTML
// all lay this out. Every string is raw, so a format must escape each one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cuperturb/report.hpp"

namespace cuperturb::outline {

inline constexpr const char* ruled_out_label = "Ruled out";
inline constexpr const char* not_applicable_label = "Not applicable";

struct Passage {
  std::string label{};  ///< Without one it carries on from the passage before.
  std::string text{};
  std::string literal{};  ///< A command, path or host list to be copied, so never wrapped.

  /// It lists checks that found nothing, which a page folds.
  [[nodiscard]] bool is_quiet() const {
    return label == ruled_out_label || label == not_applicable_label;
  }
};

using Prose = std::vector<Passage>;
using Row = std::vector<std::string>;

struct Table {
  Row head;  ///< Every row has as many cells.
  /// An l or an r for each column; the last holds for any further ones.
  std::string sides = "l";
  std::vector<Row> rows{};
  std::vector<std::string> notes{};                  ///< A legend, or what was left out.
  std::map<std::string, std::string> whole_names{};  ///< By the text of a cell that cuts one short.
  /// By row and column, the anchor of a cell's evidence among the workload_sections().
  std::map<std::pair<std::size_t, std::size_t>, std::string> links{};

  [[nodiscard]] bool is_to_the_right(std::size_t column) const {
    return (column < sides.size() ? sides[column] : sides.back()) == 'r';
  }
};

struct Picture {
  BurstPicture burst;
  std::string reference_title;
  std::string profiled_title;
};

using Block = std::variant<Prose, Table, Picture>;

/// Lets a format that draws put its own figures beside a section.
enum class Topic {
  profiler,      ///< One profiler's findings in an experiment.
  suite,         ///< Workload against profiler.
  trace,         ///< One trace's totals, or the findings between two.
  upgrade,       ///< The verdict on an upgrade or a fleet.
  program,       ///< Did the program itself change?
  interference,  ///< Did a profiler's interference change?
  fleet,
  settings,
  explanation,
  causes,
  breakdown,
  warnings,
  origin,  ///< What was measured, on what, and where it is kept.
};

enum class Weight {
  main,
  supporting,  ///< Folded where a format can fold.
  background,  ///< The same, and left out of text unless --details asks for it.
  detail,      ///< The same, and left out of Markdown too.
};

struct Section {
  Topic topic = Topic::origin;
  std::string title{};
  std::vector<Block> blocks{};
  /// Set if the title is a verdict. The first section always has one.
  std::optional<Status> verdict{};
  Weight weight = Weight::main;
  std::string profiler{};  ///< The one that it is about, if any.
  std::string anchor{};    ///< What links call it: letters, digits and hyphens.
};

using Sections = std::vector<Section>;

Sections of(const Report& report);

/// What stands behind one row of a suite's table, as --workload gives it: the verdict on each
/// profiler, and the causes.
Sections workload_sections(const Report& report, std::size_t workload);

}  // namespace cuperturb::outline
