#include "analysis/study/correction/corrected_profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/measure/steps.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/read/stored/documents.hpp"

namespace cuperturb {
namespace {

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

std::vector<Message> describe_limits(const ProfileLimits& limits) {
  std::vector<Message> messages;
  if (limits.lengthened_by > 0) {
    messages.emplace_back(Reason::kernels_shortened, thresholds.serial_addition);
  }
  if (limits.whole_graphs > 0) {
    messages.emplace_back(Reason::graphs_stay_whole, limits.whole_graphs);
  }
  if (limits.has_short_kernels()) {
    messages.emplace_back(Reason::edges_count_as_busy, limits.edge_share);
  }
  return messages;
}

/// So that "to within" is true, and never 0.0%.
double rounded_up_error(double share) {
  constexpr double per_mille = 1000;
  return std::max(1.0, std::ceil(share * per_mille)) / per_mille;
}

Retiming no_retiming() {
  const auto on_a_row = [](std::uint32_t /*row*/, Window time) { return time; };
  return {on_a_row, on_a_row, [](Window time) { return time; }};
}

double share_of(Window span, std::vector<Window> times) {
  return static_cast<double>(TimeSet(std::move(times)).within(span)) /
         static_cast<double>(std::max<Nanoseconds>(span.length(), 1));
}

/// For each name, the share of `span` in which one of its ranges is open.
std::map<NameId, double> shares_by_name(const std::vector<NamedSpan>& ranges,
                                        const Retiming& retiming, Window span) {
  std::map<NameId, std::vector<Window>> times;
  for (const NamedSpan& range : ranges) {
    times[range.name].push_back(retiming.on_thread(range.thread, {range.begin, range.end}));
  }
  std::map<NameId, double> shares;
  for (auto& [name, all] : times) {
    shares[name] = share_of(span, std::move(all));
  }
  return shares;
}

/// An "asynchronous" copy to pageable memory returns only once it has ended.
bool waits_for_gpu(const HostCall& call, Operations work) {
  return is_programs_own(call) &&
         (is_wait(call) ||
          (call.kind == CallKind::copy && !work.empty() && work.front()->pageable &&
           work.front()->direction == CopyDirection::to_host));
}

}  // namespace

CorrectedProfile::CorrectedProfile(const CorrectionRequest& request) {
  const Experiment plan = plan_to_correct_by(request);
  RunStore store(request.experiment, plan, request.rank);
  profile_ = std::make_unique<const GivenProfile>(store, request);
  auto meeting = PlainRuns(store, "").meet(*profile_);
  if (!meeting) {
    throw InputError(request.experiment.string() +
                     " has no unprofiled run that ended well and whose CUDA calls the witness saw");
  }
  meeting_ = std::move(*meeting);
  correct(plan.setting);
}

CorrectedProfile::CorrectedProfile(std::unique_ptr<const GivenProfile> profile, Meeting meeting,
                                   const Setting& setting)
    : profile_(std::move(profile)), meeting_(std::move(meeting)) {
  correct(setting);
}

void CorrectedProfile::correct(const Setting& setting) {
  const Trace& trace = profile_->trace();
  const PlainRun& plain = *meeting_.plain;
  const Twins& twins = meeting_.twins;
  if (const auto& difference = twins.difference) {
    messages_.emplace_back(Reason::profile_of_other_work, profile_->source.origin, plain.name,
                           difference->submits_before + 1,
                           describe_difference(*difference, trace.host(), plain.calls));
    return;
  }
  const Correction& correction = correction_.emplace(
      correct_profile(trace, plain.calls, twins, plain.settled_at, driver_settings_in(setting)));
  const WaitErrors& errors = correction.errors;
  outcome_ = correction.is_trusted() ? Outcome::trusted : Outcome::untrusted;
  if (correction.limits.partial_graphs > 0) {
    messages_.emplace_back(Reason::nodes_untimed, correction.limits.partial_graphs);
  } else if (!correction.is_replayed()) {
    messages_.emplace_back(Reason::little_replayed, correction.lone_share);
  } else if (const auto error = errors.share(); !error) {
    messages_.emplace_back(Reason::rebuilt_unchecked);
  } else if (outcome_ == Outcome::untrusted) {
    messages_.emplace_back(Reason::rebuilt_untrusted, *error, errors.waits,
                           thresholds.rebuilt_error,
                           errors.late_by > 0 ? Reason::replay_is_late : Reason::replay_is_early);
  } else {
    messages_.emplace_back(Reason::rebuilt_within, rounded_up_error(*error), errors.waits);
    messages_.emplace_back(Reason::rebuilt_from, profile_->source.origin, plain.name);
    append(messages_, describe_limits(correction.limits));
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
  append(messages_, profile_->warnings);

  if (const auto loops = measure_steps(trace, Places(trace), false); !loops.empty()) {
    steps_ = transformed(loops.front().blocks, &StepBlock::first_step);
    std::erase_if(steps_, [&](Window step) { return !correction.judged.holds(step.begin); });
  }
}

Retiming CorrectedProfile::retiming() const {
  const CorrectedClock* const clock = &correction_.value().clock;
  return {std::bind_front(&CorrectedClock::on_thread, clock),
          std::bind_front(&CorrectedClock::on_stream, clock),
          std::bind_front(&CorrectedClock::on_host, clock)};
}

Window CorrectedProfile::span_with(const Retiming& retiming) const {
  const Window judged = correction_.value().judged;
  Window time = retiming.elsewhere(judged);
  // Until then the GPU may be at work on a backlog that a window does not show.
  const std::vector<Operation>& work = profile_->trace().gpu()->operations;
  const auto first = std::ranges::lower_bound(work, judged.begin, {}, &Operation::start);
  if (first != work.end()) {
    time.begin =
        std::min(time.end, retiming.on_stream(first->stream, {first->start, first->end}).begin);
  }
  return time;
}

ProfileFigures CorrectedProfile::figures_with(const Retiming& retiming) const {
  const Trace& trace = profile_->trace();
  const Timeline& gpu = *trace.gpu();
  std::vector<Window> work;
  for (const Operation& each : gpu.operations) {
    if (!is_canary_kernel(gpu.names[each.name])) {
      work.push_back(retiming.on_stream(each.stream, {each.start, each.end}));
    }
  }
  std::vector<Window> waits;
  for (const HostCall& call : trace.host().calls) {
    if (waits_for_gpu(call, trace.work_of(call))) {
      waits.push_back(retiming.on_thread(call.thread, {call.begin, call.end}));
    }
  }
  const Window span = span_with(retiming);
  ProfileFigures figures{.span_ns = static_cast<double>(span.length()),
                         .gpu_busy = share_of(span, std::move(work)),
                         .host_waiting = share_of(span, std::move(waits))};
  if (!steps_.empty()) {
    figures.step_ns =
        median_of(steps_, [&retiming](Window step) { return retiming.elsewhere(step).length(); });
  }
  return figures;
}

ProfileFigures CorrectedProfile::as_profiled() const {
  return figures_with(no_retiming());
}

ProfileFigures CorrectedProfile::as_rebuilt() const {
  return figures_with(retiming());
}

std::unique_ptr<const RebuiltRun> CorrectedProfile::as_a_run() const {
  return std::make_unique<const RebuiltRun>(profile_->trace(), meeting_.plain->calls,
                                            meeting_.twins, correction_.value(),
                                            meeting_.plain->measured_from);
}

std::vector<RangeShare> CorrectedProfile::range_shares() const {
  std::vector<RangeShare> all;
  const auto add = [&](const std::vector<NamedSpan>& ranges, const NameTable& names,
                       bool is_operator) {
    std::map<NameId, std::size_t> counts;
    for (const NamedSpan& range : ranges) {
      ++counts[range.name];
    }
    const auto rebuilt = shares_by_name(ranges, retiming(), span_with(retiming()));
    for (const auto& [name, share] :
         shares_by_name(ranges, no_retiming(), span_with(no_retiming()))) {
      // In a loop, a name that is used once numbers a step, and single steps differ by chance.
      if (steps_.empty() || counts[name] > 1) {
        all.push_back({names[name], is_operator, share, rebuilt.at(name)});
      }
    }
  };
  const Timeline& host = profile_->trace().host();
  add(host.ranges, host.names, false);
  if (profile_->is_kineto) {
    NameTable names;
    const std::vector<NamedSpan> operators = read_operators(profile_->source, names);
    add(operators, names, true);
  }
  return all;
}

void CorrectedProfile::write(std::vector<std::string> sentences, const TextSink& sink) const {
  const Correction& correction = correction_.value();
  const RebuiltMark mark{.sentences = std::move(sentences),
                         .wait_error = correction.errors.share().value_or(0),
                         .error_bound = thresholds.rebuilt_error,
                         .waits = correction.errors.waits,
                         .replayed_operations = correction.replayed_operations,
                         .fitted_operations = correction.lone_operations};
  if (profile_->is_kineto) {
    rewrite_kineto(profile_->source, profile_->process, retiming(), mark, sink);
    return;
  }
  const Trace& trace = profile_->trace();
  const auto is_programs = [&trace](const Operation& work) {
    return !is_canary_kernel(trace.gpu()->names[work.name]);
  };
  write_as_kineto(trace, profile_->process.pid, is_programs, retiming(), mark, sink);
}

}  // namespace cuperturb
