// A new driver or a profiler can slow one host call and leave every kernel alone.
#include <chrono>
#include <thread>
#include <vector>

#include "workloads/common/failure.hpp"
#include "workloads/common/phase.hpp"
#include "workloads/common/workload.hpp"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {
namespace {

struct TimedCall {
  const char* name;
  Submit make;
};

/// The calls and what they act on. Queries and waits find the GPU idle: each burst ends in a wait.
class CallBench {
 public:
  explicit CallBench(KernelLog& log) : log_(log) { sent_[0] = sent_value; }

  std::vector<TimedCall> calls() {
    return {
        {"launch_kernel", [this] { log_.launch(launch_spin, stream(), Grid{}, DeviceNs{0}); }},
        {"memset_async", [this] { fill(); }},
        {"memcpy_async", [this] { send(); }},
        {"event_record", [this] { check(cudaEventRecord(event(), stream()), "record an event"); }},
        {"stream_wait_event", [this] { wait_for_event(); }},
        {"stream_synchronize", [this] { check(cudaStreamSynchronize(stream()), "wait"); }},
        {"device_synchronize", wait_for_device},
        {"event_query", [this] { check_query(cudaEventQuery(event())); }},
        {"stream_query", [this] { check_query(cudaStreamQuery(stream())); }},
        {"pointer_attributes", [this] { examine_pointer(); }},
        {"malloc_free", [] { allocate_on_device<char>(4096); }},
        {"event_create_destroy", [] { create_untimed_event(); }},
        {"stream_create_destroy", [] { create_streams(1); }},
    };
  }

  void check_results() const {
    if (download(words_, 2) != std::vector<unsigned>{sent_value, filled_value}) {
      throw Failure("wrong result: a copy or a memset did not arrive");
    }
  }

 private:
  static constexpr unsigned sent_value = 0xC0FFEE;
  static constexpr unsigned filled_value = 0x5A5A5A5A;

  [[nodiscard]] cudaStream_t stream() const { return streams_.front().get(); }
  [[nodiscard]] cudaEvent_t event() const { return event_.get(); }

  static void check_query(cudaError_t status) { check(status, "find finished work finished"); }

  void send() const {
    check(cudaMemcpyAsync(words_.get(), sent_.get(), sizeof(unsigned), cudaMemcpyHostToDevice,
                          stream()),
          "start a copy");
  }

  void fill() const {
    check(cudaMemsetAsync(words_.get() + 1, filled_value & 0xFF, sizeof(unsigned), stream()),
          "start a memset");
  }

  void wait_for_event() const {
    check(cudaStreamWaitEvent(streams_.back().get(), event(), 0), "make a stream wait");
  }

  void examine_pointer() const {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, words_.get()), "examine a pointer");
    if (attributes.type != cudaMemoryTypeDevice) {
      throw Failure("wrong result: device memory is reported as another kind");
    }
  }

  KernelLog& log_;
  std::vector<Stream> streams_ = create_streams(2);
  Event event_ = create_untimed_event();
  DeviceArray<unsigned> words_ = allocate_on_device<unsigned>(2);
  PinnedArray<unsigned> sent_ = allocate_pinned<unsigned>(1);
};

class ApiLatency : public Workload {
 public:
  void add_options(Options& options) override {
    options.add_number("calls", calls_, {1, 10'000}, "calls in each burst");
    options.add_repeats(repeats_);
    options.add_variant("spread", spread_,
                        "take the calls in turns, with pauses, for steadier figures", 80);
  }

  void run(Figures& figures) override {
    KernelLog log(1 + static_cast<std::size_t>(calls_) * repeats_);
    CallBench bench(log);
    const std::vector<TimedCall> calls = bench.calls();
    std::vector<Phase> phases(calls.size());
    const int passes = spread_ ? repeats_ : 1;
    for (int pass = 0; pass < passes; ++pass) {
      if (pass > 0) {
        std::this_thread::sleep_for(pause);
      }
      for (std::size_t index = 0; index < calls.size(); ++index) {
        if (pass == 0) {
          phases[index].name = calls[index].name;
          warm_up(calls[index].make);
        }
        for (int burst = 0; burst < repeats_ / passes; ++burst) {
          run_burst(phases[index], log, [this, &call = calls[index]] { repeat(call); });
        }
      }
    }

    bench.check_results();
    figures.add_phases(phases, log.read());
    for (const Phase& phase : phases) {
      figures.add(phase.name + ".latency", 1000 * median(phase.submit_ms) / calls_, "us");
    }
  }

 private:
  /// A busy neighbour on the same core makes a call take half as long again, and a thread that
  /// never sleeps keeps its neighbour. This outlasts KVM's polling of an idle virtual CPU, so the
  /// host may then pick another core.
  static constexpr std::chrono::microseconds pause{500};

  void repeat(const TimedCall& call) const {
    for (int made = 0; made < calls_; ++made) {
      call.make();
    }
  }

  bool spread_ = false;
  int calls_ = 64;
  int repeats_ = 12;
};

}  // namespace

Listing api_latency() {
  return {.name = "api-latency",
          .summary = "Times common host calls, each in a phase of its own.",
          .create = create<ApiLatency>};
}

}  // namespace cuperturb::workloads
