// Which unprofiled run a profile meets.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/measure/correction/twins.hpp"
#include "analysis/study/correction/given_profile.hpp"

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

  /// Of those with the profile's work, the nearest to the median speed. The canary slows a graph's
  /// kernels for good, so those that it probed like the profile come first. The run is never chosen
  /// by its error, which would then be too flattering. Absent if there is no run at all.
  std::optional<Meeting> meet(const GivenProfile& profile);

 private:
  struct Candidate {
    const RunEntry* entry;
    bool has_probes;
  };

  bool read(const RunEntry& entry);

  RunStore& store_;
  std::string part_;
  std::vector<Candidate> typical_first_;
  std::shared_ptr<const PlainRun> in_hand_;
};

}  // namespace cuperturb
