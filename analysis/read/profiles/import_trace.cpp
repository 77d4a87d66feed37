// Reads a trace of another tool, or joins a folder of them.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "analysis/model/lists.hpp"
#include "analysis/read/file_content.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/profiles/records.hpp"
#include "analysis/read/readers.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

/// In the order of their names, without hidden files or reports that have their export beside them.
std::vector<fs::path> candidates_in(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> files;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    std::error_code unknown;
    const fs::path& file = entry->path();
    const bool is_exported = file.extension() == ".nsys-rep" &&
                             fs::exists(fs::path(file).replace_extension(".sqlite"), unknown);
    if (entry->is_regular_file(unknown) && !file.filename().string().starts_with('.') &&
        !is_exported) {
      files.push_back(file);
    }
  }
  if (error) {
    throw InputError("cannot read " + folder.string() + ": " + error.message());
  }
  std::sort(files.begin(), files.end());
  return files;
}

Window time_of_work(const ImportedProcess& process) {
  const std::vector<Operation>& work = process.timeline.operations;
  return work.empty() ? Window{} : Window{work.front().start, work.back().end};
}

bool is_same_process(const ImportedProcess& a, const ImportedProcess& b) {
  return a.rank == b.rank && a.pid == b.pid && !a.timeline.operations.empty() &&
         !b.timeline.operations.empty();
}

/// As when a trace was unpacked beside its gzip file.
bool is_copy_of(const ImportedProcess& a, const ImportedProcess& b) {
  return is_same_process(a, b) && a.timeline.operations.size() == b.timeline.operations.size() &&
         time_of_work(a).begin == time_of_work(b).begin &&
         time_of_work(a).end == time_of_work(b).end;
}

/// A process in another container can have the same id, but it counts its calls from the start.
bool is_later_window(const ImportedProcess& earlier, const ImportedProcess& later) {
  return is_same_process(earlier, later) &&
         time_of_work(earlier).end <= time_of_work(later).begin &&
         earlier.timeline.operations.back().correlation <
             later.timeline.operations.front().correlation;
}

void append_window(Timeline& timeline, Timeline later) {
  const bool tells_memory_kinds = timeline.can_tell.memory_kinds && later.can_tell.memory_kinds;
  ProcessRecords records{std::move(timeline)};
  records.absorb({std::move(later)});
  timeline = std::move(records).finish();
  timeline.can_tell.memory_kinds = tells_memory_kinds;
}

std::vector<ImportedProcess> with_windows_joined(std::vector<ImportedProcess> parts) {
  std::ranges::stable_sort(parts, {}, [](const ImportedProcess& part) {
    return std::tuple(part.rank, part.pid, time_of_work(part).begin);
  });
  parts.erase(std::unique(parts.begin(), parts.end(), is_copy_of), parts.end());
  std::vector<ImportedProcess> processes;
  for (ImportedProcess& part : parts) {
    if (!processes.empty() && is_later_window(processes.back(), part)) {
      append_window(processes.back().timeline, std::move(part.timeline));
    } else {
      processes.push_back(std::move(part));
    }
  }
  return processes;
}

void add_missing(std::vector<std::string>& sentences, const std::vector<std::string>& more) {
  for (const std::string& sentence : more) {
    append_once(sentences, sentence);
  }
}

void add_file_to(ImportedTrace& whole, ImportedTrace part) {
  if (whole.format.empty()) {
    whole = std::move(part);
    return;
  }
  whole.devices_are_separate = true;
  whole.is_incomplete |= part.is_incomplete;
  add_missing(whole.remarks, part.remarks);
  add_missing(whole.warnings, part.warnings);
  add_missing(whole.profiler_options, part.profiler_options);
  std::move(part.processes.begin(), part.processes.end(), std::back_inserter(whole.processes));
}

void warn_about_ranks(ImportedTrace& trace, const fs::path& folder) {
  std::set<int> ranks;
  for (const ImportedProcess& process : trace.processes) {
    if (process.rank) {
      ranks.insert(*process.rank);
    }
  }
  if (trace.devices_are_separate &&
      trace.processes.size() > std::max<std::size_t>(ranks.size(), 1)) {
    trace.warnings.push_back(fmt::format(
        "The traces in {} do not each name a rank of their own. They are added up as the processes "
        "of one job; if they are separate runs, give one, or compare two.",
        folder.string()));
  }
}

ImportedTrace read_rank_folder(const fs::path& folder, const NsysExporter& exporter) {
  ImportedTrace whole;
  fs::path first_trace;
  std::vector<std::tuple<fs::path, std::string, bool>> refusals;
  for (const fs::path& file : candidates_in(folder)) {
    ImportedTrace part;
    try {
      part = read_trace_file({.origin = file.string(), .path = file, .exporter = exporter}, true);
    } catch (const InputError& error) {
      refusals.emplace_back(file, error.what(), dynamic_cast<const NotATrace*>(&error) == nullptr);
      continue;
    }
    first_trace = first_trace.empty() ? file : first_trace;
    if (!whole.format.empty() && part.format != whole.format) {
      throw InputError(
          fmt::format("{} holds the traces of different tools, such as {} and {}; give one",
                      folder.string(), first_trace.filename().string(), file.filename().string()));
    }
    add_file_to(whole, std::move(part));
  }

  for (const auto& [file, reason, is_trace] : refusals) {
    if (first_trace.empty() && is_trace) {
      throw InputError(reason);
    }
    // A rank that was killed can leave an empty file, which only its name tells from any other.
    if (is_trace || file.extension() == first_trace.extension()) {
      whole.is_incomplete |= is_trace;
      whole.warnings.push_back("Left out: " + reason + ".");
    }
  }
  if (first_trace.empty()) {
    throw InputError(folder.string() +
                     " holds no experiment, and no trace of Nsight Systems, nvprof or PyTorch's "
                     "profiler");
  }
  whole.processes = with_windows_joined(std::move(whole.processes));
  warn_about_ranks(whole, folder);
  return whole;
}

/// The analysis takes zero for "never", and works out shares in doubles.
void bring_times_near_zero(ImportedTrace& trace) {
  constexpr Nanoseconds long_ago = 86'400 * second;
  Nanoseconds earliest = std::numeric_limits<Nanoseconds>::max();
  const auto note_first = [&earliest](const auto& list, auto begin) {
    earliest = list.empty() ? earliest : std::min(earliest, list.front().*begin);
  };
  for (const ImportedProcess& process : trace.processes) {
    note_first(process.timeline.operations, &Operation::start);
    note_first(process.timeline.calls, &HostCall::begin);
    note_first(process.timeline.waits, &HostCall::begin);
    note_first(process.timeline.ranges, &NamedSpan::begin);
    note_first(process.timeline.overheads, &NamedSpan::begin);
  }
  if (earliest <= 0 || earliest > long_ago) {
    for (ImportedProcess& process : trace.processes) {
      shift_times(process.timeline, microsecond - earliest);
    }
  }
}

}  // namespace

bool is_native_trace_file(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown) &&
         is_native_trace(read_file(path, sizeof(format::FileHeader)));
}

ImportedTrace import_trace(const fs::path& path, const NsysExporter& exporter) {
  std::error_code unknown;
  ImportedTrace trace =
      fs::is_directory(path, unknown)
          ? read_rank_folder(path, exporter)
          : read_trace_file({.origin = path.string(), .path = path, .exporter = exporter});
  bring_times_near_zero(trace);
  for (const ImportedProcess& process : trace.processes) {
    if (trace.gpu.empty() && !process.timeline.devices.empty()) {
      trace.gpu = process.timeline.devices.front().name;
    }
  }
  return trace;
}

}  // namespace cuperturb
