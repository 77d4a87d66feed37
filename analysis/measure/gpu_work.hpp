// From the traces of one run to its GpuWork.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/measure/program.hpp"
#include "analysis/model/places.hpp"

namespace cuperturb {

/// The witness and the recorder share no ids, so their records are matched by their order.
/// Correlation ids rise in the order of the calls, so the k-th launch made the k-th id; that holds
/// whatever the two clocks say. Where the counts differ, the work is left without its calls; but if
/// the timeline `may_end_early`, the bursts that it holds whole are linked.
Trace link_by_order(const Timeline& witnessed, const Timeline& recorded,
                    bool may_end_early = false);

/// By order for the recorder's trace, and by the submits' numbers for what is kept of a profiler's.
Trace link_to_witness(const Timeline& witnessed, const ProcessTrace& traced, bool is_cut = false);

/// One of the program's processes that made driver calls.
struct WitnessedProcess {
  const ProcessTrace* witness = nullptr;
  const ProcessTrace* recorder = nullptr;  ///< Null unless it has the GPU's timeline.
  Trace trace;
};

/// The recorder's trace of the process image that `witness` watched, which must have made a call.
const ProcessTrace* recorder_beside(const ProcessTrace& witness, const Program& program);

/// `is_cut` if the timelines may have been cut off in the middle of the work.
std::vector<WitnessedProcess> witnessed_processes(const Program& program, bool is_cut = false);

/// With `judged`, the figures of bursts and calls cover only the finished bursts within it.
/// `window` is the profiler's, if it has one.
GpuWork gpu_work_of(const Program& program, std::optional<Window> judged = std::nullopt,
                    const std::optional<Collection>& window = std::nullopt);

/// The same for one process whose timeline no instrument recorded.
GpuWork gpu_work_of(Trace trace, Window judged);

/// Adds one process's calls and work.
void add_totals(Totals& totals, const Trace& trace, const Places& places);

/// The asynchronous calls that submit one piece of work, one by one.
struct CallSamples {
  SubmitCalls summary;  ///< Without its figures so far.
  std::vector<double> calls;
  std::vector<double> work;
  double late = 0;
};

/// Adds bursts up into a GpuWork, whichever instrument saw them.
class WorkCollector {
 public:
  /// With `judged`, only the calls within it are sampled.
  explicit WorkCollector(std::optional<Window> judged = std::nullopt) : judged_(judged) {}

  /// Extends the time at work to cover the burst.
  void add_extent(const Burst& burst);
  /// Counts the burst's submits and samples their calls.
  void add_submits(const Burst& burst, const NameTable& names, const Places& places,
                   Nanoseconds settled_at);
  /// Adds its span to its group, which is returned. That is all that ranking causes takes.
  BurstGroup& add_span(const Burst& burst, const Places& places);
  /// The same with all its times.
  BurstGroup& add_burst(const Burst& burst, std::optional<GpuTimes> gpu, const Places& places);

  /// Takes those of each stage, in their order. `at_work` is the stage's time from its first submit
  /// on, which matters only if there are several.
  void add_loops(std::vector<Steps> loops, Window at_work = {});
  void add_side_loops(std::vector<Steps> loops, std::size_t stage);
  /// Cuts off what the burst submits before `settled_at`, which is warm-up, and counts the rest.
  /// False, with the burst left whole, if there is no rest.
  bool add_settled(BurstGroup& group, Burst& burst, Nanoseconds settled_at);

  [[nodiscard]] GpuWork& work() { return work_; }
  GpuWork finish() &&;

 private:
  void drop_minor_loops();

  std::optional<Window> judged_;
  bool has_extent_ = false;
  Nanoseconds end_of_stage_ = 0;
  Nanoseconds longest_without_loop_ = 0;
  GpuWork work_;
  std::map<Signature, CallSamples> samples_;
};

}  // namespace cuperturb
