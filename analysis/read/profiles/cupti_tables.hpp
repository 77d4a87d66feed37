// Nsight Systems and nvprof both store CUPTI's activity records as tables, under slightly
// different names.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "analysis/read/profiles/database.hpp"
#include "analysis/read/profiles/records.hpp"

namespace cuperturb {

inline constexpr const char* cupti_kernels = "CUPTI_ACTIVITY_KIND_KERNEL";
inline constexpr const char* cupti_copies = "CUPTI_ACTIVITY_KIND_MEMCPY";
inline constexpr const char* cupti_graphs = "CUPTI_ACTIVITY_KIND_GRAPH_TRACE";
inline constexpr const char* cupti_calls = "CUPTI_ACTIVITY_KIND_RUNTIME";
inline constexpr const char* cupti_overheads = "CUPTI_ACTIVITY_KIND_OVERHEAD";

/// A global id of Nsight Systems holds the machine, the process and the thread, in 24 bits each.
/// nvprof has none, so all its records are those of process 0.
[[nodiscard]] constexpr std::uint32_t thread_in(std::uint64_t global_id) {
  return global_id & 0xFFFFFFU;
}

[[nodiscard]] constexpr std::uint32_t pid_in(std::uint64_t global_id) {
  return thread_in(global_id >> 24U);
}

/// From columns in the order of Device's members.
inline Device device_in(const Row& row, std::string_view name) {
  return {row.id(0), std::string(name), row.id(2), row.id(3),
          row.id(4), row.id(5),         row.id(6), row.id(7)};
}

/// Notes the stream's kind, if CUPTI's CUpti_ActivityStreamFlag tells it.
void note_stream_flag(Timeline& timeline, std::uint32_t stream, std::int64_t flag);

struct CuptiDialect {
  const char* string_table;
  const char* string_key;
  std::int64_t pageable = 0;  ///< That kind of memory.
  bool zero_is_no_time = false;
};

/// Collects some of a database's tables, on one thread.
class CuptiTables {
 public:
  struct Process : ProcessRecords {
    std::unordered_map<std::int64_t, NameId> stored_names{};
  };
  using Describe = std::function<void(const Row& own, Process&, Operation&)>;

  CuptiTables(Input& input, const CuptiDialect& dialect)
      : database(input), strings_(input), dialect_(dialect) {}

  Process& process(std::uint64_t global_id);
  /// Strings are fetched one by one: their table also holds the host's environment and processes.
  [[nodiscard]] std::string stored_string(std::int64_t id) const {
    return strings_.look_up(dialect_.string_table, "value", dialect_.string_key, id);
  }

  NameId name(Process& owner, std::int64_t id) const;

  void read_operations(std::string_view table, OperationKind kind, std::string_view own_columns,
                       const Describe& describe);
  void read_kernels(std::string_view table);
  void read_copies(std::string_view table);
  void read_memsets_events_and_waits();

  Database database;
  std::map<std::uint32_t, Process> processes;

 private:
  Database strings_;  // Names are looked up while `database` is in the midst of a table.
  CuptiDialect dialect_;
};

}  // namespace cuperturb
