#include "analysis/measure/run_slice.hpp"

namespace cuperturb {

Run slice_of(Run run, Window window) {
  for (ProcessTrace& trace : run.traces) {
    Timeline& timeline = trace.timeline;
    for (std::vector<HostCall>* calls : {&timeline.calls, &timeline.waits}) {
      std::erase_if(*calls, [window](const HostCall& call) { return !window.holds(call.begin); });
      for (HostCall& call : *calls) {
        if (call.end > window.end) {
          call.end = call.begin;
          call.returned = false;
        }
      }
    }
    std::erase_if(timeline.operations,
                  [window](const Operation& operation) { return !window.holds(operation.start); });
    std::erase_if(trace.threads, [window](auto& thread) { return thread.time >= window.end; });
    std::erase_if(trace.affinity_changes,
                  [window](auto& change) { return change.time >= window.end; });
  }
  for (SampledProcess& process : run.supervision.processes) {
    std::erase_if(process.threads, [window](const SampledThread& thread) {
      return thread.first_seen >= window.end || thread.last_seen < window.begin;
    });
    for (SampledThread& thread : process.threads) {
      std::erase_if(thread.masks, [window](auto& mask) { return mask.time >= window.end; });
    }
  }
  return run;
}

}  // namespace cuperturb
