// These kernels overlap until a profiler traces the events: a timed event waits for its kernel, and
// with one work queue every other stream waits behind it.
#include <algorithm>
#include <cstdlib>

#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct EventQueue : SpinWorkload {
  EventQueue() : SpinWorkload({.kernels = 4, .kernel_us = 2000, .streams = 4, .repeats = 16}) {}

  /// A value that is already set stays, so that more queues can be tried from outside.
  void set_environment() const override { setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0); }

  void run(Figures& figures) override {
    SpinRig rig(bursts);
    std::vector<Event> events(bursts.streams);
    std::generate(events.begin(), events.end(), create_untimed_event);
    const auto step = [&](int kernel) {
      rig.launch(kernel);
      check(cudaEventRecord(events[kernel % bursts.streams].get(), rig.stream_of(kernel)),
            "record an event");
    };
    rig.run(step, figures);
  }
};

}  // namespace

Listing event_queue() {
  return {.name = "event-queue",
          .sharing = Sharing::alone,
          .summary = "Records an untimed event after each kernel, with a single work queue.",
          .create = create<EventQueue>};
}

}  // namespace cuperturb::workloads
