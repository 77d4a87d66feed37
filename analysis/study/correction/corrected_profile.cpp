#include "analysis/study/correction/corrected_profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/measure/program.hpp"
#include "analysis/measure/steps.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/read/stored/documents.hpp"

namespace cuperturb {
namespace {

// More would take longer to read than they could improve on the median.
constexpr std::size_t most_plain_runs = 5;

Experiment plan_to_correct_by(const CorrectionRequest& request) {
  const std::string name = request.experiment.string();
  if (std::error_code unknown;
      std::filesystem::exists(request.experiment / suite_file_name, unknown)) {
    throw InputError(name + " is a suite result; give the folder of one of its experiments");
  }
  Experiment plan = read_experiment(request.experiment);
  if (!plan.ranks.exist() && request.rank) {
    throw InputError(name + " ran without a launcher, so it has no ranks");
  }
  if (plan.ranks.exist() && request.rank.value_or(plan.ranks.count) >= plan.ranks.count) {
    throw InputError(fmt::format("{} ran under a launcher; choose a rank from 0 to {} with --rank",
                                 name, plan.ranks.count - 1));
  }
  return plan;
}

std::vector<Steps> loops_of(const Trace& trace) {
  return measure_steps(trace, Places(trace), false);
}

struct PlainRun {
  Timeline calls;  ///< Of its busiest process.
  TwinOptions options;
};

/// Absent unless it ended well and the witness saw all its calls.
std::optional<PlainRun> read_plain_run(const std::filesystem::path& folder, const Experiment& plan,
                                       const GivenProfile& profile) {
  if (std::error_code unknown; !std::filesystem::exists(folder / supervision_file_name, unknown)) {
    return std::nullopt;
  }
  Run run = read_run(folder);
  const std::optional<Window> measured = run.supervision.measured;
  if (measured) {
    // The recorder may have been attached for the rest.
    run = slice_of(std::move(run), {0, measured->end});
  }
  const ProcessTrace* const witness = busiest_process(find_program(run, plan.command));
  const bool was_stopped = run.supervision.ending == Ending::stopped;
  if (witness == nullptr || has_gaps(*witness) || !(run.supervision.succeeded() || was_stopped)) {
    return std::nullopt;
  }
  PlainRun plain{std::move(run.traces[witness - run.traces.data()].timeline),
                 {.submits_before = profile.submits_before,
                  .may_end_apart = was_stopped || measured.has_value()}};
  // The parts of a suite's process that come before a loop are not its warm-up.
  if (plan.parts.size() <= 1) {
    plain.options.settled_at =
        std::max(end_of_warm_up(loops_of(Trace(plain.calls))),
                 measured && !plan.hooks.ready.empty() ? measured->begin : 0);
  }
  return plain;
}

/// The mean time between the twins of the settled submits; infinite for other work.
double pace_of(const Twins& twins, Nanoseconds settled_at) {
  if (twins.difference) {
    return std::numeric_limits<double>::infinity();
  }
  const auto settled = std::find_if(twins.submits.begin(), twins.submits.end() - 1,
                                    [=](auto& twin) { return twin.plain->begin >= settled_at; });
  const auto first = settled + 1 == twins.submits.end() ? twins.submits.begin() : settled;
  return static_cast<double>(twins.submits.back().plain->end - first->plain->begin) /
         static_cast<double>(twins.submits.end() - first);
}

Message describe_submit(const HostCall* call, const Timeline& timeline) {
  if (call == nullptr) {
    return Reason::no_more_submits;
  }
  return call->kind == CallKind::kernel_launch
             ? Message{Reason::submits_kernel, timeline.names[call->kernel],
                       shape_text(call->amount)}
         : call->kind == CallKind::graph_launch
             ? Message{Reason::submits_graph}
             : Message{call->kind == CallKind::copy ? Reason::submits_copy : Reason::submits_memset,
                       call->amount};
}

Message describe_difference(const Difference& difference, const Timeline& profiled,
                            const Timeline& plain) {
  const Message own = describe_submit(difference.calls.profiled, profiled);
  return difference.kind == Difference::Kind::work
             ? Message{Reason::submits_differ, own, describe_submit(difference.calls.plain, plain)}
             : Message{difference.kind == Difference::Kind::wait ? Reason::waits_differ
                                                                 : Reason::streams_differ,
                       own};
}

}  // namespace

CorrectedProfile::CorrectedProfile(const CorrectionRequest& request)
    : plan_(plan_to_correct_by(request)), profile_(plan_, request) {
  std::vector<std::pair<double, const RunEntry*>> candidates;
  std::optional<PlainRun> last;
  Twins twins;
  const auto meet = [&](const RunEntry& entry) {
    auto plain = read_plain_run(folder_of(entry, request), plan_, profile_);
    if (!plain) {
      return false;
    }
    last = std::move(plain);
    twins = find_twins(profile_.trace(), last->calls, last->options);
    return true;
  };
  for (const RunEntry& entry : plan_.runs) {
    if (entry.arm.role == Role::baseline && candidates.size() < most_plain_runs && meet(entry)) {
      candidates.emplace_back(pace_of(twins, last->options.settled_at), &entry);
    }
  }
  if (candidates.empty()) {
    throw InputError(request.experiment.string() +
                     " has no unprofiled run that ended well and whose CUDA calls the witness saw");
  }
  const RunEntry* const last_met = candidates.back().second;
  // The run is chosen by its pace and never by its error, which would then be too flattering.
  std::ranges::sort(candidates);
  const auto fitting =
      std::ranges::count_if(candidates, [](auto& each) { return std::isfinite(each.first); });
  const RunEntry& typical = *candidates[std::max<std::ptrdiff_t>(fitting - 1, 0) / 2].second;
  if (&typical != last_met && !meet(typical)) {
    throw InputError(request.experiment.string() + " changed while it was read");
  }
  correct_on(last->calls, twins, last->options.settled_at, typical.folder);
}

void CorrectedProfile::correct_on(const Timeline& plain, const Twins& twins, Nanoseconds settled_at,
                                  const std::string& run_name) {
  const Trace& trace = profile_.trace();
  if (const auto& difference = twins.difference) {
    messages_.emplace_back(Reason::profile_of_other_work, profile_.source.origin, run_name,
                           difference->submits_before + 1,
                           describe_difference(*difference, trace.host(), plain));
    return;
  }
  Correction correction = correct_profile(trace, plain, twins, settled_at);
  const WaitErrors& errors = correction.errors;
  const bool is_replayed = correction.lone_share <= thresholds.unmatched_share;
  outcome_ = is_replayed && errors.is_within_bound() ? Outcome::trusted : Outcome::untrusted;
  if (!is_replayed) {
    messages_.emplace_back(Reason::little_replayed, correction.lone_share);
  } else if (const auto error = errors.share(); !error) {
    messages_.emplace_back(Reason::rebuilt_unchecked);
  } else if (outcome_ == Outcome::untrusted) {
    messages_.emplace_back(Reason::rebuilt_untrusted, *error, errors.waits,
                           thresholds.rebuilt_error,
                           errors.late_by > 0 ? Reason::replay_is_late : Reason::replay_is_early);
  } else {
    messages_.emplace_back(Reason::rebuilt_within, *error, errors.waits);
    messages_.emplace_back(Reason::rebuilt_from, profile_.source.origin, run_name);
  }
  if (correction.judged.begin > twins.submits.front().profiled->begin &&
      outcome_ == Outcome::trusted) {
    messages_.emplace_back(Reason::warm_up_unchecked);
  }
  if (correction.lone_operations > 0 && outcome_ == Outcome::trusted) {
    messages_.emplace_back(Reason::work_fitted_in, correction.lone_operations);
  }
  if (std::ranges::any_of(trace.gpu()->operations, &Operation::communicates)) {
    messages_.emplace_back(Reason::peers_unknown);
  }
  append(messages_, profile_.warnings);

  mark_ = {.wait_error = errors.share().value_or(0),
           .error_bound = thresholds.rebuilt_error,
           .waits = errors.waits,
           .replayed_operations = correction.replayed_operations,
           .fitted_operations = correction.lone_operations};
  judged_ = correction.judged;
  clock_ = std::move(correction.clock);
  if (const std::vector<Steps> loops = loops_of(trace); !loops.empty()) {
    steps_ = transformed(loops.front().blocks, &StepBlock::first_step);
    std::erase_if(steps_, [this](Window step) { return !judged_.holds(step.begin); });
  }
}

Retiming CorrectedProfile::retiming() const {
  const CorrectedClock* const clock = &clock_.value();
  return {std::bind_front(&CorrectedClock::on_thread, clock),
          std::bind_front(&CorrectedClock::on_stream, clock),
          std::bind_front(&CorrectedClock::on_host, clock)};
}

ProfileFigures CorrectedProfile::figures_with(const Retiming& retiming) const {
  Window time = retiming.elsewhere(judged_);
  const Timeline& gpu = *profile_.trace().gpu();
  std::vector<Window> work;
  for (const Operation& each : gpu.operations) {
    if (!is_canary_kernel(gpu.names[each.name])) {
      work.push_back(retiming.on_stream(each.stream, {each.start, each.end}));
    }
  }
  // Until then the GPU may be at work on a backlog that a window does not show.
  const auto first = std::ranges::lower_bound(gpu.operations, judged_.begin, {}, &Operation::start);
  if (first != gpu.operations.end()) {
    time.begin =
        std::min(time.end, retiming.on_stream(first->stream, {first->start, first->end}).begin);
  }
  ProfileFigures figures{.span_ns = static_cast<double>(time.length())};
  figures.gpu_busy =
      static_cast<double>(TimeSet(std::move(work)).within(time)) / std::max(figures.span_ns, 1.0);
  if (!steps_.empty()) {
    figures.step_ns =
        median_of(steps_, [&retiming](Window step) { return retiming.elsewhere(step).length(); });
  }
  return figures;
}

ProfileFigures CorrectedProfile::as_profiled() const {
  return figures_with({.on_thread = {},
                       .on_stream = [](std::uint32_t, Window time) { return time; },
                       .elsewhere = [](Window time) { return time; }});
}

ProfileFigures CorrectedProfile::as_rebuilt() const {
  return figures_with(retiming());
}

void CorrectedProfile::write(std::vector<std::string> sentences, const TextSink& sink) const {
  RebuiltMark mark = mark_;
  mark.sentences = std::move(sentences);
  if (profile_.is_kineto) {
    rewrite_kineto(profile_.source, profile_.process, retiming(), mark, sink);
    return;
  }
  const Trace& trace = profile_.trace();
  const auto is_programs = [&trace](const Operation& work) {
    return !is_canary_kernel(trace.gpu()->names[work.name]);
  };
  write_as_kineto(trace, profile_.process.pid, is_programs, retiming(), mark, sink);
}

}  // namespace cuperturb
