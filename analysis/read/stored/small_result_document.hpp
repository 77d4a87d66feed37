// A fleet is a folder of NODE/result.json, or of NODE/gpuN/result.json.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/model/small_result.hpp"

namespace cuperturb {

inline constexpr int small_result_format_version = 1;
inline constexpr const char* small_result_file_name = "result.json";
/// Beside it, until the result is whole.
inline constexpr const char* saved_parts_folder_name = "unfinished";

std::string small_result_document(const SmallResult& result);

/// Whether `path` is a small result, under any name, or a folder that holds one.
[[nodiscard]] bool is_small_result(const std::filesystem::path& path);
/// From such a path. Throws InputError.
SmallResult read_small_result(const std::filesystem::path& path);

}  // namespace cuperturb
