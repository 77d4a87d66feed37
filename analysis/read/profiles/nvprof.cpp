// Its tables are CUPTI's activity records, field by field, and all of one process.
#include "analysis/read/profiles/nvprof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "analysis/read/profiles/callback_ids.hpp"
#include "analysis/read/profiles/cupti_rows.hpp"
#include "analysis/read/profiles/stored_names.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

constexpr std::string_view nvprof_serial_kernels = "CUPTI_ACTIVITY_KIND_KERNEL";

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
  switch (kind) {
    case 1:
      return "Driver compiler";
    case 1 << 16:
      return "Buffer flush";
    case 2 << 16:
      return "Instrumentation";
    case 3 << 16:
      return "Resource";
    default:
      return "Overhead";
  }
}

class NvprofTables {
 public:
  explicit NvprofTables(const Database& database)
      : database_(database),
        strings_(database.source()),
        names_([this](std::int64_t id) { return string_numbered(id); }) {}

  ImportedProcess read() && {
    read_kernels("CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL");
    read_kernels(nvprof_serial_kernels);
    read_copies("CUPTI_ACTIVITY_KIND_MEMCPY");
    read_copies("CUPTI_ACTIVITY_KIND_MEMCPY2");
    read_operations("CUPTI_ACTIVITY_KIND_MEMSET", OperationKind::memset, "bytes",
                    [](const Row& own, Operation& memset) { memset.amount = own.amount(0); });
    if (!records_.has_gpu_work()) {
      throw InputError(database_.source().origin +
                       " is an nvprof database with no GPU work: the program launched none, or it "
                       "ended before nvprof could collect the records");
    }
    read_calls("CUPTI_ACTIVITY_KIND_RUNTIME", runtime_function);
    read_calls("CUPTI_ACTIVITY_KIND_DRIVER", driver_function);
    read_events_and_waits();
    read_markers();
    read_overheads();
    read_streams_and_devices();
    ImportedProcess process{.pid = pid_, .timeline = std::move(records_).finish()};
    keep_used_devices(process.timeline);
    return process;
  }

 private:
  [[nodiscard]] std::string string_numbered(std::int64_t id) const {
    return strings_.look_up("StringTable", "value", "_id_", id);
  }

  template <typename Describe>
  void read_operations(std::string_view table, OperationKind kind, std::string_view own_columns,
                       Describe describe) {
    // A copy that the runtime made has the driver's call as its correlationId.
    const std::string columns = fmt::format(
        "start end deviceId streamId correlationId runtimeCorrelationId {}", own_columns);
    database_.for_each_row(table, columns, 4, [&](const Row& row) {
      Operation operation{.start = row[0],
                          .end = row[0] == 0 ? -1 : row[1],  // CUPTI did not know the times.
                          .stream = row.id(3),
                          .correlation = row.id(5) != 0 ? row.id(5) : row.id(4),
                          .device = static_cast<std::uint8_t>(row[2]),
                          .kind = kind};
      describe(row.from(6), operation);
      records_.add(operation);
    });
  }

  void read_kernels(std::string_view table) {
    read_operations(table, OperationKind::kernel, fmt::format("name {}", kernel_size_columns),
                    [this](const Row& own, Operation& kernel) {
                      kernel.name = names_.name(records_, own[0]);
                      read_kernel_size(own.from(1), kernel);
                    });
  }

  void read_copies(std::string_view table) {
    read_operations(table, OperationKind::copy, "bytes copyKind srcKind dstKind",
                    [](const Row& own, Operation& copy) {
                      constexpr std::int64_t pageable = 1;
                      copy.amount = own.amount(0);
                      copy.direction = direction_of_copy_kind(own[1]);
                      copy.pageable = own[2] == pageable || own[3] == pageable;
                    });
  }

  void read_calls(std::string_view table, std::string (*function_name)(std::uint32_t)) {
    StoredNames functions(
        [function_name](std::int64_t id) { return function_name(static_cast<std::uint32_t>(id)); });
    database_.for_each_row(
        table, "start end cbid threadId correlationId returnValue processId", 3,
        [&](const Row& row) {
          Api api = functions.api(records_, row[2]);
          // Whatever nvprof knew to submit work has a name.
          api.meaning.is_bystander |=
              api.meaning.kind == CallKind::other && api.meaning.capture == CaptureEdge::none;
          records_.add_call(api, {row[0], row[1]}, row.id(3), row.id(4), row[5] != 0);
          pid_ = std::max(pid_, row.id(6));
        });
  }

  void read_events_and_waits() {
    database_.for_each_row(
        "CUPTI_ACTIVITY_KIND_CUDA_EVENT", "correlationId streamId eventId", 0,
        [this](const Row& row) { records_.links.push_back(event_record_in(row)); });
    database_.for_each_row("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION",
                           "start end correlationId streamId cudaEventId type", 0,
                           [this](const Row& row) { records_.add_wait(wait_in(row)); });
  }

  /// A range is two rows that share an id. Only the first has a name.
  void read_markers() {
    constexpr std::uint64_t instant = 1;
    constexpr std::uint64_t start = 2;
    constexpr std::uint64_t end = 4;
    std::map<std::int64_t, NamedSpan> beginnings;
    std::map<std::int64_t, Nanoseconds> ends;
    database_.for_each_row("CUPTI_ACTIVITY_KIND_MARKER",
                           "timestamp id flags name objectKind objectId", 0, [&](const Row& row) {
                             const NamedSpan span{row[0], row[0],
                                                  thread_of_object(row[4], row.bytes(5)),
                                                  names_.name(records_, row[3])};
                             if ((row.amount(2) & instant) != 0) {
                               records_.add_range(span);
                             } else if ((row.amount(2) & start) != 0) {
                               beginnings[row[1]] = span;
                             } else if ((row.amount(2) & end) != 0) {
                               ends[row[1]] = row[0];
                             }
                           });
    for (auto [id, range] : beginnings) {
      const auto ended = ends.find(id);
      range.end = ended == ends.end() ? range.begin : ended->second;
      records_.add_range(range, ended != ends.end());
    }
  }

  void read_overheads() {
    database_.for_each_row(
        "CUPTI_ACTIVITY_KIND_OVERHEAD", "start end overheadKind objectKind objectId", 0,
        [this](const Row& row) {
          records_.add_overhead({row[0], row[1], thread_of_object(row[3], row.bytes(4)),
                                 records_.timeline.names.intern(overhead_named_by(row[2]))});
        });
  }

  void read_streams_and_devices() {
    Timeline& timeline = records_.timeline;
    database_.for_each_row("CUPTI_ACTIVITY_KIND_STREAM", "streamId flag", 0,
                           [&](const Row& row) { note_stream_flag(timeline, row.id(0), row[1]); });
    database_.for_each_row("CUPTI_ACTIVITY_KIND_CONTEXT", "nullStreamId", 0, [&](const Row& row) {
      if (!row.is_null(0)) {
        timeline.stream_kinds[row.id(0)] = StreamKind::legacy_default;
      }
    });
    database_.for_each_row(
        "CUPTI_ACTIVITY_KIND_DEVICE",
        "id name numMultiprocessors maxWarpsPerMultiprocessor maxBlocksPerMultiprocessor "
        "maxRegistersPerMultiprocessor maxSharedMemoryPerMultiprocessor numMemcpyEngines",
        0, [&](const Row& row) {
          timeline.devices.push_back(device_in(row, string_numbered(row[1])));
        });
  }

  const Database& database_;
  Database strings_;  // Names are looked up while `database_` is in the midst of a table.
  StoredNames names_;
  ProcessRecords records_;
  std::uint32_t pid_ = 0;
};

}  // namespace

bool is_nvprof_database(const Database& database) {
  return database.has("StringTable", "_id_") && !database.has("StringIds");
}

ImportedTrace read_nvprof_database(const Database& database) {
  ImportedTrace trace{.format = "nvprof"};
  trace.processes.push_back(NvprofTables(database).read());
  if (database.most_rows_in(nvprof_serial_kernels) > 0) {
    trace.remarks.emplace_back(
        "nvprof ran kernels one at a time, as it does with --concurrent-kernels off and when it "
        "collects events or metrics.");
  }
  return trace;
}

}  // namespace cuperturb
