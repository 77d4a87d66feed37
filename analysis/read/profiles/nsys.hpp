// Reads the SQLite export of Nsight Systems, from version 2022 on.
#pragma once

#include <cstdint>

#include "analysis/model/imported_trace.hpp"
#include "analysis/read/profiles/database.hpp"

namespace cuperturb {

/// A global id holds the machine, the process and the thread.
inline constexpr unsigned global_id_bits = 24;

[[nodiscard]] constexpr std::uint32_t thread_in(std::uint64_t global_id) {
  return static_cast<std::uint32_t>(global_id & ((1U << global_id_bits) - 1));
}

[[nodiscard]] constexpr std::uint32_t pid_in(std::uint64_t global_id) {
  return thread_in(global_id >> global_id_bits);
}

[[nodiscard]] bool is_nsys_export(const Database& database);

/// Throws InputError if it holds no GPU work.
ImportedTrace read_nsys_export(const Database& database);

/// Adds the versions, the GPUs, the kinds of the streams and nsys's own warning to a trace that
/// has its processes.
void read_nsys_setting(const Database& database, ImportedTrace& trace);

}  // namespace cuperturb
