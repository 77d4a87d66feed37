#include "analysis/study/traces/trace_pair.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <future>

#include "analysis/study/traces/comparable_work.hpp"

namespace cuperturb {
namespace {

// With less of its work in bursts that are whole, a trace says more through its GPU timeline alone.
constexpr double enough_in_bursts = 0.5;

enum RunIndex : std::size_t { baseline_run, reference_run, profiled_run };

std::size_t streams_in(const Trace& trace) {
  std::set<std::uint32_t> streams;
  for (const Operation& operation : trace.processes().front().timeline.operations) {
    if (!operation.in_graph) {
      streams.insert(operation.stream);
    }
  }
  return streams.size();
}

/// Small programs share their few kernels, and differ in how they spread them.
bool use_streams_alike(const Trace& one, const Trace& other) {
  if (!one.can_tell(&Abilities::streams) || !other.can_tell(&Abilities::streams)) {
    return true;
  }
  constexpr std::size_t most_times_as_many = 4;
  const auto [fewer, more] = std::minmax({streams_in(one), streams_in(other)});
  return more <= most_times_as_many * (fewer + 1);
}

/// How much work there is, in a unit that no profiler changes.
double amount_of(const GpuTimes& times) {
  return times.kernels > 0 ? times.kernels : std::max(times.copy_time, 1.0);
}

std::string gpu_model(const Trace& trace) {
  std::string model = boost::to_lower_copy(trace.source().gpu);
  for (const char* optional : {"nvidia", "geforce", "tesla", " ", "-"}) {
    boost::erase_all(model, optional);
  }
  return model;
}

}  // namespace

TracePair::TracePair(const Trace& before_trace, const Trace& after_trace, double threshold_percent)
    : before(before_trace),
      after(after_trace),
      likeness(likeness_of(before, after)),
      before_kernels(tally_kernels(before, likeness)),
      after_kernels(tally_kernels(after, likeness)) {
  experiment_.profilers.emplace_back();
  experiment_.parameters.runs = 1;
  experiment_.parameters.threshold_percent = threshold_percent;
  runs_[baseline_run].arm = {Role::baseline};
  runs_[reference_run].arm = {Role::reference};
  runs_[reference_run].recorder_attached = true;
  runs_[profiled_run].arm = {Role::profiled, 0};
  set_work({}, {});
  footing_ = find_footing();
  settle_blocked_calls();
}

Footing TracePair::find_footing() {
  const bool is_similar = similarity_of(before_kernels, after_kernels) >= nearly_all_work &&
                          use_streams_alike(before, after);
  const auto take = [this](ComparableWork of_before, ComparableWork of_after) {
    covers_traces_ = std::min(of_before.coverage, of_after.coverage) >= nearly_all_work;
    set_work(std::move(of_before.work), std::move(of_after.work));
  };
  if (before.has_bursts() && after.has_bursts()) {
    auto coming = std::async([this] { return work_by_bursts(after, likeness); });
    ComparableWork of_before = work_by_bursts(before, likeness);
    ComparableWork of_after = coming.get();
    if (std::min(of_before.coverage, of_after.coverage) >= enough_in_bursts) {
      take(std::move(of_before), std::move(of_after));
      if (comparison_->match.covers_program) {
        return Footing::bursts;
      }
      if (is_similar) {
        match_as_wholes();
        return Footing::all_bursts;
      }
    }
  }
  if (!is_similar) {
    return Footing::other_work;
  }
  if (!before.can_tell(&Abilities::operation_times) ||
      !after.can_tell(&Abilities::operation_times)) {
    return Footing::kernels;
  }
  take(work_on_gpu(before), work_on_gpu(after));
  match_as_wholes();
  return Footing::gpu_work;
}

void TracePair::set_work(GpuWork before_work, GpuWork after_work) {
  runs_[reference_run].gpu = before_work;
  runs_[baseline_run].gpu = std::move(before_work);
  runs_[profiled_run].gpu = std::move(after_work);
  for (Sample& run : runs_) {
    run.program_ns = static_cast<double>(run.gpu.last_wait - run.gpu.first_submit);
  }
  comparison_.emplace(experiment_, runs_, 0);
}

void TracePair::match_as_wholes() {
  const BurstGroup& of_before = runs_[baseline_run].gpu.whole;
  const BurstGroup& of_after = runs_[profiled_run].gpu.whole;
  const double scale = amount_of(of_before.gpu) / amount_of(of_after.gpu);
  BurstRound round{of_before.host, {}, GpuTimes{}};
  round.profiled.add(of_after.host, scale);
  round.profiled_gpu->add(of_after.gpu, scale);
  comparison_->match = {{{.example = &of_before,
                          .reference_example = &of_before,
                          .profiled_example = &of_after,
                          .repeats = 1,
                          .span = of_before.host.span,
                          .rounds = {round},
                          .references = {of_before.gpu}}},
                        true};
}

/// The launches of the traces themselves stand in for the canary's.
void TracePair::settle_blocked_calls() {
  // One round has no repeats, and a call or two can be late from losing their CPU.
  constexpr std::uint64_t fewest_calls = 4;
  BlockedCalls& blocked = comparison_->blocked;
  blocked.all_launches =
      (before.census().blocking() == Blocking::no && after.census().blocking() == Blocking::yes) ||
      after.census().blocks_more_than(before.census());
  for (auto& [work, call] : blocked.calls) {
    if (call.blocking == Blocking::yes && !blocked.all_launches &&
        runs_[profiled_run].gpu.submitted.at(work).times < fewest_calls) {
      call.blocking = Blocking::unknown;
    }
  }
}

double TracePair::length_ratio() const {
  return count_of(after_kernels) / std::max(count_of(before_kernels), 1.0);
}

bool TracePair::differ_in_length() const {
  return std::max(length_ratio(), 1 / length_ratio()) > 1 + threshold();
}

std::optional<Paired> TracePair::times() const {
  // In a sum, what happens only once weighs more in the shorter trace.
  if (footing_ > Footing::gpu_work || !covers_traces_ ||
      (footing_ != Footing::bursts && differ_in_length())) {
    return std::nullopt;
  }
  if (footing_ == Footing::gpu_work) {
    return comparison_->program_times().front();
  }
  Paired times;
  for (const MatchedBurst& burst : comparison_->match.bursts) {
    times.baseline += burst.repeats * burst.rounds.front().baseline.span;
    times.profiled += burst.repeats * burst.rounds.front().profiled.span;
  }
  return times;
}

bool differ_in_gpu(const Trace& one, const Trace& other) {
  const std::string ones = gpu_model(one);
  const std::string others = gpu_model(other);
  return !ones.empty() && !others.empty() && ones != others;
}

}  // namespace cuperturb
