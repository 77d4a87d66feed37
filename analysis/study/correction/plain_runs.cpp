#include "analysis/study/correction/plain_runs.hpp"

#include <algorithm>

#include "analysis/measure/program.hpp"
#include "analysis/measure/steps.hpp"

namespace cuperturb {
namespace {

// More would take longer to read than they could improve on the median.
constexpr std::size_t most_plain_runs = 5;

/// The mean time between its settled submits.
double pace_of(const PlainRun& run) {
  Window time{Window::all_time().end, 0};
  double submits = 0;
  for (const HostCall& call : run.calls.calls) {
    if (call.begin >= run.settled_at && is_made_submit(call)) {
      time = {std::min(time.begin, call.begin), call.end};
      submits += 1;
    }
  }
  return submits > 0 ? static_cast<double>(time.length()) / submits : 0;
}

}  // namespace

PlainRuns::PlainRuns(RunStore& store, std::string part) : store_(store), part_(std::move(part)) {
  std::multimap<double, Candidate> by_pace;
  for (const RunEntry& entry : store.plan().runs) {
    if (entry.arm.role == Role::baseline && by_pace.size() < most_plain_runs && read(entry)) {
      by_pace.emplace(pace_of(*in_hand_),
                      Candidate{&entry, !in_hand_->calls.canary_pauses.empty()});
    }
  }
  while (!by_pace.empty()) {
    const auto middle = std::next(by_pace.begin(), (std::ssize(by_pace) - 1) / 2);
    typical_first_.push_back(by_pace.extract(middle).mapped());
  }
}

bool PlainRuns::read(const RunEntry& entry) {
  if (in_hand_ && in_hand_->name == entry.folder) {
    return true;
  }
  std::optional<Run> stored = store_.read(entry, part_);
  if (!stored) {
    return false;
  }
  const Experiment& plan = store_.plan();
  const std::optional<Window> measured = stored->supervision.measured;
  // If the recorder was attached for the rest, that is no plain run.
  const bool ends_traced = measured && stored->supervision.traced;
  Run run = ends_traced ? slice_of(std::move(*stored), {0, measured->end}) : std::move(*stored);
  const ProcessTrace* const witness = busiest_process(find_program(run, plan.command));
  const bool was_stopped = run.supervision.ending == Ending::stopped;
  if (witness == nullptr || has_gaps(*witness) || !(run.supervision.succeeded() || was_stopped)) {
    return false;
  }
  PlainRun plain{.name = entry.folder,
                 .calls = std::move(run.traces[witness - run.traces.data()].timeline),
                 .measured_from = measured && !plan.hooks.ready.empty() ? measured->begin : 0,
                 .was_stopped = was_stopped || measured.has_value()};
  // The parts of a suite's process that come before a loop are not its warm-up.
  if (plan.parts.size() <= 1 || !part_.empty()) {
    const Trace trace(plain.calls);
    plain.settled_at =
        std::max(end_of_warm_up(measure_steps(trace, Places(trace), false)), plain.measured_from);
  }
  in_hand_ = std::make_shared<const PlainRun>(std::move(plain));
  return true;
}

std::optional<Meeting> PlainRuns::meet(const GivenProfile& profile) {
  std::vector<Candidate> candidates = typical_first_;
  std::ranges::stable_partition(
      candidates, [&](const Candidate& each) { return each.has_probes == profile.has_probes; });
  std::optional<Meeting> first;
  for (const Candidate& candidate : candidates) {
    if (!read(*candidate.entry)) {
      continue;
    }
    Meeting meeting{in_hand_, find_twins(profile.trace(), in_hand_->calls,
                                         {in_hand_->settled_at, profile.submits_before,
                                          in_hand_->was_stopped})};
    if (!meeting.twins.difference) {
      return meeting;
    }
    if (!first) {
      first = std::move(meeting);
    }
  }
  return first;
}

}  // namespace cuperturb
