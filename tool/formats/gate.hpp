#pragma once

#include <set>
#include <string>

#include "cuperturb/report.hpp"
#include "tool/formats/exit_status.hpp"

namespace cuperturb {

/// "any, hang, crash, ..."
std::string gate_kinds_text(bool with_upgrade_kinds);

/// Turns findings into an exit status, as --fail-on asks.
class Gate {
 public:
  /// From "KIND,..." or "any". Throws InputError.
  void add(const std::string& list);

  [[nodiscard]] bool is_set() const { return any_ || !named_.empty(); }
  /// As add() takes it.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] ExitStatus status_for(const Report& report) const;
  [[nodiscard]] ExitStatus status_for(const Finding& finding, bool of_two_traces = false) const;
  /// Across an upgrade the changes decide; the findings only sum them up.
  [[nodiscard]] ExitStatus status_for(const Change& change) const;

 private:
  [[nodiscard]] bool covers(FindingKind kind) const;

  bool any_ = false;
  std::set<FindingKind> named_;
};

}  // namespace cuperturb
