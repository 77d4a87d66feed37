// The log of the command-line profiler that CUDA_PROFILE=1 switched on. It gives only a call's
// duration, so all begin at zero. Without GPU timestamps the operations are laid end to end.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "analysis/model/timeline.hpp"
#include "analysis/read/logs/profile_log.hpp"
#include "analysis/read/logs/text.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

/// What the lines that begin with '#' say.
struct ProfileHeading {
  void read(const TextLine& line, const ProfileLog& log) {
    static const Regex log_version(R"(^[^#]*#\s*CUDA_PROFILE_LOG_VERSION\s+([0-9.]*))");
    static const Regex named_device(R"(^[^#]*#\s*CUDA_DEVICE\s+(\d*)([^,;"#`]*))");
    if (const Match stated = log_version.search(line.text); !stated.empty()) {
      if (first_line) {
        log.refuse(line.number, fmt::format("a second log begins here, after that of line {}. "
                                            "Save each in its own file",
                                            *first_line));
      }
      first_line = line.number;
      version = stated[1];
    } else if (const Match named = named_device.search(line.text); !named.empty()) {
      std::from_chars(named[1].data(), named[1].data() + named[1].size(), device);
      gpu = trimmed(named[2]);
    }
  }

  std::optional<std::size_t> first_line;
  std::string version;
  std::string gpu;
  std::uint8_t device = 0;
};

/// The log's own clock, counted from its first operation; empty if a timestamp is unusable.
std::optional<std::uint64_t> clock_origin(ProfileLog& log) {
  constexpr std::uint64_t longest_span = second * 86'400 * 366;
  if (!log.has_timestamps) {
    return std::nullopt;
  }
  const auto [first, last] =
      std::ranges::minmax_element(log.records, {}, &ProfileRecord::gpu_start);
  if (first->gpu_start.value_or(0) != 0 && *last->gpu_start - *first->gpu_start < longest_span) {
    return first->gpu_start;
  }
  log.warnings.push_back(fmt::format(
      "{}, line {}: the GPU timestamp is missing or impossible, so no timestamp is used. A "
      "spreadsheet can take one for a number and round it.",
      log.origin, first->line));
  return std::nullopt;
}

constexpr auto has_call = [](const ProfileRecord& record) { return record.call_time.has_value(); };

HostCall call_of(const ProfileRecord& record, const Operation& operation) {
  return {.end = record.call_time.value_or(0),
          .stream = operation.stream,
          .amount = operation.amount,
          .correlation = operation.correlation,
          .kernel = operation.name,
          .kind = call_behind(operation),
          .flags = record.is_synchronous ? std::uint8_t{format::call_synchronous} : std::uint8_t{}};
}

Timeline timeline_of(ProfileLog& log, const ProfileHeading& heading) {
  const auto all = [&log](auto holds) { return std::ranges::all_of(log.records, holds); };
  const auto origin = clock_origin(log);
  Timeline timeline;
  timeline.can_tell = {.operations = true,
                       .operation_times = origin.has_value(),
                       .streams = all(&ProfileRecord::has_stream),
                       .launch_shapes = all([](const ProfileRecord& record) {
                         return record.operation.kind != OperationKind::kernel ||
                                record.operation.amount != 0;
                       }),
                       .host_calls = all(has_call),
                       .correlation = true};
  timeline.names = std::move(log.names);
  timeline.devices.push_back({.id = heading.device, .name = heading.gpu});

  Nanoseconds next_free = 0;
  for (const ProfileRecord& record : log.records) {
    Operation& operation = timeline.operations.emplace_back(record.operation);
    operation.start = origin ? static_cast<Nanoseconds>(*record.gpu_start - *origin) : next_free;
    operation.end += operation.start;
    operation.device = heading.device;
    operation.stream = timeline.can_tell.streams ? operation.stream : 0;
    operation.correlation = static_cast<std::uint32_t>(timeline.operations.size());
    next_free = operation.end;
    if (timeline.can_tell.host_calls) {
      timeline.calls.push_back(call_of(record, operation));
    }
  }
  std::ranges::stable_sort(timeline.operations, {}, &Operation::start);
  return timeline;
}

std::vector<std::string> counter_remarks(ProfileLog& log) {
  std::vector<std::string> remarks;
  auto& totals = log.counter_totals;
  const auto remark = [&](const char* part, const char* rest, bool rest_is_all, const char* what) {
    if (totals.contains(part) && totals.contains(rest)) {
      const double all = totals[rest] + (rest_is_all ? 0 : totals[part]);
      if (totals[part] > 0 && totals[part] <= all && totals[part] >= all / 100) {
        remarks.push_back(fmt::format("{:.0f}% of the {}.", 100 * totals[part] / all, what));
      }
    }
  };
  remark("gld_incoherent", "gld_coherent", false, "loads from global memory are uncoalesced");
  remark("gst_incoherent", "gst_coherent", false, "stores to global memory are uncoalesced");
  remark("divergent_branch", "branch", true, "branches diverge within a warp");
  if (log.time_with_occupancy > 0) {
    remarks.push_back(fmt::format("The kernels' occupancy is {:.0f}%, averaged over their time.",
                                  100 * log.occupied_time / log.time_with_occupancy));
  }
  return remarks;
}

/// The profiler gives every record a `cputime`, or none: one that lacks it was cut short. Only its
/// oldest form, whose copies have no direction, may give one to kernels alone.
void leave_out_short_records(ProfileLog& log) {
  const auto is_old_copy = [](const ProfileRecord& record) {
    return record.operation.kind == OperationKind::copy &&
           record.operation.direction == CopyDirection::unknown;
  };
  const bool log_has_calls = std::ranges::any_of(log.records, has_call);
  const bool old_copies_have_calls = std::ranges::any_of(
      log.records, [&](const auto& record) { return is_old_copy(record) && has_call(record); });
  std::erase_if(log.records, [&](const ProfileRecord& record) {
    const bool is_short =
        !has_call(record) && (is_old_copy(record) ? old_copies_have_calls : log_has_calls);
    if (is_short) {
      log.leave_out(record.line);
    }
    return is_short;
  });
}

void warn_of_losses(ProfileLog& log) {
  const auto& lines = log.damaged_lines;
  if (lines.size() == 1) {
    log.warnings.push_back(
        fmt::format("{}, line {}: the record is damaged or cut off, and is left out.", log.origin,
                    *lines.begin()));
  } else if (!lines.empty()) {
    log.warnings.push_back(
        fmt::format("{}: the records on {} lines are damaged or cut off, and are left out; the "
                    "first is line {}.",
                    log.origin, lines.size(), *lines.begin()));
  }
  if (log.cut_line) {
    log.warnings.push_back(fmt::format("{} is cut off in line {}; the records before it are read.",
                                       log.origin, *log.cut_line));
  }
}

std::optional<ImportedTrace> read_cuda_profile(Input& input) {
  const std::string& origin = input.origin;
  ProfileLog log{origin};
  ProfileHeading heading;
  bool has_simple_streams = false;
  const auto long_line = for_each_pasted_line(input, [&](const TextLine& line) {
    if (line.text.find('#') != std::string_view::npos) {
      heading.read(line, log);
    }
    has_simple_streams |= line.text.find("non-streamed:") != std::string_view::npos;
  });
  if (!read_profile_pairs(input, log) &&
      !read_profile_table(input, log, heading.first_line.has_value())) {
    return std::nullopt;
  }
  refuse_long_line(long_line, origin);
  leave_out_short_records(log);
  if (log.records.empty()) {
    const auto line = log.damaged_lines.empty() ? log.cut_line : *log.damaged_lines.begin();
    throw InputError(fmt::format(
        "{} is a CUDA_PROFILE log {}", origin,
        line ? fmt::format("without one whole record: line {} is damaged or cut off", *line)
             : "that lists no kernel and no copy"));
  }
  warn_of_losses(log);
  ImportedTrace trace{.format = {},
                      .tool_version = heading.version,
                      .gpu = heading.gpu,
                      .is_incomplete = log.cut_line || !log.damaged_lines.empty(),
                      .remarks = counter_remarks(log)};
  trace.processes.push_back({.timeline = timeline_of(log, heading)});
  trace.warnings = std::move(log.warnings);
  if (has_simple_streams) {
    trace.warnings.push_back(
        origin +
        " also holds the output of simpleStreams, which is read only from a file of its own.");
  }
  return trace;
}

}  // namespace

constexpr Reader cuda_profile_reader{"cuda-profile", "CUDA_PROFILE logs", "env CUDA_PROFILE=1",
                                     may_be_pasted,  read_cuda_profile,   false};

}  // namespace cuperturb
