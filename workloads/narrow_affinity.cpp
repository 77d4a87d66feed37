// Threads that would each keep a stream busy take turns on one CPU, and so do their streams.
#include "workloads/common/feeders.hpp"

namespace cuperturb::workloads {
namespace {

class NarrowAffinity : public SpinCause {
 public:
  NarrowAffinity()
      : SpinCause("leave the threads their CPUs", Feeders::default_bursts,
                  Feeders::default_bursts.repeats) {
    bursts.repeats = 4;
  }

  void add_options(Options& options) override {
    SpinCause::add_options(options);
    add_host_work_option(options, feeders_.host_us);
  }

  void run(Figures& figures) override {
    feeders_.on_one_cpu = !fix;
    run_feeders(bursts, feeders_, figures);
  }

 private:
  Feeders feeders_;
};

}  // namespace

Listing narrow_affinity() {
  return {.name = "narrow-affinity",
          .shows_cause = true,
          .summary = "Feeds each stream from a busy thread, with all of them on one CPU.",
          .create = create<NarrowAffinity>};
}

}  // namespace cuperturb::workloads
