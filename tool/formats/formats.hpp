// One function for each output format. They render; they decide nothing.
#pragma once

#include <string>
#include <vector>

#include "cuperturb/analyze.hpp"
#include "cuperturb/report.hpp"
#include "tool/formats/gate.hpp"
#include "tool/formats/outline.hpp"

namespace cuperturb {

enum class Format { text, json, markdown, html, junit, csv, perfetto };

/// What the analysis must keep for `format` to draw.
ViewDetail views_for(Format format);

/// One line of `cuperturb doctor`.
struct Check {
  enum class State { ok, note, problem };
  std::string name;
  State state = State::ok;
  std::string detail;
  std::string fix{};
};

inline const char* name_of(Check::State state) {
  return state == Check::State::ok ? "ok" : state == Check::State::note ? "note" : "problem";
}

/// What `--dry-run` shows.
struct Plan {
  struct Round {
    int number = 0;
    std::vector<std::string> timed;
    std::vector<std::string> explaining;
  };
  /// What takes the place of the rounds if the first run has steps and lasts over `seconds`.
  struct Job {
    double seconds = 0;
    int warmup = 0;
    std::vector<std::string> timed;
    int rounds = 1;
    int most_rounds = 1;
    std::size_t drivers = 1;  ///< Each run is made under each.

    [[nodiscard]] std::size_t starts() const { return drivers * (warmup + rounds * timed.size()); }
  };
  std::vector<std::pair<std::string, std::string>> commands;  ///< For each arm, its command line.
  int warmup = 0;
  std::uint64_t seed = 0;
  std::vector<int> looks;
  std::vector<Round> rounds;  ///< Up to the first look.
  Job job;
};

/// One line of `cuperturb suite --list`.
struct WorkloadListing {
  std::string name;
  std::string description;
  bool is_quick = false;
};

struct TextStyle {
  bool with_emphasis = false;
  bool with_details = false;
};

std::string render_text(const Report& report, TextStyle style);
std::string render_text(const outline::Sections& sections, TextStyle style);
std::string render_text(const std::vector<Check>& checks);
std::string render_text(const Plan& plan);
std::string render_text(const std::vector<WorkloadListing>& workloads);

/// For a ticket or a pull request.
std::string render_markdown(const Report& report, bool with_details);
std::string render_junit(const Report& report, const Gate& gate);
std::string render_csv(const Report& report);

std::string render_json(const Report& report);
std::string render_json(const std::vector<Check>& checks);
std::string render_json(const Plan& plan);
std::string render_json(const std::vector<WorkloadListing>& workloads);

/// What a format judges by: `gate` if it is set, and else that of `--fail-on any`.
inline Gate gate_or_any(Gate gate) {
  if (!gate.is_set()) {
    gate.add("any");
  }
  return gate;
}

/// To standard output. Text has emphasis only on a terminal, and not under NO_COLOR. `gate` says
/// which of JUnit's tests fail, and whether an upgrade's page does.
void print_report(const Report& report, Format format, bool with_details = false,
                  const Gate& gate = {});
/// The same for a part of a report, as text.
void print_sections(const outline::Sections& sections);

}  // namespace cuperturb
