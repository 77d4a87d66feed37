// Adds bursts up into a GpuWork, whichever instrument saw them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/places.hpp"
#include "analysis/model/work.hpp"

namespace cuperturb {

/// The asynchronous calls that submit one piece of work, one by one.
struct CallSamples {
  CallKind kind = CallKind::other;
  std::string name;
  std::vector<double> calls;
  std::vector<double> work;
  double late = 0;
  bool after_warm_up = false;
};

class WorkCollector {
 public:
  /// With `judged`, only the calls within it are sampled.
  explicit WorkCollector(std::optional<Window> judged = std::nullopt) : judged_(judged) {}

  /// Extends the time at work to cover the burst.
  void add_extent(const Burst& burst);
  /// Counts the burst's submits and samples their calls.
  void add_submits(const Burst& burst, const NameTable& names, const Places& places,
                   Nanoseconds settled_at);
  /// Adds its span to its group, which is returned. That is all that ranking causes takes.
  BurstGroup& add_span(const Burst& burst, const Places& places);
  /// The same with all its times.
  BurstGroup& add_burst(const Burst& burst, std::optional<GpuTimes> gpu, const Places& places);

  /// Cuts off what the burst submits before `settled_at`, which is warm-up, and counts the rest.
  /// False, with the burst left whole, if there is no rest.
  bool add_settled(BurstGroup& group, Burst& burst, Nanoseconds settled_at);

  [[nodiscard]] GpuWork& work() { return work_; }
  GpuWork finish() &&;

 private:
  std::optional<Window> judged_;
  bool has_extent_ = false;
  GpuWork work_;
  std::map<Signature, CallSamples> samples_;
};

}  // namespace cuperturb
