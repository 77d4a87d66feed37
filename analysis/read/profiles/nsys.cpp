#include "analysis/read/profiles/nsys.hpp"

#include <fmt/format.h>

#include <future>
#include <utility>

#include "analysis/read/profiles/cupti_rows.hpp"
#include "analysis/read/profiles/stored_names.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

constexpr std::string_view nsys_kernels = "CUPTI_ACTIVITY_KIND_KERNEL";
constexpr std::string_view nsys_copies = "CUPTI_ACTIVITY_KIND_MEMCPY";
constexpr std::string_view nsys_memsets = "CUPTI_ACTIVITY_KIND_MEMSET";
constexpr std::string_view nsys_graphs = "CUPTI_ACTIVITY_KIND_GRAPH_TRACE";
constexpr std::string_view nsys_calls = "CUPTI_ACTIVITY_KIND_RUNTIME";

/// Collects some of an export's tables, on one thread.
class NsysTables {
 public:
  explicit NsysTables(const DatabaseSource& source) : database_(source), strings_(source) {}

  Records read_gpu_side() && {
    records_.expect(database_.most_rows_in(nsys_kernels) + database_.most_rows_in(nsys_copies) +
                        database_.most_rows_in(nsys_memsets) + database_.most_rows_in(nsys_graphs),
                    0);
    read_kernels();
    read_copies_and_memsets();
    read_graphs();
    read_events_and_waits();
    return std::move(records_);
  }

  Records read_host_side() && {
    records_.expect(0, database_.most_rows_in(nsys_calls));
    read_calls();
    read_ranges();
    read_overheads("CUPTI_ACTIVITY_KIND_OVERHEAD");
    read_overheads("PROFILER_OVERHEAD");
    return std::move(records_);
  }

 private:
  [[nodiscard]] StoredNames stored_names() const {
    return StoredNames(
        [this](std::int64_t id) { return strings_.look_up("StringIds", "value", "id", id); });
  }

  template <typename Describe>
  void read_operations(std::string_view table, OperationKind kind, std::string_view own_columns,
                       Describe describe) {
    const std::string columns = fmt::format(
        "start end deviceId streamId correlationId globalPid graphNodeId {}", own_columns);
    database_.for_each_row(table, columns, 4, [&](const Row& row) {
      ProcessRecords& process = records_.of(pid_in(row.amount(5)));
      Operation operation{.start = row[0],
                          .end = row[1],
                          .stream = row.id(3),
                          .correlation = row.id(4),
                          .device = static_cast<std::uint8_t>(row[2]),
                          .kind = kind,
                          .in_graph = row[6] != 0};
      describe(row.from(7), process, operation);
      process.add(operation);
    });
  }

  void read_kernels() {
    StoredNames names = stored_names();
    read_operations(nsys_kernels, OperationKind::kernel,
                    fmt::format("mangledName|demangledName|shortName {}", kernel_size_columns),
                    [&names](const Row& own, ProcessRecords& process, Operation& kernel) {
                      kernel.name = names.name(process, own[0]);
                      read_kernel_size(own.from(1), kernel);
                    });
  }

  void read_copies_and_memsets() {
    read_operations(nsys_copies, OperationKind::copy, "bytes copyKind srcKind dstKind",
                    [](const Row& own, ProcessRecords& /*process*/, Operation& copy) {
                      const auto is_pageable = [&own](int column) {
                        return !own.is_null(column) && own[column] == 0;
                      };
                      copy.amount = own.amount(0);
                      copy.direction = direction_of_copy_kind(own[1]);
                      // Managed memory moves on a page fault, with no call that could block.
                      constexpr std::int64_t first_migration = 11;
                      copy.pageable =
                          own[1] < first_migration && (is_pageable(2) || is_pageable(3));
                    });
    read_operations(nsys_memsets, OperationKind::memset, "bytes",
                    [](const Row& own, ProcessRecords& /*process*/, Operation& memset) {
                      memset.amount = own.amount(0);
                    });
  }

  void read_graphs() {
    read_operations(nsys_graphs, OperationKind::graph, "graphExecId|graphId",
                    [](const Row& own, ProcessRecords& process, const Operation& graph) {
                      process.links.push_back({graph.correlation, graph.stream, own.amount(0)});
                    });
  }

  void read_events_and_waits() {
    database_.for_each_row(
        "CUPTI_ACTIVITY_KIND_CUDA_EVENT", "globalPid correlationId streamId eventId", 0,
        [this](const Row& row) {
          records_.of(pid_in(row.amount(0))).links.push_back(event_record_in(row.from(1)));
        });
    database_.for_each_row("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION",
                           "globalPid start end correlationId streamId eventId syncType", 0,
                           [this](const Row& row) {
                             records_.of(pid_in(row.amount(0))).add_wait(wait_in(row.from(1)));
                           });
  }

  void read_calls() {
    // The other classes repeat a call, to hang its backtrace on.
    constexpr std::int64_t last_class_of_calls = 1;
    StoredNames names = stored_names();
    database_.for_each_row(nsys_calls,
                           "start end nameId globalTid correlationId eventClass returnValue", 3,
                           [&](const Row& row) {
                             if (row[5] <= last_class_of_calls) {
                               const std::uint64_t thread = row.amount(3);
                               ProcessRecords& process = records_.of(pid_in(thread));
                               process.add_call(names.api(process, row[2]), {row[0], row[1]},
                                                thread_in(thread), row.id(4), row[6] != 0);
                             }
                           });
  }

  void read_ranges() {
    constexpr std::int64_t mark = 34;
    constexpr std::int64_t push_and_pop = 59;
    constexpr std::int64_t start_and_end = 60;
    StoredNames names = stored_names();
    database_.for_each_row(
        "NVTX_EVENTS", "start end eventType globalTid text textId", 0, [&](const Row& row) {
          const bool is_mark = row[2] == mark;
          if (!is_mark && row[2] != push_and_pop && row[2] != start_and_end) {
            return;
          }
          ProcessRecords& process = records_.of(pid_in(row.amount(3)));
          const NamedSpan range{row[0], is_mark || row.is_null(1) ? row[0] : row[1],
                                thread_in(row.amount(3)),
                                row.is_null(5) ? process.timeline.names.intern(row.text(4))
                                               : names.name(process, row[5])};
          process.add_range(range, is_mark || !row.is_null(1));
        });
  }

  void read_overheads(std::string_view table) {
    StoredNames names = stored_names();
    database_.for_each_row(table, "start end globalTid nameId", 0, [&](const Row& row) {
      ProcessRecords& process = records_.of(pid_in(row.amount(2)));
      process.add_overhead({row[0], row[1], thread_in(row.amount(2)), names.name(process, row[3])});
    });
  }

  Database database_;
  Database strings_;  // Names are looked up while `database_` is in the midst of a table.
  Records records_;
};

std::string lack_of_gpu_work(const Database& database) {
  const std::string what = database.source().origin + " is an Nsight Systems export with ";
  if (database.most_rows_in(nsys_calls) > 0) {
    return what +
           "CUDA calls but no GPU work: the program launched none, or it ended before nsys could "
           "collect the records";
  }
  return what +
         "no CUDA activity, only the CPU's: the program used no GPU, or it was recorded without "
         "--trace=cuda";
}

}  // namespace

bool is_nsys_export(const Database& database) {
  return database.has("StringIds") || database.has("META_DATA_EXPORT") ||
         database.has("EXPORT_META_DATA");
}

ImportedTrace read_nsys_export(const Database& database) {
  const DatabaseSource& source = database.source();
  auto gpu_side = std::async([&source] { return NsysTables(source).read_gpu_side(); });
  Records records = NsysTables(source).read_host_side();
  records.absorb(gpu_side.get());

  ImportedTrace trace{.format = "nsys", .processes = std::move(records).finish()};
  if (trace.processes.empty()) {
    throw InputError(lack_of_gpu_work(database));
  }
  const bool tells_memory_kinds =
      !database.has(nsys_copies) || database.has(nsys_copies, "srcKind");
  for (ImportedProcess& process : trace.processes) {
    process.timeline.can_tell.memory_kinds = tells_memory_kinds;
  }
  read_nsys_setting(database, trace);
  return trace;
}

}  // namespace cuperturb
