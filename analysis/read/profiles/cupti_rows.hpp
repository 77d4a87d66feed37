// Nsight Systems and nvprof both store CUPTI's records as rows, under different names.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "analysis/read/profiles/database.hpp"
#include "analysis/read/profiles/records.hpp"

namespace cuperturb {

inline constexpr std::string_view kernel_size_columns =
    "registersPerThread gridX gridY gridZ blockX blockY blockZ staticSharedMemory "
    "dynamicSharedMemory";

inline void read_kernel_size(const Row& row, Operation& kernel) {
  kernel.registers_per_thread = static_cast<std::uint16_t>(row[0]);
  kernel.amount = format::launch_shape(row.amount(1) * row.amount(2) * row.amount(3),
                                       row.amount(4) * row.amount(5) * row.amount(6));
  kernel.shared_memory_kib = kib_rounded_up(row.amount(7) + row.amount(8));
}

/// From a correlation, a stream and an event.
inline CallLink event_record_in(const Row& row) {
  return {row.id(0), stream_or_zero(row.id(1)), row.is_null(2) ? 0 : subject_of_event(row.id(2))};
}

/// From a start, an end, a correlation, a stream, an event and a type.
inline HostCall wait_in(const Row& row) {
  const CallLink link = event_record_in(row.from(2));
  return {.begin = row[0],
          .end = row[1],
          .stream = link.stream,
          .subject = link.subject,
          .correlation = link.correlation,
          .kind = kind_of_wait_type(row[5])};
}

/// From columns in the order of Device's members.
inline Device device_in(const Row& row, std::string name) {
  return {row.id(0), std::move(name), row.id(2), row.id(3),
          row.id(4), row.id(5),       row.id(6), row.id(7)};
}

}  // namespace cuperturb
