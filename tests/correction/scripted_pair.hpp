// A made-up profile, and a made-up plain run whose GPU timeline is the truth.
#pragma once

#include <algorithm>

#include "analysis/measure/correction/correction.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "tests/analysis/script/scripted_process.hpp"

namespace cuperturb::testing {

inline Conditions exactly(Conditions conditions) {
  conditions.jitter = 0;
  conditions.recorded = true;
  return conditions;
}

inline Script repeated(int times, const Script& step) {
  return [=](ScriptedProcess& process) {
    for (int done = 0; done < times; ++done) {
      step(process);
    }
  };
}

struct ScriptedPair {
  ScriptedPair(const Script& under_profiler, const Conditions& profiler, const Script& alone,
               const Conditions& machine = {})
      : profiled(run_script(under_profiler, exactly(profiler), 1)),
        plain(run_script(alone, exactly(machine), 2)) {}
  ScriptedPair(const Script& script, const Conditions& profiler)
      : ScriptedPair(script, profiler, script) {}

  [[nodiscard]] Twins twins(const TwinOptions& options = {}) const {
    return find_twins(profile, truth.host(), options);
  }
  [[nodiscard]] Correction correction() const {
    return correct_profile(profile, truth.host(), twins(), 0, driver);
  }

  /// The furthest that any work lies from where it really ran.
  [[nodiscard]] Nanoseconds largest_miss() const {
    const Twins all = twins();
    const CorrectedClock clock = correction().clock;
    const Nanoseconds offset = all.submits.at(0).profiled->begin - all.submits[0].plain->begin;
    Nanoseconds largest = all.lone_submits == 0 ? 0 : second;
    for (const Twin& twin : all.submits) {
      const Operations real = truth.work_of(*twin.plain);
      for (std::size_t index = 0; index < real.size(); ++index) {
        const Operation& work = *profile.work_of(*twin.profiled)[index];
        const Window moved = clock.on_stream(work.stream, {work.start, work.end});
        largest = std::max({largest, std::abs(moved.begin - offset - real[index]->start),
                            std::abs(moved.end - offset - real[index]->end)});
      }
    }
    return largest;
  }

  DriverSettings driver;
  Run profiled;
  Run plain;
  Trace profile =
      link_by_order(witness_trace(profiled).timeline, recorder_trace(profiled).timeline);
  Trace truth = link_by_order(witness_trace(plain).timeline, recorder_trace(plain).timeline);
};

}  // namespace cuperturb::testing
