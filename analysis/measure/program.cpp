#include "analysis/measure/program.hpp"

#include <algorithm>

#include "analysis/model/symbols.hpp"

namespace cuperturb {
namespace {

using Words = std::vector<std::string>;
/// For each process of the program, the moment from which it belongs to it.
using Members = std::map<std::uint32_t, Nanoseconds>;

/// Whether `arguments` are the command, after at most `most_before` other words.
bool ends_with_command(const Words& arguments, const Words& command, std::size_t most_before) {
  if (arguments.size() < command.size() || arguments.size() - command.size() > most_before) {
    return false;
  }
  const auto name = arguments.end() - std::ssize(command);
  return base_name(*name) == base_name(command.front()) &&
         std::equal(command.begin() + 1, command.end(), name + 1, [](auto& planned, auto& given) {
           return planned == given || planned.find(run_placeholder) != std::string::npos;
         });
}

bool executes(const ProcessTrace& trace, const Words& command) {
  // For a script the kernel puts the interpreter, and perhaps one option, before the command.
  constexpr std::size_t interpreter_words = 2;
  const bool is_script =
      !trace.arguments.empty() && base_name(trace.arguments.front()) != base_name(trace.executable);
  return base_name(trace.executable) == base_name(command.front()) &&
         (trace.arguments_cut ||
          ends_with_command(trace.arguments, command, is_script ? interpreter_words : 0));
}

bool is_witness(const ProcessTrace& trace) {
  return trace.source == format::Source::witness;
}

bool submits_work(const ProcessTrace& trace) {
  return std::ranges::any_of(trace.timeline.calls, is_launch);
}

template <typename Matches>
Members witnessed_roots(const Run& run, Matches matches) {
  Members roots;
  for (const ProcessTrace& trace : run.traces) {
    if (is_witness(trace) && matches(trace)) {
      roots.emplace(trace.pid, trace.opened);
    }
  }
  return roots;
}

Members sampled_roots(const Run& run, const Words& command) {
  Members roots;
  for (const SampledProcess& process : run.supervision.processes) {
    for (const SampledImage& image : process.images) {
      if (ends_with_command(image.arguments, command, 0)) {
        roots.emplace(process.pid, image.first_seen);
      }
    }
  }
  return roots;
}

/// A child that a wrapper started before it became the program stays the wrapper's.
void add_descendants(const Run& run, Members& members) {
  std::map<std::uint32_t, std::pair<std::uint32_t, Nanoseconds>> births;
  for (const ProcessTrace& trace : run.traces) {
    births.emplace(trace.pid, std::pair(trace.parent_pid, trace.opened));
  }
  for (const SampledProcess& process : run.supervision.processes) {
    births.emplace(process.pid, std::pair(process.parent_pid, process.first_seen));
  }
  for (const ProcessExit& exit : run.exits) {
    births.emplace(exit.pid, std::pair(exit.waiter, exit.time));
  }
  std::multimap<std::uint32_t, std::pair<std::uint32_t, Nanoseconds>> children;
  for (const auto& [pid, birth] : births) {
    children.emplace(birth.first, std::pair(pid, birth.second));
  }
  for (std::vector<std::pair<std::uint32_t, Nanoseconds>> parents(members.begin(), members.end());
       !parents.empty();) {
    const auto [parent, since] = parents.back();
    parents.pop_back();
    for (auto [child, past] = children.equal_range(parent); child != past; ++child) {
      if (child->second.second >= since && members.insert(child->second).second) {
        parents.push_back(child->second);
      }
    }
  }
}

/// The trace of a process's last image if it exited in the run. One that was left running may exit
/// long after.
const ProcessTrace* witnessed_exit(const Run& run, const ProcessTrace* last) {
  return last != nullptr && last->closed && *last->closed <= run.supervision.all_ended ? last
                                                                                       : nullptr;
}

Nanoseconds end_of_process(const Run& run, std::uint32_t pid, const ProcessTrace* last) {
  if (const auto exit = witnessed_exit(run, last)) {
    return *exit->closed;
  }
  for (const SampledProcess& process : run.supervision.processes) {
    if (process.pid == pid && pid != run.supervision.root_pid) {
      return process.last_seen;
    }
  }
  return run.supervision.root_ended;
}

/// Whether the process lived on, for two samples or more, in an image that the witness was not in.
bool ran_unwitnessed(const SampledProcess& process, const ProcessTrace* last) {
  if (process.images.empty() || process.last_seen == process.images.back().first_seen) {
    return false;
  }
  return last == nullptr ||
         (last->cut_short() && last->timeline.calls.empty() && !last->arguments_cut &&
          last->arguments != process.images.back().arguments);
}

void collect_members(const Run& run, const Members& members, Program& program) {
  for (const auto& [pid, since] : members) {
    program.last_traces[pid] = nullptr;
  }
  for (const ProcessTrace& trace : run.traces) {
    const auto member = members.find(trace.pid);
    if (member != members.end() && is_witness(trace)) {
      program.last_traces[trace.pid] = &trace;
    }
    if (member != members.end() && trace.opened >= member->second) {
      (is_witness(trace) ? program.witness_traces : program.recorder_traces).push_back(&trace);
    }
  }
  for (const SampledProcess& process : run.supervision.processes) {
    if (members.contains(process.pid)) {
      program.sampled.push_back(&process);
      program.partly_unwitnessed |= ran_unwitnessed(process, program.last_traces[process.pid]);
    }
  }
}

/// Equals start in any order, so the slowest stands for them.
bool is_less_busy(const ProcessTrace* one, const ProcessTrace* other) {
  const auto load_of = [](const Timeline& host) {
    return std::pair(host.calls.size(), time_at_work(host).length());
  };
  return load_of(one->timeline) < load_of(other->timeline);
}

}  // namespace

Program find_program(const Run& run, const Words& command) {
  Program program;
  program.presence = Presence::witnessed;
  Members members =
      witnessed_roots(run, [&](const ProcessTrace& trace) { return executes(trace, command); });
  if (members.empty()) {
    // Some profilers load the program into their own process and never execute it.
    members = witnessed_roots(run, submits_work);
  }
  if (members.empty()) {
    members = sampled_roots(run, command);
    program.presence = Presence::sampled;
  }
  if (members.empty()) {
    return {};
  }
  const auto [first_pid, began] =
      *std::ranges::min_element(members, {}, &Members::value_type::second);
  program.began = began;
  program.first_pid = first_pid;
  add_descendants(run, members);
  collect_members(run, members, program);
  const ProcessTrace* const first = program.last_traces[first_pid];
  program.ended = std::max(began, end_of_process(run, first_pid, first));
  if (const auto exit = witnessed_exit(run, first)) {
    program.exit_status = exit->exit_status;
  }
  // Children may outlive the first process. One that never exits is a daemon, and is not timed.
  for (const auto& [pid, last] : program.last_traces) {
    if (const auto exit = witnessed_exit(run, last)) {
      program.ended = std::max(program.ended, *exit->closed);
    }
  }
  return program;
}

std::vector<const ProcessTrace*> from_the_busiest(const Program& program) {
  std::vector<const ProcessTrace*> traces = program.witness_traces;
  std::erase_if(traces, [](auto* trace) { return trace->timeline.calls.empty(); });
  std::ranges::stable_sort(traces, [](auto* one, auto* other) { return is_less_busy(other, one); });
  return traces;
}

const ProcessTrace* busiest_process(const Program& program) {
  const std::vector<const ProcessTrace*> traces = from_the_busiest(program);
  return traces.empty() ? nullptr : traces.front();
}

Window time_at_work(const Timeline& host) {
  const auto first = std::ranges::find_if(host.calls, is_made_submit);
  return first == host.calls.end() ? Window{} : Window{first->begin, host.calls.back().end};
}

std::vector<const ProcessTrace*> working_processes(const Program& program) {
  std::vector<const ProcessTrace*> working;
  std::ranges::copy_if(program.witness_traces, std::back_inserter(working), [](auto* trace) {
    return std::ranges::any_of(trace->timeline.calls, is_made_submit);
  });
  std::ranges::stable_sort(working, {},
                           [](auto* trace) { return trace->timeline.calls.front().begin; });
  return working;
}

std::vector<Stage> stages_of(const Program& program) {
  std::vector<Stage> stages;
  for (const ProcessTrace* trace : working_processes(program)) {
    const std::vector<HostCall>& calls = trace->timeline.calls;
    if (stages.empty() || calls.front().begin > stages.back().ended) {
      stages.push_back({trace});
    } else if (is_less_busy(stages.back().busiest, trace)) {
      stages.back().busiest = trace;
    }
    stages.back().ended = std::max(stages.back().ended, calls.back().end);
  }
  return stages;
}

bool may_hide_a_process(const Run& run) {
  std::map<std::uint32_t, bool> left_the_witness;
  for (const ProcessTrace& trace : run.traces) {
    left_the_witness[trace.pid] = trace.cut_short();
  }
  for (const SampledProcess& process : run.supervision.processes) {
    left_the_witness.emplace(process.pid, true);
  }
  return left_the_witness.empty() ||
         std::ranges::any_of(left_the_witness, [](const auto& entry) { return entry.second; });
}

}  // namespace cuperturb
