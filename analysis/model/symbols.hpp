// How kernels, files, commands and hosts are spelled.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cuperturb {

/// A kernel's demangled name without its parameters.
std::string kernel_name(const std::string& symbol);

/// The function's own name, without its type, scopes, template arguments and parameters.
std::string bare_kernel_name(const std::string& symbol);

struct SourceLine {
  std::string rest;  ///< Of the name.
  int line = 0;
};

/// For the kernels that OpenACC, OpenMP and CUDA Fortran name by the line of their loop.
std::optional<SourceLine> source_line_in(const std::string& name);

/// "264 × 1024" from a format::launch_shape(); empty if it is unknown.
std::string shape_text(std::uint64_t shape);

/// The part of a path after its last slash.
inline std::string base_name(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

/// The words of a command, quoted so that a shell reads them back.
std::string command_text(const std::vector<std::string>& words);

// Slurm's notation for a set of hosts, such as "gpu[01-04,17],login1".

using Hosts = std::set<std::string>;

/// Names may also be separated by white space. Throws InputError.
Hosts hosts_in(std::string_view list);

std::string host_list(const Hosts& hosts);

}  // namespace cuperturb
