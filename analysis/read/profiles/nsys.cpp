// The SQLite export of Nsight Systems, from version 2022 on, and its report through nsys. An
// export's environment and its list of processes are never read.
#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <map>
#include <utility>

#include "analysis/read/profiles/cupti_tables.hpp"
#include "analysis/read/readers.hpp"

namespace cuperturb {
namespace {

constexpr std::string_view nsys_report_magic = "NVIDIA Tegra Profiler Report";
constexpr CuptiDialect nsys_dialect{"StringIds", "id"};

void read_nsys_gpu_side(CuptiTables& tables) {
  tables.read_kernels(cupti_kernels);
  tables.read_copies(cupti_copies);
  tables.read_memsets_events_and_waits();
  tables.read_operations(cupti_graphs, OperationKind::graph, "graphExecId|graphId",
                         [](const Row& own, ProcessRecords& owner, const Operation& graph) {
                           owner.links.push_back({graph.correlation, graph.stream, own.amount(0)});
                         });
}

void read_nsys_calls(CuptiTables& tables) {
  // The other classes repeat a call, to hang its backtrace on.
  constexpr std::int64_t last_class_of_calls = 1;
  std::map<std::pair<std::uint32_t, std::int64_t>, Api> apis;
  const auto add_call = [&](const Row& row) {
    if (row[5] <= last_class_of_calls) {
      const std::uint64_t thread = row.amount(3);
      ProcessRecords& owner = tables.process(thread);
      const auto [api, is_new] = apis.try_emplace({pid_in(thread), row[2]});
      if (is_new) {
        api->second = owner.api_named(tables.stored_string(row[2]));
      }
      owner.add_call(api->second, {row[0], row[1]}, thread_in(thread), row.id(4), row[6] != 0);
    }
  };
  tables.database.for_each_row(
      cupti_calls, "start end nameId globalTid correlationId eventClass returnValue", 3, add_call);
}

void read_nsys_spans(CuptiTables& tables) {
  constexpr std::int64_t mark = 34;
  constexpr std::int64_t push_and_pop = 59;
  constexpr std::int64_t start_and_end = 60;
  const auto add_range = [&](const Row& row) {
    const bool is_mark = row[2] == mark;
    if (is_mark || row[2] == push_and_pop || row[2] == start_and_end) {
      auto& owner = tables.process(row.amount(3));
      const NameId name =
          row.is_null(5) ? owner.timeline.names.intern(row.text(4)) : tables.name(owner, row[5]);
      const Nanoseconds end = is_mark || row.is_null(1) ? row[0] : row[1];
      owner.add_range({row[0], end, thread_in(row.amount(3)), name}, is_mark || !row.is_null(1));
    }
  };
  tables.database.for_each_row("NVTX_EVENTS", "start end eventType globalTid text textId", 0,
                               add_range);
  for (const char* table : {cupti_overheads, "PROFILER_OVERHEAD"}) {
    tables.database.for_each_row(table, "start end globalTid nameId", 0, [&](const Row& row) {
      auto& owner = tables.process(row.amount(2));
      owner.add_overhead({row[0], row[1], thread_in(row.amount(2)), tables.name(owner, row[3])});
    });
  }
}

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
  const auto found = std::ranges::find(trace.processes, pid, &ImportedProcess::pid);
  return found == trace.processes.end() ? nullptr : &found->timeline;
}

void read_stream_kinds(const Database& database, ImportedTrace& trace) {
  const auto note_flag = [&trace](const Row& row) {
    if (Timeline* timeline = timeline_of(trace, row.id(0))) {
      note_stream_flag(*timeline, row.id(1), row[2]);
      timeline->stream_priorities[row.id(1)] = static_cast<std::int32_t>(row[3]);
    }
  };
  database.for_each_row("TARGET_INFO_CUDA_STREAM", "processId streamId flag priority", 0,
                        note_flag);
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

void read_gpus(const Database& database, ImportedTrace& trace) {
  std::map<std::uint32_t, Device> gpus;
  database.for_each_row(
      "TARGET_INFO_GPU",
      "id name smCount maxWarpsPerSm maxBlocksPerSm maxRegistersPerSm maxShmemPerSm asyncEngines",
      0, [&gpus](const Row& row) { gpus[row.id(0)] = device_in(row, row.text(1)); });

  // Which GPU of the machine a process means by a device number. They differ when each rank has
  // its own CUDA_VISIBLE_DEVICES.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> meant;
  std::map<std::uint32_t, std::uint32_t> gpu_of_device;
  std::map<std::uint32_t, std::uint32_t> device_of_gpu;
  bool renumbers = false;
  database.for_each_row("TARGET_INFO_CUDA_DEVICE", "pid cudaId gpuId", 0, [&](const Row& row) {
    if (!row.is_null(1) && !row.is_null(2)) {
      meant[{row.id(0), row.id(1)}] = row.id(2);
      renumbers |= gpu_of_device.try_emplace(row.id(1), row.id(2)).first->second != row.id(2) ||
                   device_of_gpu.try_emplace(row.id(2), row.id(1)).first->second != row.id(1);
    }
  });

  for (ImportedProcess& process : trace.processes) {
    const auto gpu_meant_by = [&](std::uint32_t device) {
      return meant.try_emplace({process.pid, device}, device).first->second;
    };
    for (const std::uint8_t device : devices_used_in(process.timeline)) {
      if (const auto gpu = gpus.find(gpu_meant_by(device)); gpu != gpus.end()) {
        process.timeline.devices.emplace_back(gpu->second).id = renumbers ? gpu->first : device;
      }
    }
    if (renumbers) {
      for (Operation& operation : process.timeline.operations) {
        operation.device = static_cast<std::uint8_t>(gpu_meant_by(operation.device));
      }
    }
  }
}

/// By the tables that they fill, since exports list their options in no stable form.
std::vector<std::string> costly_options_of(const Database& database) {
  constexpr auto by_table = std::to_array<std::pair<const char*, const char*>>({
      {"CUDA_CALLCHAINS", "--cudabacktrace"},
      {"COMPOSITE_EVENTS", "--sample"},
      {"OSRT_API", "--trace=osrt"},
      {"CUDA_GPU_MEMORY_USAGE_EVENTS", "--cuda-memory-usage"},
      {"CUDA_UM_CPU_PAGE_FAULT_EVENTS", "--cuda-um-cpu-page-faults"},
      {"CUDA_UM_GPU_PAGE_FAULT_EVENTS", "--cuda-um-gpu-page-faults"},
      {"CUDA_GRAPH_NODE_EVENTS", "--cuda-graph-trace=node"},
  });
  std::vector<std::string> options;
  for (const auto& [table, option] : by_table) {
    if (database.most_rows_in(table) > 0) {
      options.emplace_back(option);
    }
  }
  // Older versions fill the table without the option, and without times.
  if (database.has("CUPTI_ACTIVITY_KIND_CUDA_EVENT", "timestamp")) {
    bool is_timed = false;
    database.for_each_row("CUPTI_ACTIVITY_KIND_CUDA_EVENT", "timestamp", 0,
                          [&is_timed](const Row& row) { is_timed |= row[0] != 0; });
    if (is_timed) {
      options.emplace_back("--cuda-event-trace");
    }
  }
  return options;
}

/// nsys also says so of many traces that lack nothing, so it does not make a trace incomplete.
void pass_on_doubt(const Database& database, ImportedTrace& trace, const std::string& origin) {
  constexpr std::string_view doubt = "Not all CUDA events might have been collected";
  bool is_in_doubt = false;
  database.for_each_row("DIAGNOSTIC_EVENT", "text globalPid", 0, [&](const Row& row) {
    is_in_doubt |=
        row.text(0).starts_with(doubt) && timeline_of(trace, pid_in(row.amount(1))) != nullptr;
  });
  if (is_in_doubt) {
    trace.warnings.push_back("Nsight Systems noted in " + origin + ": \"" + std::string(doubt) +
                             ".\"");
  }
}

std::optional<ImportedTrace> read_nsys_export(Input& input) {
  CuptiTables host(input, nsys_dialect);
  const Database& database = host.database;
  const char* metadata = database.has("META_DATA_EXPORT") ? "META_DATA_EXPORT" : "EXPORT_META_DATA";
  if (!database.has("StringIds") && !database.has(metadata)) {
    return std::nullopt;
  }
  CuptiTables gpu(input, nsys_dialect);
  auto gpu_side = std::async([&gpu] { read_nsys_gpu_side(gpu); });
  read_nsys_calls(host);
  read_nsys_spans(host);
  gpu_side.get();

  ImportedTrace trace;
  for (auto& [pid, work] : gpu.processes) {
    if (work.has_gpu_work()) {
      ProcessRecords& records = host.processes[pid];
      records.absorb(std::move(work));
      trace.processes.push_back({.pid = pid, .timeline = std::move(records).finish()});
      trace.processes.back().timeline.can_tell.memory_kinds =
          !database.has(cupti_copies) || database.has(cupti_copies, "srcKind");
    }
  }
  if (trace.processes.empty()) {
    input.refuse(database.most_rows_in(cupti_calls) > 0
                     ? "is an Nsight Systems export with CUDA calls but no GPU work: the program "
                       "launched none, or it ended before nsys could collect the records"
                     : "is an Nsight Systems export with no CUDA activity, only the CPU's: the "
                       "program used no GPU, or it was recorded without --trace=cuda");
  }
  trace.tool_version = value_named(database, metadata, "EXPORT_PRODUCT_VERSION");
  trace.driver =
      dotted_driver_version(value_named(database, "TARGET_INFO_SYSTEM_ENV", "NvDriverVersion"));
  trace.profiler_options = costly_options_of(database);
  read_stream_kinds(database, trace);
  read_gpus(database, trace);
  pass_on_doubt(database, trace, input.origin);
  return trace;
}

bool may_be_from_nsys(std::string_view first_bytes) {
  return is_sqlite(first_bytes) || first_bytes.starts_with(nsys_report_magic);
}

std::optional<ImportedTrace> read_nsys(Input& input) {
  if (input.peek(nsys_report_magic.size()) != nsys_report_magic) {
    return read_nsys_export(input);
  }
  if (!input.is_plain_file()) {
    input.refuse(
        "is an Nsight Systems report, which nsys exports only from a plain file; save it as one");
  }
  std::optional<ImportedTrace> trace;
  const auto read = [&](const std::filesystem::path& file) {
    Input exported({.origin = input.origin, .path = file, .limits = input.limits});
    trace = read_nsys_export(exported);
  };
  if (!input.exporter || !input.exporter(input.path, read)) {
    input.refuse(fmt::format(
        "is an Nsight Systems report, which only nsys can read, and that is not installed. "
        "Export it where nsys is, and give the .sqlite file: nsys export --type sqlite '{}'",
        input.path.filename().string()));
  }
  return trace;
}

}  // namespace

constexpr Reader nsys_reader{"nsys", "Nsight Systems SQLite, .nsys-rep", "nsys", may_be_from_nsys,
                             read_nsys};

}  // namespace cuperturb
