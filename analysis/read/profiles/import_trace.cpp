#include "analysis/read/profiles/import_trace.hpp"

#include "analysis/read/file_content.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/profiles/rank_folder.hpp"
#include "analysis/read/profiles/time_shift.hpp"
#include "analysis/read/profiles/trace_file.hpp"

namespace cuperturb {
namespace {

ImportedTrace completed(ImportedTrace trace) {
  bring_times_near_zero(trace);
  for (const ImportedProcess& process : trace.processes) {
    if (trace.gpu.empty() && !process.timeline.devices.empty()) {
      trace.gpu = process.timeline.devices.front().name;
    }
  }
  return trace;
}

}  // namespace

bool is_native_trace_file(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable) &&
         is_native_trace(read_file(path, sizeof(format::FileHeader)));
}

ImportedTrace import_trace(const std::filesystem::path& path, const NsysExporter& exporter) {
  std::error_code unreadable;
  return completed(
      std::filesystem::is_directory(path, unreadable)
          ? read_rank_folder(path, exporter)
          : read_trace_file({.origin = path.string(), .path = path, .exporter = exporter}));
}

ImportedTrace import_trace_bytes(std::string_view bytes, const std::string& origin,
                                 const ImportLimits& limits) {
  return completed(read_trace_file({.origin = origin, .bytes = bytes, .limits = limits}));
}

}  // namespace cuperturb
