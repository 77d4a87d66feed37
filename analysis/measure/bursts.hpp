// Cuts a trace into bursts.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <map>
#include <set>
#include "analysis/model/symbols.hpp"
#include "analysis/model/trace.hpp"
#include "analysis/model/work.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// What two pieces of work must have in common to be the same.
struct Naming {
  /// Else by the call, which is all that a run without a GPU timeline can tell.
  bool by_gpu_work = false;
  bool whole_names = true;  ///< Else bare ones.
  bool amounts = true;      ///< Launch shapes and the sizes of transfers.
  /// In a slice of a run, a kernel's first launch is seldom the program's first.
  bool marks_first_uses = true;
  bool graph_nodes = true;  ///< Else what runs inside graphs is left out, since one trace lacks it.
};

/// Gives each piece of work its Signature.
class WorkSigner {
 public:
  WorkSigner(const Trace& trace, Naming naming) : trace_(trace), naming_(naming) {}

  Signature of(const Operation& operation);
  /// The submits must come in their order.
  Submit identify(const HostCall& call);

 private:
  /// An edit moves the lines that some compilers name kernels by, but seldom their order.
  std::size_t place_in_function(const NameTable& names, const SourceLine& kernel);
  /// Kept, because a kernel's name can run to kilobytes.
  Signature of_name(const NameTable& names, NameId name);

  const Trace& trace_;
  Naming naming_;
  std::vector<Signature> names_;
  std::map<std::string, std::set<int>> lines_;
  std::unordered_map<std::uint64_t, std::size_t> launched_;
};

/// A burst ends with a wait that leaves nothing outstanding. The witness shows that by CUDA's
/// ordering rules, and so alike in runs with and without a GPU timeline. A tracer often does not
/// say what a wait is for, and shows it by the GPU's times; its bursts last until their work has
/// ended, and a very long one comes in pieces.
///
/// Set-up often leaves a copy behind that nothing ever waits for, which would make one burst of all
/// that follows. So work from before `settled_at` is taken to have ended by then.
///
/// `visit` may move the burst away. Only one is held at a time.
void for_each_burst(const Trace& trace, Naming naming, const std::function<void(Burst&)>& visit,
                    Nanoseconds settled_at = 0);

std::vector<Burst> find_bursts(const Trace& trace, Naming naming = {}, Nanoseconds settled_at = 0);

/// What they left running becomes its backlog. False, with nothing changed, if that is all of it.
bool drop_submits_before(Burst& burst, Nanoseconds time);

/// Whether each of its launches has its work, and none of that seems to start before its call.
[[nodiscard]] bool is_sound(const Burst& burst);

// Where the time of one burst went, on the host and on the GPU. All figures are nanoseconds.

HostTimes host_times_of(const Burst& burst);

/// Absent if work that the burst submitted is missing from the GPU timeline. Some copies never
/// reach a GPU, so a copy counts as missing only where the timeline is known to have gaps. There a
/// graph counts as missing too: nothing says how many nodes it should have.
std::optional<GpuTimes> gpu_times_of(const Burst& burst, bool timeline_has_gaps);

/// One lane for each of the burst's first few streams; none if its work is too fine to draw.
std::vector<Lane> lanes_of(const Burst& burst);

// How much of the time GPUs were at work, and on how many things at once.

/// Busy times are taken for each device, then summed. Memsets and whole graphs do not count.
struct Occupancy {
  Nanoseconds kernel_time = 0;  ///< The sum of durations.
  Nanoseconds kernel_busy = 0;  ///< The time with at least one running.
  Nanoseconds copy_time = 0;
  Nanoseconds copy_busy = 0;
  Nanoseconds both_busy = 0;  ///< The time with a kernel and a copy running.
  std::int64_t peak_kernels = 0;
  Nanoseconds communication_busy = 0;
  Nanoseconds communication_hidden = 0;  ///< The part of that with another kernel running.
};

/// Of the work on one machine.
Occupancy occupancy_of(std::span<const Operation* const> operations);

/// The totals of several processes, which share their devices unless those are said to be
/// separate. A figure is given only if all can tell it.
TimelineSummary summarize(std::span<const Timeline* const> timelines,
                          bool devices_are_separate = false);

}  // namespace cuperturb
