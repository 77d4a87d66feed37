// Reads the SQLite database that nvprof --export-profile writes.
#pragma once

#include "analysis/model/imported_trace.hpp"
#include "analysis/read/profiles/database.hpp"

namespace cuperturb {

[[nodiscard]] bool is_nvprof_database(const Database& database);

/// Throws InputError if it holds no GPU work.
ImportedTrace read_nvprof_database(const Database& database);

}  // namespace cuperturb
