#include "tool/supervise/process_sampler.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "tool/supervise/proc_files.hpp"

namespace cuperturb {
namespace {

SampledThread& thread_in(SampledProcess& process, std::uint32_t id, Nanoseconds now) {
  auto& threads = process.threads;
  const auto place = std::partition_point(threads.begin(), threads.end(),
                                          [id](const auto& thread) { return thread.id < id; });
  if (place != threads.end() && place->id == id) {
    return *place;
  }
  SampledThread& added = *threads.emplace(place);
  added.id = id;
  added.first_seen = now;
  return added;
}

void update_counter(std::optional<std::uint64_t>& counter, std::optional<double> value) {
  if (value) {
    counter = static_cast<std::uint64_t>(*value);
  }
}

void sample_thread(SampledThread& thread, const std::string& status, const std::string& sched,
                   Nanoseconds now) {
  thread.last_seen = now;
  thread.name = proc_field(status, "Name");
  update_counter(thread.involuntary_switches, proc_number(status, "nonvoluntary_ctxt_switches"));
  update_counter(thread.migrations, proc_number(sched, "se.nr_migrations"));
  if (const auto milliseconds = proc_number(sched, "se.sum_exec_runtime")) {
    thread.cpu_time = static_cast<Nanoseconds>(*milliseconds * millisecond);
  }
  CpuSet allowed = allowed_cpus(thread.id);
  if (!allowed.empty() && (thread.masks.empty() || thread.masks.back().allowed != allowed)) {
    thread.masks.push_back({now, std::move(allowed)});
  }
}

/// The file holds the time on a CPU, then the time waiting for one.
void sample_cpu_wait(SampledThread& thread, const std::string& schedstat) {
  Nanoseconds running = 0;
  Nanoseconds waiting = 0;
  if (std::istringstream(schedstat) >> running >> waiting) {
    thread.cpu_wait = waiting;
  }
}

/// In steps of a 500th, which keeps the list short in a long run.
void note_peak_memory(SampledProcess& process, MemorySample now) {
  std::vector<MemorySample>& peaks = process.peak_memory;
  if (now.bytes > (peaks.empty() ? 0 : peaks.back().bytes + peaks.back().bytes / 500)) {
    peaks.push_back(now);
  }
}

bool is_alive(std::uint32_t pid) {
  const std::string status = read_proc_file(fmt::format("/proc/{}/status", pid));
  // A main thread that has ended shows as a zombie while the others run.
  return !status.empty() &&
         (!proc_field(status, "State").starts_with('Z') || proc_number(status, "Threads") > 1);
}

}  // namespace

ProcessSampler::ProcessSampler()
    : known_pids_(numbered_entries("/proc")), older_pids_(known_pids_) {}

void ProcessSampler::set_apart(std::uint32_t child) {
  group_apart_ = child;
  apart_.insert(child);
}

void ProcessSampler::ask_everyone_again() {
  known_pids_ = older_pids_;
}

std::uint32_t ProcessSampler::parent_of(std::uint32_t pid) const {
  return followed_.at(pid).parent_pid;
}

bool ProcessSampler::is_foreign(std::uint32_t pid) const {
  return apart_.contains(pid) || std::binary_search(older_pids_.begin(), older_pids_.end(), pid);
}

void ProcessSampler::sample() {
  const Nanoseconds now = clock_now();
  const std::vector<std::uint32_t> pids = numbered_entries("/proc");
  adopt_new_descendants(pids, now);
  const auto is_gone = [&pids](std::uint32_t pid) {
    return !std::binary_search(pids.begin(), pids.end(), pid);
  };
  std::erase_if(older_pids_, is_gone);
  std::erase_if(apart_, is_gone);
  running_apart_.clear();
  std::copy_if(apart_.begin(), apart_.end(), std::back_inserter(running_apart_), is_alive);
  running_.clear();
  for (auto entry = followed_.begin(); entry != followed_.end();) {
    if (is_gone(entry->first)) {
      ended_.push_back(std::move(entry->second));
      entry = followed_.erase(entry);
      continue;
    }
    if (sample_process(entry->second, now)) {
      running_.push_back(entry->first);
    }
    ++entry;
  }
}

std::vector<SampledProcess> ProcessSampler::processes() const {
  std::vector<SampledProcess> all = ended_;
  for (const auto& [pid, process] : followed_) {
    all.push_back(process);
  }
  return all;
}

// Not every kernel lists a task's children, so each new process is asked for its parent.
void ProcessSampler::adopt_new_descendants(const std::vector<std::uint32_t>& pids,
                                           Nanoseconds now) {
  std::vector<std::uint32_t> fresh;
  std::set_difference(pids.begin(), pids.end(), known_pids_.begin(), known_pids_.end(),
                      std::back_inserter(fresh));
  known_pids_ = pids;
  std::map<std::uint32_t, std::uint32_t> parents;
  for (const std::uint32_t pid : fresh) {
    const auto parent = proc_number(read_proc_file(fmt::format("/proc/{}/status", pid)), "PPid");
    parents[pid] = static_cast<std::uint32_t>(parent.value_or(0));
  }
  // Pids wrap around, so a child can be listed before its parent.
  for (bool grew = !parents.empty(); grew;) {
    grew = false;
    for (const auto& [pid, parent] : parents) {
      const bool is_child = parent == static_cast<std::uint32_t>(getpid());
      if (apart_.contains(pid) || apart_.contains(parent) ||
          (is_child && group_apart_ != 0 &&
           getpgid(static_cast<pid_t>(pid)) == static_cast<pid_t>(group_apart_))) {
        grew |= apart_.insert(pid).second;
      } else if (is_child || followed_.contains(parent)) {
        grew |= followed_.try_emplace(pid, SampledProcess{pid, parent, now, now, {}, {}}).second;
      }
    }
  }
}

bool ProcessSampler::sample_process(SampledProcess& process, Nanoseconds now) {
  std::vector<std::string> arguments = arguments_of(process.pid);
  if (!arguments.empty() &&
      (process.images.empty() || process.images.back().arguments != arguments)) {
    process.images.push_back({now, std::move(arguments)});
  }
  bool running = false;
  for (const std::uint32_t id : numbered_entries(fmt::format("/proc/{}/task", process.pid))) {
    const std::string folder = fmt::format("/proc/{}/task/{}/", process.pid, id);
    const std::string status = read_proc_file(folder + "status");
    if (status.empty()) {
      continue;
    }
    SampledThread& thread = thread_in(process, id, now);
    const auto switches_before = thread.involuntary_switches;
    sample_thread(thread, status, read_proc_file(folder + "sched"), now);
    // A thread that was not put off its CPU has waited too little to be worth another read.
    if (thread.involuntary_switches != switches_before) {
      sample_cpu_wait(thread, read_proc_file(folder + "schedstat"));
    }
    running |= !proc_field(status, "State").starts_with('Z');
    const auto kibibytes = static_cast<std::uint64_t>(proc_number(status, "VmHWM").value_or(0));
    peak_memory_bytes_ = std::max(peak_memory_bytes_, kibibytes * 1024);
    note_peak_memory(process, {now, kibibytes * 1024});
    process.is_traced |= proc_number(status, "TracerPid") > 0;
    if (proc_field(status, "State").starts_with('T') && is_stopped_by_terminal(process.pid)) {
      wants_terminal_ = thread.name;
    }
  }
  if (running) {
    process.last_seen = now;
  }
  return running;
}

}  // namespace cuperturb
