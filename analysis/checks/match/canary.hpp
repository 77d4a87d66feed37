// What the canary's probes say about a profiler.
#pragma once

#include <optional>

#include "analysis/model/sample.hpp"

namespace cuperturb {

/// How often one bad outcome came up, with and without the profiler.
struct CanaryCheck {
  std::size_t baseline_probes = 0;
  std::size_t baseline_failures = 0;
  std::size_t profiled_probes = 0;
  std::size_t profiled_failures = 0;

  /// Passes without the profiler and fails, repeatedly, with it.
  [[nodiscard]] bool newly_fails() const;
  /// Passes every time with the profiler, or fails every time without it too.
  [[nodiscard]] bool clears_profiler() const;
};

struct CanaryEvidence {
  CanaryCheck plain;       ///< Fails if two kernels could not run together.
  CanaryCheck with_event;  ///< The same, with an event recorded between their launches.
  CanaryCheck blocking;    ///< Fails if a launch returned only after its kernel had ended.
};

CanaryEvidence weigh_canaries(const Arms& arms);

/// The share of probes that failed in each arm; absent unless both ran some.
std::optional<Evidence> canary_evidence(const CanaryCheck& check, const char* metric);

}  // namespace cuperturb
