#include <fmt/core.h>

#include <sstream>

#include "analysis/read/file_content.hpp"
#include "analysis/read/logs/text.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/read/stored/json_document.hpp"

namespace cuperturb {
namespace storage {

static void describe(Document& document, CpuSet& cpus) {
  if (document.is_read()) {
    cpus = CpuSet::from_list(document.json().get<std::string>());
  } else {
    document.json() = cpus.to_list();
  }
}

static void describe(Document& document, MaskSample& mask) {
  document.field("time_ns", mask.time);
  document.field("cpus", mask.allowed);
}

static void describe(Document& document, SampledThread& thread) {
  document.field("id", thread.id);
  document.field("name", thread.name);
  document.field("first_seen_ns", thread.first_seen);
  document.field("last_seen_ns", thread.last_seen);
  document.field("cpu_time_ns", thread.cpu_time);
  document.field("migrations", thread.migrations);
  document.field("involuntary_switches", thread.involuntary_switches);
  document.field("masks", thread.masks);
  document.later_field("cpu_wait_ns", thread.cpu_wait);
}

static void describe(Document& document, SampledImage& image) {
  document.field("first_seen_ns", image.first_seen);
  document.field("arguments", image.arguments);
}

static void describe(Document& document, SampledProcess& process) {
  document.field("pid", process.pid);
  document.field("parent_pid", process.parent_pid);
  document.field("first_seen_ns", process.first_seen);
  document.field("last_seen_ns", process.last_seen);
  document.field("images", process.images);
  document.field("threads", process.threads);
}

static void describe(Document& document, GpuCondition& gpu) {
  document.field("throttled", gpu.throttled);
  document.field("other_processes", gpu.other_processes);
  document.field("clock_mhz", gpu.clock_mhz);
  document.later_field("near_cpus", gpu.near_cpus);
}

static void describe(Document& document, Window& window) {
  document.field("begin_ns", window.begin);
  document.field("end_ns", window.end);
}

static void describe(Document& document, Supervision& supervision) {
  document.named_field("ending", supervision.ending, ending_names);
  document.field("code", supervision.code);
  document.field("root_pid", supervision.root_pid);
  document.field("started_ns", supervision.started);
  document.field("root_ended_ns", supervision.root_ended);
  document.field("all_ended_ns", supervision.all_ended);
  document.field("longest_sampling_gap_ns", supervision.longest_sampling_gap);
  document.field("cpu_time_ns", supervision.cpu_time);
  document.field("peak_memory_bytes", supervision.peak_memory_bytes);
  document.field("processes", supervision.processes);
  document.field("gpu", supervision.gpu);
  document.later_field("measured", supervision.measured);
  document.later_field("leftovers_ended", supervision.leftovers_ended);
}

}  // namespace storage

std::string supervision_document(const Supervision& supervision) {
  return storage::stored(supervision).dump() + "\n";
}

// Each line of the file is "BEGIN_NS END_NS NAME".
std::map<std::string, Window> read_named_windows(const std::filesystem::path& file) {
  std::map<std::string, Window> windows;
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    return windows;
  }
  for_each_line(read_file(file), [&](const TextLine& line) {
    std::istringstream words{std::string(line.text)};
    Window window;
    std::string name;
    if (!std::getline(words >> window.begin >> window.end >> std::ws, name) ||
        window.begin > window.end) {
      throw InputError(fmt::format("{} is damaged: line {} is not a start, a later end and a name",
                                   file.string(), line.number));
    }
    windows[name] = window;
  });
  return windows;
}

Run read_run(const std::filesystem::path& folder) {
  auto supervision = storage::read_document<Supervision>(folder / supervision_file_name);
  TraceFolder content = read_trace_folder(folder);
  return {std::move(supervision), std::move(content.traces), std::move(content.unreadable),
          read_named_windows(folder / window_file_name)};
}

}  // namespace cuperturb
