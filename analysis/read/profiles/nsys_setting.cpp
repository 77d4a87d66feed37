// What an Nsight Systems export says about the machine. Its environment and its list of processes
// are never read.
#include <algorithm>
#include <map>
#include <utility>

#include "analysis/read/profiles/cupti_rows.hpp"
#include "analysis/read/profiles/nsys.hpp"

namespace cuperturb {
namespace {

/// Some versions write 525.105.17 as 52510517.
std::string dotted_driver_version(std::string version) {
  constexpr std::size_t major_digits = 3;
  constexpr std::size_t patch_digits = 2;
  if (version.size() <= major_digits || version.find('.') != std::string::npos) {
    return version;
  }
  if (version.size() >= major_digits + 2 * patch_digits) {
    version.insert(version.size() - patch_digits, ".");
  }
  return version.insert(major_digits, ".");
}

std::string value_named(const Database& database, std::string_view table, std::string_view name) {
  std::string value;
  database.for_each_row(table, "name value", 0, [&](const Row& row) {
    if (row.text(0) == name) {
      value = row.text(1);
    }
  });
  return value;
}

Timeline* timeline_of(ImportedTrace& trace, std::uint32_t pid) {
  const auto found = std::find_if(trace.processes.begin(), trace.processes.end(),
                                  [pid](const ImportedProcess& each) { return each.pid == pid; });
  return found == trace.processes.end() ? nullptr : &found->timeline;
}

void read_stream_kinds(const Database& database, ImportedTrace& trace) {
  database.for_each_row("TARGET_INFO_CUDA_STREAM", "processId streamId flag", 0,
                        [&trace](const Row& row) {
                          if (Timeline* timeline = timeline_of(trace, row.id(0))) {
                            note_stream_flag(*timeline, row.id(1), row[2]);
                          }
                        });
  const auto note_default_stream = [&trace](const Row& row) {
    Timeline* timeline = timeline_of(trace, row.id(0));
    if (timeline != nullptr && !row.is_null(1)) {
      timeline->stream_kinds[row.id(1)] = StreamKind::legacy_default;
    }
  };
  database.for_each_row("TARGET_INFO_CUDA_NULL_STREAM", "processId streamId", 0,
                        note_default_stream);
  database.for_each_row("TARGET_INFO_CUDA_CONTEXT_INFO", "processId nullStreamId", 0,
                        note_default_stream);
}

/// Which GPU of the machine a process means by a device number, where the export tells.
class GpuNumbers {
 public:
  explicit GpuNumbers(const Database& database) {
    database.for_each_row("TARGET_INFO_CUDA_DEVICE", "pid cudaId gpuId", 0, [this](const Row& row) {
      if (!row.is_null(1) && !row.is_null(2)) {
        gpus_[{row.id(0), row.id(1)}] = row.id(2);
      }
    });
  }

  [[nodiscard]] std::uint32_t of(std::uint32_t pid, std::uint32_t device) const {
    const auto found = gpus_.find({pid, device});
    return found == gpus_.end() ? device : found->second;
  }

  /// As when each rank has its own CUDA_VISIBLE_DEVICES.
  [[nodiscard]] bool differ_between_processes() const {
    std::map<std::uint32_t, std::uint32_t> gpu_of_device;
    std::map<std::uint32_t, std::uint32_t> device_of_gpu;
    return std::any_of(gpus_.begin(), gpus_.end(), [&](const auto& entry) {
      const std::uint32_t device = entry.first.second;
      const std::uint32_t gpu = entry.second;
      return gpu_of_device.try_emplace(device, gpu).first->second != gpu ||
             device_of_gpu.try_emplace(gpu, device).first->second != device;
    });
  }

 private:
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> gpus_;
};

void read_gpus(const Database& database, ImportedTrace& trace) {
  std::map<std::uint32_t, Device> gpus;
  database.for_each_row(
      "TARGET_INFO_GPU",
      "id name smCount maxWarpsPerSm maxBlocksPerSm maxRegistersPerSm maxShmemPerSm asyncEngines",
      0, [&gpus](const Row& row) { gpus[row.id(0)] = device_in(row, std::string(row.text(1))); });
  const GpuNumbers numbers(database);
  const bool renumbers = numbers.differ_between_processes();
  for (ImportedProcess& process : trace.processes) {
    for (const std::uint8_t device : devices_used_in(process.timeline)) {
      const auto gpu = gpus.find(numbers.of(process.pid, device));
      if (gpu != gpus.end()) {
        process.timeline.devices.push_back(gpu->second);
        process.timeline.devices.back().id = renumbers ? gpu->first : device;
      }
    }
    if (renumbers) {
      for (Operation& operation : process.timeline.operations) {
        operation.device = static_cast<std::uint8_t>(numbers.of(process.pid, operation.device));
      }
    }
  }
}

/// nsys also says so of many traces that lack nothing, so it does not make a trace incomplete.
void pass_on_doubt(const Database& database, ImportedTrace& trace) {
  constexpr std::string_view doubt = "Not all CUDA events might have been collected";
  bool is_in_doubt = false;
  database.for_each_row("DIAGNOSTIC_EVENT", "text globalPid", 0, [&](const Row& row) {
    is_in_doubt |=
        row.text(0).starts_with(doubt) && timeline_of(trace, pid_in(row.amount(1))) != nullptr;
  });
  if (is_in_doubt) {
    trace.warnings.push_back("Nsight Systems noted in " + database.source().origin + ": \"" +
                             std::string(doubt) + ".\"");
  }
}

}  // namespace

void read_nsys_setting(const Database& database, ImportedTrace& trace) {
  trace.tool_version = value_named(
      database, database.has("META_DATA_EXPORT") ? "META_DATA_EXPORT" : "EXPORT_META_DATA",
      "EXPORT_PRODUCT_VERSION");
  trace.driver =
      dotted_driver_version(value_named(database, "TARGET_INFO_SYSTEM_ENV", "NvDriverVersion"));
  read_stream_kinds(database, trace);
  read_gpus(database, trace);
  pass_on_doubt(database, trace);
}

}  // namespace cuperturb
