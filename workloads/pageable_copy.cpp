// An asynchronous copy to pageable memory returns only when it is done, and so only after the
// kernel before it. The next stream gets its work too late to overlap.
#include "workloads/common/pipeline.hpp"
#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct PageableCopy : SpinCause {
  PageableCopy() : SpinCause("copy to pinned memory") {}

  void run(Figures& figures) override {
    constexpr std::size_t values_per_stream = (256 << 10) / sizeof(Pipeline::Value);
    const std::size_t values = bursts.streams * values_per_stream;
    std::vector<Pipeline::Value> pageable(fix ? 0 : values);
    const auto pinned = fix ? allocate_pinned<Pipeline::Value>(values) : nullptr;

    SpinRig rig(bursts);
    Pipeline pipeline({fix ? pinned.get() : pageable.data(), values}, bursts.streams, slim_grid(),
                      rig.log());
    const auto step = [&](int kernel) {
      const std::size_t chunk = kernel % bursts.streams;
      pipeline.compute(chunk, rig.stream_of(kernel), rig.kernel_ns());
      pipeline.copy(chunk, rig.stream_of(kernel));
    };
    rig.run(step, figures);
    pipeline.check_results();
  }
};

}  // namespace

Listing pageable_copy() {
  return {.name = "pageable-copy",
          .shows_cause = true,
          .summary = "Follows each kernel with an asynchronous copy to pageable memory.",
          .create = create<PageableCopy>};
}

}  // namespace cuperturb::workloads
