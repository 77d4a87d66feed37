// Findings and causes before they are put into words.
#pragma once

#include <optional>
#include <vector>

#include "analysis/model/message.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// The sentences of one kind of finding. `found` and `ruled_out` take the figures of a message
/// whose reason is `described`, in the notation of report/phrases.hpp.
struct KindWording {
  const char* deed;   ///< Of a profiler: "serializes your streams".
  const char* state;  ///< Of a trace: "streams are serialized".
  /// A capital for a change to what the program does, a small letter for a change of speed.
  char letter;
  const char* found;
  const char* ruled_out;
  const char* advice;
};

/// What a check says. Its fields are those of a Finding.
struct Verdict {
  Status status = Status::inconclusive;
  Message reason{};
  Message advice{};  ///< Only where it is not the usual one for the kind or the reason.
  bool needs_more_rounds = false;
  bool is_harmless = false;
  /// What more rounds would settle is a change that is probably real, or may be large.
  bool may_matter = false;
  FindingKind kind = FindingKind::slowdown;
  std::vector<Evidence> evidence{};
  std::optional<double> program_cost{};
  std::optional<BurstPicture> picture{};
  Place place{};
  std::optional<int> rank{};
  bool is_profiled = true;       ///< Of that rank.
  std::vector<Verdict> ranks{};  ///< Under a launcher, every rank's own.
};

struct CauseWording {
  const char* summary;
  const char* advice;
};

struct PricedCause {
  CauseKind kind = CauseKind::host_bound;
  Place place{};
  double cost_ns = 0;
  double cost_share = 0;
  bool is_likely = false;  ///< The pattern fits, but the trace holds no proof.
  Message detail{};
  std::string workload{};
  std::optional<int> rank{};
  bool names_its_rank = false;  ///< It stands for all ranks.
};

}  // namespace cuperturb
