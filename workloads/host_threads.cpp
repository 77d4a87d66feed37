// A program that needs several CPUs: whatever narrows its affinity slows it down.
#include "workloads/common/feeders.hpp"

namespace cuperturb::workloads {
namespace {

class HostThreads : public SpinWorkload {
 public:
  HostThreads() : SpinWorkload(Feeders::default_bursts) {}

  void add_options(Options& options) override {
    SpinWorkload::add_options(options);
    add_host_work_option(options, feeders_.host_us);
  }

  void run(Figures& figures) override { run_feeders(bursts, feeders_, figures); }

 private:
  Feeders feeders_;
};

}  // namespace

Listing host_threads() {
  return {.name = "host-threads",
          .summary = "Feeds each stream from a busy thread of its own.",
          .create = create<HostThreads>};
}

}  // namespace cuperturb::workloads
