// Which unprofiled run a profile meets.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/measure/correction/twins.hpp"
#include "analysis/study/correction/run_store.hpp"

namespace cuperturb {

struct PlainRun {
  std::string name;
  Timeline calls;  ///< Of its busiest process.
  Nanoseconds settled_at = 0;
  Nanoseconds measured_from = 0;  ///< When a server was ready.
  bool was_stopped = false;
};

struct Meeting {
  std::shared_ptr<const PlainRun> plain;
  Twins twins;
};

/// The first few that ended well and whose calls the witness saw. It holds one of them at a time.
class PlainRuns {
 public:
  /// Points to the store. Throws InputError, as `meet` does.
  PlainRuns(RunStore& store, std::string part);

  /// Of those with the profile's work, the nearest to the median speed. The run is never chosen by
  /// its error, which would then be too flattering. Absent if there is no run at all.
  std::optional<Meeting> meet(const Trace& profile, std::optional<std::size_t> submits_before);

 private:
  bool read(const RunEntry& entry);

  RunStore& store_;
  std::string part_;
  std::vector<const RunEntry*> typical_first_;
  std::shared_ptr<const PlainRun> in_hand_;
};

}  // namespace cuperturb
