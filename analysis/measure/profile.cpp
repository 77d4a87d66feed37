#include "analysis/measure/profile.hpp"

#include <algorithm>
#include <utility>

#include "analysis/measure/launch_order.hpp"
#include "analysis/model/append.hpp"

namespace cuperturb {

Profile::Profile(ImportedTrace source, std::string path, std::map<std::size_t, Timeline> witnessed,
                 std::vector<Message> warnings)
    : source_(std::move(source)),
      path_(std::move(path)),
      witnessed_(std::move(witnessed)),
      warnings_(std::move(warnings)) {
  // Such a log says how long each call took, and never when it began.
  const bool has_call_times = source_.format != "cuda-profile";
  for (std::size_t index = 0; index < source_.processes.size(); ++index) {
    Timeline& timeline = source_.processes[index].timeline;
    if (timeline.operations.empty()) {
      continue;
    }
    const bool has_one_clock =
        has_call_times && timeline.can_tell.operation_times && timeline.can_tell.correlation;
    ProfiledProcess& process = processes_.emplace_back(
        ProfiledProcess{source_.processes[index],
                        witnessed_.contains(index)
                            ? link_by_order(witnessed_[index], timeline, source_.is_incomplete)
                            : Trace::of_tracer(timeline)});
    process.counts = count_in(process.trace, has_one_clock);
    process.has_bursts = has_one_clock && process.counts.clocks_agree() &&
                         process.trace.orphans().size() < timeline.operations.size();
    counts_.add(process.counts);
  }
}

bool Profile::can_tell(bool Abilities::*ability) const {
  return !processes_.empty() && std::ranges::all_of(processes_, [ability](const auto& process) {
    return process.source.timeline.can_tell.*ability;
  });
}

bool Profile::has_bursts() const {
  return !processes_.empty() && std::ranges::all_of(processes_, &ProfiledProcess::has_bursts);
}

std::vector<std::string> Profile::command() const {
  const bool is_known = !processes_.empty() && !processes_.front().source.command.empty();
  return is_known ? processes_.front().source.command : std::vector<std::string>{"COMMAND"};
}

std::vector<Message> Profile::warnings() const {
  std::vector<Message> warnings = quotations(source_.warnings);
  append(warnings, warnings_);
  const auto warn = [&warnings](Reason reason, std::uint64_t count) {
    if (count > 0) {
      warnings.emplace_back(reason, count);
    }
  };
  std::uint64_t untimed = 0;
  for (const ImportedProcess& process : source_.processes) {
    untimed += process.timeline.untimed_operations;
  }
  warn(Reason::untimed_work, untimed);
  // The witness and the recorder each have a clock of their own, and those may differ a little.
  warn(Reason::early_work, source_.format == native_format ? counts_.far_early : counts_.early);
  warn(Reason::overdue_waits, counts_.clocks_agree() ? 0 : counts_.overdue);
  warn(Reason::launches_without_work, counts_.without_work);
  warn(Reason::closed_graphs, counts_.closed_graphs);
  warn(Reason::work_without_call, counts_.submits_with_work > 0 ? counts_.without_call : 0);
  return warnings;
}

}  // namespace cuperturb
