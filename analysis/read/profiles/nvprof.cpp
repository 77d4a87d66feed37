// The SQLite database that nvprof --export-profile writes. Its tables are CUPTI's activity records,
// field by field, and all of one process.
//
// No file of a real nvprof has been read: this follows CUPTI's headers and the schema that public
// converters use. Kernels that are launched from the device are not counted.
#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "analysis/read/profiles/cupti_tables.hpp"
#include "analysis/read/readers.hpp"

namespace cuperturb {
namespace {

constexpr CuptiDialect nvprof_dialect{
    .string_table = "StringTable", .string_key = "_id_", .pageable = 1, .zero_is_no_time = true};

/// An objectId is a process and a thread, of 32 bits each, if its objectKind says so.
std::uint32_t thread_of_object(std::int64_t kind, std::string_view id) {
  constexpr std::int64_t thread_kind = 2;
  std::uint32_t thread = 0;
  if (kind == thread_kind && id.size() >= 2 * sizeof(thread)) {
    std::memcpy(&thread, &id[sizeof(thread)], sizeof(thread));
  }
  return thread;
}

const char* overhead_named_by(std::int64_t kind) {
  static const std::map<std::int64_t, const char*> names{{1, "Driver compiler"},
                                                         {1 << 16, "Buffer flush"},
                                                         {2 << 16, "Instrumentation"},
                                                         {3 << 16, "Resource"}};
  return names.contains(kind) ? names.at(kind) : "Overhead";
}

/// Returns the process that made them.
std::uint32_t read_nvprof_calls(CuptiTables& tables, const char* table,
                                std::string (*name_of_function)(std::uint32_t)) {
  ProcessRecords& records = tables.process(0);
  std::map<std::uint32_t, Api> apis;
  std::uint32_t pid = 0;
  const auto add_call = [&](const Row& row) {
    const auto [entry, is_new] = apis.try_emplace(row.id(2));
    Api& api = entry->second;
    if (is_new) {
      api = records.api_named(name_of_function(row.id(2)));
      // Whatever nvprof knew to submit work has a name.
      api.meaning.is_bystander |=
          api.meaning.kind == CallKind::other && api.meaning.capture == CaptureEdge::none;
    }
    records.add_call(api, {row[0], row[1]}, row.id(3), row.id(4), row[5] != 0);
    pid = std::max(pid, row.id(6));
  };
  tables.database.for_each_row(table, "start end cbid threadId correlationId returnValue processId",
                               3, add_call);
  return pid;
}

/// A range is two rows that share an id. Only the first has a name.
void read_nvprof_markers(CuptiTables& tables) {
  constexpr std::uint64_t instant = 1;
  constexpr std::uint64_t start = 2;
  constexpr std::uint64_t end = 4;
  auto& records = tables.process(0);
  std::map<std::int64_t, NamedSpan> beginnings;
  std::map<std::int64_t, Nanoseconds> ends;
  const auto add_marker = [&](const Row& row) {
    const NamedSpan span{row[0], row[0], thread_of_object(row[4], row.bytes(5)),
                         tables.name(records, row[3])};
    if ((row.amount(2) & instant) != 0) {
      records.add_range(span);
    } else if ((row.amount(2) & start) != 0) {
      beginnings[row[1]] = span;
    } else if ((row.amount(2) & end) != 0) {
      ends[row[1]] = row[0];
    }
  };
  tables.database.for_each_row("CUPTI_ACTIVITY_KIND_MARKER",
                               "timestamp id flags name objectKind objectId", 0, add_marker);
  for (auto [id, range] : beginnings) {
    range.end = ends.contains(id) ? ends[id] : range.begin;
    records.add_range(range, ends.contains(id));
  }
}

void read_nvprof_migrations(CuptiTables& tables) {
  // Of CUpti_ActivityUnifiedMemoryCounterKind. The others count faults, and move nothing.
  static const std::map<std::int64_t, CopyDirection> directions{
      {1, CopyDirection::to_device}, {2, CopyDirection::to_host}, {8, CopyDirection::peer}};
  constexpr std::int64_t asked_by_the_program = 1;
  const auto add = [&tables](const Row& row) {
    if (const auto known = directions.find(row[2]); known != directions.end()) {
      const bool is_to_host = known->second == CopyDirection::to_host;
      tables.process(0).add({.start = row[0],
                             .end = row[1],
                             .amount = row.amount(3),
                             .device = static_cast<std::uint8_t>(row[is_to_host ? 4 : 5]),
                             .kind = OperationKind::copy,
                             .direction = known->second,
                             .migrates = row[6] != asked_by_the_program});
    }
  };
  tables.database.for_each_row("CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER",
                               "start end counterKind value srcId dstId flags", 0, add);
}

void read_nvprof_setting(CuptiTables& tables) {
  const Database& database = tables.database;
  Timeline& timeline = tables.process(0).timeline;
  database.for_each_row("CUPTI_ACTIVITY_KIND_STREAM", "streamId flag", 0,
                        [&](const Row& row) { note_stream_flag(timeline, row.id(0), row[1]); });
  database.for_each_row("CUPTI_ACTIVITY_KIND_CONTEXT", "nullStreamId", 0, [&](const Row& row) {
    if (!row.is_null(0)) {
      timeline.stream_kinds[row.id(0)] = StreamKind::legacy_default;
    }
  });
  database.for_each_row(
      "CUPTI_ACTIVITY_KIND_DEVICE",
      "id name numMultiprocessors maxWarpsPerMultiprocessor maxBlocksPerMultiprocessor "
      "maxRegistersPerMultiprocessor maxSharedMemoryPerMultiprocessor numMemcpyEngines",
      0, [&](const Row& row) {
        timeline.devices.push_back(device_in(row, tables.stored_string(row[1])));
      });
}

std::optional<ImportedTrace> read_nvprof(Input& input) {
  CuptiTables tables(input, nvprof_dialect);
  if (!tables.database.has("StringTable", "_id_")) {
    return std::nullopt;
  }
  ProcessRecords& records = tables.process(0);
  tables.read_kernels("CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL");
  tables.read_kernels(cupti_kernels);
  tables.read_copies(cupti_copies);
  tables.read_copies("CUPTI_ACTIVITY_KIND_MEMCPY2");
  tables.read_memsets_events_and_waits();
  read_nvprof_migrations(tables);
  if (!records.has_gpu_work()) {
    input.refuse(
        "is an nvprof database with no GPU work: the program launched none, or it ended before "
        "nvprof could collect the records");
  }
  std::uint32_t pid = read_nvprof_calls(tables, cupti_calls, runtime_function);
  pid = std::max(pid, read_nvprof_calls(tables, "CUPTI_ACTIVITY_KIND_DRIVER", driver_function));
  read_nvprof_markers(tables);
  tables.database.for_each_row(
      cupti_overheads, "start end overheadKind objectKind objectId", 0, [&](const Row& row) {
        records.add_overhead({row[0], row[1], thread_of_object(row[3], row.bytes(4)),
                              records.timeline.names.intern(overhead_named_by(row[2]))});
      });
  read_nvprof_setting(tables);

  ImportedTrace trace;
  trace.processes.push_back({.pid = pid, .timeline = std::move(records).finish()});
  keep_used_devices(trace.processes.back().timeline);
  if (tables.database.most_rows_in(cupti_kernels) > 0) {
    trace.remarks.emplace_back(
        "nvprof ran kernels one at a time, as it does with --concurrent-kernels off and when it "
        "collects events or metrics.");
  }
  return trace;
}

}  // namespace

constexpr Reader nvprof_reader{"nvprof", "nvprof SQLite", "nvprof", is_sqlite, read_nvprof};

}  // namespace cuperturb
