#include "analysis/read/profiles/cupti_tables.hpp"

#include <fmt/core.h>

#include <array>

namespace cuperturb {
namespace {

constexpr const char* cupti_memsets = "CUPTI_ACTIVITY_KIND_MEMSET";

/// From a correlation, a stream and an event.
CallLink event_record_in(const Row& row) {
  return {row.id(0), stream_or_zero(row.id(1)), row.is_null(2) ? 0 : subject_of_event(row.id(2))};
}

}  // namespace

void note_stream_flag(Timeline& timeline, std::uint32_t stream, std::int64_t flag) {
  constexpr std::array kinds{StreamKind::blocking, StreamKind::non_blocking,
                             StreamKind::legacy_default};
  if (flag >= 1 && flag <= std::ssize(kinds)) {
    timeline.stream_kinds[stream] = kinds.at(flag - 1);
  }
}

CuptiTables::Process& CuptiTables::process(std::uint64_t global_id) {
  const auto [entry, is_new] = processes.try_emplace(pid_in(global_id));
  // Most files hold one process, and growing its lists step by step would double their memory.
  if (is_new && processes.size() == 1) {
    Timeline& timeline = entry->second.timeline;
    timeline.operations.reserve(
        strings_.most_rows_in(cupti_kernels) + strings_.most_rows_in(cupti_copies) +
        strings_.most_rows_in(cupti_memsets) + strings_.most_rows_in(cupti_graphs));
    timeline.calls.reserve(strings_.most_rows_in(cupti_calls));
  }
  return entry->second;
}

NameId CuptiTables::name(Process& owner, std::int64_t id) const {
  const auto [entry, is_new] = owner.stored_names.try_emplace(id);
  if (is_new) {
    entry->second = owner.timeline.names.intern(stored_string(id));
  }
  return entry->second;
}

void CuptiTables::read_operations(std::string_view table, OperationKind kind,
                                  std::string_view own_columns, const Describe& describe) {
  const std::string columns = fmt::format(
      "start end deviceId streamId correlationId globalPid graphNodeId runtimeCorrelationId {}",
      own_columns);
  database.for_each_row(table, columns, 4, [&](const Row& row) {
    Process& owner = process(row.amount(5));
    // nvprof gives a copy that the runtime made the driver's call as its correlationId.
    Operation operation{.start = row[0],
                        .end = dialect_.zero_is_no_time && row[0] == 0 ? -1 : row[1],
                        .stream = row.id(3),
                        .correlation = row.id(7) != 0 ? row.id(7) : row.id(4),
                        .device = static_cast<std::uint8_t>(row[2]),
                        .kind = kind,
                        .in_graph = row[6] != 0};
    describe(row.from(8), owner, operation);
    owner.add(operation);
  });
}

void CuptiTables::read_kernels(std::string_view table) {
  const auto describe = [this](const Row& own, Process& owner, Operation& kernel) {
    kernel.name = name(owner, own[0]);
    kernel.registers_per_thread = static_cast<std::uint16_t>(own[1]);
    kernel.amount = format::launch_shape(own.amount(2) * own.amount(3) * own.amount(4),
                                         own.amount(5) * own.amount(6) * own.amount(7));
    kernel.shared_memory_kib = kib_rounded_up(own.amount(8) + own.amount(9));
  };
  read_operations(table, OperationKind::kernel,
                  "mangledName|demangledName|shortName|name registersPerThread gridX gridY gridZ "
                  "blockX blockY blockZ staticSharedMemory dynamicSharedMemory",
                  describe);
}

void CuptiTables::read_copies(std::string_view table) {
  const auto describe = [this](const Row& own, Process& /*owner*/, Operation& copy) {
    const auto is_pageable = [&](int side) {
      return !own.is_null(side) && own[side] == dialect_.pageable;
    };
    // Managed memory moves on a page fault, with no call that could block.
    constexpr std::int64_t first_migration = 11;
    constexpr std::int64_t asked_by_the_program = 1;
    copy.migrates = own[1] >= first_migration && own[4] != asked_by_the_program;
    copy.amount = own.amount(0);
    copy.direction = direction_of_copy_kind(own[1]);
    copy.pageable = own[1] < first_migration && (is_pageable(2) || is_pageable(3));
  };
  read_operations(table, OperationKind::copy, "bytes copyKind srcKind dstKind migrationCause",
                  describe);
}

void CuptiTables::read_memsets_events_and_waits() {
  read_operations(
      cupti_memsets, OperationKind::memset, "bytes",
      [](const Row& own, Process& /*owner*/, Operation& memset) { memset.amount = own.amount(0); });
  const std::string columns = "correlationId streamId eventId|cudaEventId globalPid";
  database.for_each_row("CUPTI_ACTIVITY_KIND_CUDA_EVENT", columns, 0, [this](const Row& row) {
    process(row.amount(3)).links.push_back(event_record_in(row));
  });
  database.for_each_row(
      "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", columns + " start end syncType|type", 0,
      [this](const Row& row) {
        process(row.amount(3)).add_wait({row[4], row[5]}, event_record_in(row), row[6]);
      });
}

}  // namespace cuperturb
