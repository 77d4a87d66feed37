// How kernels, files and commands are spelled.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cuperturb {

/// A kernel's demangled name without its parameters.
std::string kernel_name(const std::string& symbol);

/// The function's own name, without its type, scopes, template arguments and parameters.
std::string bare_kernel_name(const std::string& symbol);

/// "264 × 1024" from a format::launch_shape(); empty if it is unknown.
std::string shape_text(std::uint64_t shape);

/// The part of a path after its last slash.
inline std::string base_name(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

/// The words of a command, quoted so that a shell reads them back.
std::string command_text(const std::vector<std::string>& words);

}  // namespace cuperturb
