#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <string>

namespace cuperturb {

/// The first `limit` bytes of a file. Throws InputError with the system's reason.
std::string read_file(const std::filesystem::path& file,
                      std::size_t limit = std::numeric_limits<std::size_t>::max());

}  // namespace cuperturb
