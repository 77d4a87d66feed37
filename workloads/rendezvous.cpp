// A program that depends on overlap: its two kernels can meet only if they run at the same time.
#include <algorithm>
#include <string>

#include "workloads/common/failure.hpp"
#include "workloads/common/phase.hpp"
#include "workloads/common/workload.hpp"
#include "workloads/kernels/meet.hpp"

namespace cuperturb::workloads {
namespace {

constexpr DeviceNs work_ns = 1'000'000;

class Rendezvous : public Workload {
 public:
  void add_options(Options& options) override {
    options.add_number("deadline-ms", deadline_ms_, {1, 1000}, "milliseconds a kernel waits");
    options.add_switch("strict", strict_, "fail if a rendezvous is missed");
    options.add_repeats(repeats_);
  }

  void run(Figures& figures) override;

 private:
  int deadline_ms_ = 10;
  bool strict_ = false;
  int repeats_ = 30;
};

void check_arrivals(const std::vector<Meeting>& meetings) {
  for (const Meeting& meeting : meetings) {
    if (meeting.arrived != meeting_size) {
      throw Failure("wrong result: " + std::to_string(meeting.arrived) + " of " +
                    std::to_string(meeting_size) + " kernels came to a rendezvous");
    }
  }
}

std::size_t count_missed(std::span<const Meeting> meetings) {
  return std::count_if(meetings.begin(), meetings.end(),
                       [](const Meeting& meeting) { return meeting.saw_all != meeting_size; });
}

void Rendezvous::run(Figures& figures) {
  const DeviceNs deadline_ns = DeviceNs{1'000'000} * deadline_ms_;
  const std::size_t bursts = 1 + repeats_;
  const std::vector<Stream> streams = create_streams(meeting_size);
  const DeviceArray<Meeting> meetings = allocate_on_device<Meeting>(bursts);
  KernelLog log(bursts * meeting_size);
  clear(meetings, bursts);

  Meeting* next_meeting = meetings.get();
  const auto launch = [&](DeviceNs patience_ns) {
    for (const Stream& stream : streams) {
      log.launch(launch_meet, stream.get(), next_meeting, patience_ns, work_ns);
    }
    ++next_meeting;
  };
  // Loading the kernel may keep the first pair apart, so that pair neither waits nor counts.
  warm_up([&] { launch(0); });
  const Phase phase = run_phase("burst", repeats_, log, [&] { launch(deadline_ns); });

  const std::vector<Meeting> outcomes = download(meetings, bursts);
  const KernelTimes times = log.read();
  check_arrivals(outcomes);
  check_durations(times.stamps, work_ns);

  const std::size_t missed = count_missed(std::span(outcomes).subspan(1));
  figures.add_phases({phase}, times);
  figures.add_count("met", repeats_ - missed, "bursts");
  figures.add_count("missed", missed, "bursts");
  if (strict_ && missed > 0) {
    throw Failure("the kernels missed each other in " + std::to_string(missed) + " of " +
                  std::to_string(repeats_) + " bursts");
  }
}

}  // namespace

Listing rendezvous() {
  return {.name = "rendezvous",
          .summary = "Runs two kernels that wait for each other, then work for 1 ms.",
          .create = create<Rendezvous>};
}

}  // namespace cuperturb::workloads
