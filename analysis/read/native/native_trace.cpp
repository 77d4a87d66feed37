#include "analysis/read/native/native_trace.hpp"

#include <fmt/core.h>

#include "analysis/read/file_content.hpp"
#include "analysis/read/input.hpp"
#include "analysis/read/native/record_walk.hpp"
#include "cuperturb/environment.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

format::FileHeader checked_header(std::string_view bytes, const std::string& origin) {
  const std::string_view magic(format::file_magic.data(), format::file_magic.size());
  if (bytes.empty() || !magic.starts_with(bytes.substr(0, magic.size()))) {
    throw InputError(
        fmt::format("{} is {}", origin, bytes.empty() ? "empty" : "not a cuperturb trace"));
  }
  const auto header = load_prefix<format::FileHeader>(bytes);
  if (!header) {
    throw InputError(fmt::format("{} ends inside its header", origin));
  }
  if (header->major != format::major_version) {
    throw InputError(fmt::format("{} has trace format {}.{}, and this cuperturb reads format {}",
                                 origin, header->major, header->minor, format::major_version));
  }
  return *header;
}

Abilities abilities_of(const ProcessTrace& trace) {
  if (trace.source == format::Source::witness) {
    return {.streams = true, .launch_shapes = true, .host_calls = true};
  }
  const Notice* const attached = trace.find_notice(format::NoticeCode::attached);
  if (attached == nullptr || attached->text == environment::mode::idle) {
    return {};
  }
  return {.operations = true,
          .operation_times = true,
          .streams = true,
          .memory_kinds = true,
          .launch_shapes = true,
          .host_calls = !trace.timeline.calls.empty(),
          .correlation = true};
}

void read_quiet_traces(const std::filesystem::path& file, std::vector<ProcessTrace>& traces) {
  Input input({.origin = file.string(), .path = file});
  while (!input.peek(1).empty()) {
    const auto header = checked_header(input.peek(sizeof(format::FileHeader)), input.origin);
    const std::uint64_t bytes =
        std::clamp<std::uint64_t>(header.file_bytes, sizeof header, input.limits.record_bytes);
    traces.push_back(parse_native_trace(input.take(bytes), input.origin));
  }
}

}  // namespace

bool is_native_trace(std::string_view first_bytes) {
  return first_bytes.starts_with({format::file_magic.data(), format::file_magic.size()});
}

ProcessTrace parse_native_trace(std::string_view bytes, const std::string& origin) {
  const format::FileHeader header = checked_header(bytes, origin);
  ProcessTrace trace;
  trace.source = header.source;
  trace.pid = header.pid;
  trace.parent_pid = header.parent_pid;
  trace.exit_status = header.exit_status;
  trace.lost_records = header.lost_records;
  trace.opened = plausible_time(static_cast<double>(header.opened.monotonic_ns));
  if (header.closed.monotonic_ns != 0) {
    trace.closed = plausible_time(static_cast<double>(header.closed.monotonic_ns));
  }

  decode_records(bytes, header, trace);
  trace.timeline.can_tell = abilities_of(trace);
  const Notice* const attached = trace.find_notice(format::NoticeCode::attached);
  trace.timeline.is_serial = attached != nullptr && attached->text == environment::mode::serial;
  return trace;
}

ProcessTrace read_native_trace(const std::filesystem::path& file) {
  return parse_native_trace(read_file(file), file.string());
}

TraceFolder read_trace_folder(const std::filesystem::path& folder) {
  TraceFolder result;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    // Copying through macOS leaves a hidden "._name" beside every file.
    const bool hidden = entry.path().filename().native().starts_with('.');
    try {
      if (!hidden && entry.path().extension() == format::file_extension) {
        result.traces.push_back(read_native_trace(entry.path()));
      } else if (entry.path().filename() == quiet_traces_file_name) {
        read_quiet_traces(entry.path(), result.traces);
      }
    } catch (const InputError& problem) {
      result.unreadable.emplace_back(problem.what());
    }
  }
  if (error) {
    result.unreadable.push_back(
        fmt::format("cannot read {}: {}", folder.string(), error.message()));
  }
  std::ranges::sort(result.traces, {}, [](auto& each) { return std::pair(each.opened, each.pid); });
  std::ranges::sort(result.unreadable);
  return result;
}

}  // namespace cuperturb
