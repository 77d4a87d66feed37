// Writing results without ever overwriting one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cuperturb {

/// Creates the folder unless it is there. Throws InputError if it cannot be written.
void require_writable_folder(const std::filesystem::path& folder);

/// A result holds command lines and output, and nsys's report the whole environment.
std::filesystem::path kept_private(std::filesystem::path folder);

/// Creates the requested folder, or a new one under cuperturb-out, and makes sure that it can be
/// written. Throws InputError if it cannot, or if the folder holds anything.
std::filesystem::path claim_output_folder(const std::optional<std::filesystem::path>& requested);

/// Creates a folder that must not exist yet. Throws InputError.
void create_new_folder(const std::filesystem::path& folder);

/// Replaces `file` in one step, so that a reader never sees half of it. Throws InputError.
void save_file(const std::filesystem::path& file, const std::string& content);

/// Now, in UTC, in a strftime format.
std::string utc_now(const char* format);

}  // namespace cuperturb
