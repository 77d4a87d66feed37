// A site's own thresholds, and the changes that it accepts. docs/upgrades.md has the syntax.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/study/upgrade/host_list.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// What a rule may speak of.
struct Target {
  const std::string& workload;
  const std::string& profiler;
  const std::string& subject;
  const std::string& node;
};

struct PolicyRule {
  std::size_t line = 0;
  /// Patterns in which * stands for any text.
  std::string workload = "*";
  std::string profiler = "*";
  std::string subject = "*";
  Hosts nodes{};  ///< Empty for all.

  std::optional<double> threshold{};  ///< As a share. Without one, the rule accepts changes.
  std::optional<FindingKind> kind{};  ///< Absent for any.
  std::optional<double> bound{};      ///< The greatest ratio that is accepted.
  std::string reason{};
  bool has_matched = false;

  [[nodiscard]] bool covers(const Target& target) const;
};

class Policy {
 public:
  Policy() = default;
  Policy(std::string file_name, std::vector<PolicyRule> rules)
      : file_name_(std::move(file_name)), rules_(std::move(rules)) {}

  /// Replaces the threshold for all that no narrower rule covers.
  void override_threshold(double share) { override_ = share; }
  [[nodiscard]] double general_threshold() const;
  /// That of the last narrower rule that covers it; else the general one.
  double threshold_for(const Target& target);

  /// Marks `change` as accepted, or says in its summary that it has outgrown its bound.
  /// `harm` is the measured ratio by which it is worse.
  void review(Change& change, std::optional<double> harm);

  /// One for each rule that has matched nothing so far.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::string file_name_;
  std::vector<PolicyRule> rules_;
  std::optional<double> override_;
};

/// From the bytes of a file. Throws InputError, which names the line.
Policy parse_policy(std::string bytes, const std::string& file_name);

}  // namespace cuperturb
