// What every kind of verdict is made of.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace cuperturb {

enum class Status { found, ruled_out, inconclusive, not_applicable };

std::string_view name_of(Status status);

inline constexpr const char* program_time_metric = "program time";
inline constexpr const char* step_metric = "step";
inline constexpr const char* warm_up_metric = "warm-up";
inline constexpr const char* gpu_busy_metric = "GPU busy";

/// One quantity in both arms. `low` and `high` bound `ratio`, which is profiled over baseline.
/// In a comparison, `baseline` is BEFORE and `profiled` is AFTER.
struct Evidence {
  std::string metric;
  std::string unit;  ///< ns, bytes, count, kernels or share; empty for a printed metric.
  std::optional<double> baseline{};
  std::optional<double> profiled{};
  std::optional<double> ratio{};
  std::optional<double> low{};
  std::optional<double> high{};
  int rounds = 0;
  std::string source{};  ///< supervisor, witness, canary, recorder, trace, program or inferred.
  /// How to show the two values where a number does not say it, such as "0-15".
  std::string baseline_text{};
  std::string profiled_text{};
};

/// What a result was measured on, such as "driver" or "cpu.governor". What is unknown is absent.
using Setting = std::map<std::string, std::string>;

}  // namespace cuperturb
