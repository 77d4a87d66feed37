#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>

namespace cuperturb {

/// For each name, one of at most `width` characters that no other of them has. A long name loses
/// its namespaces and then its end; names that begin alike keep the words in which they differ, as
/// in "device_kernel<…128…bfloat16_t…".
std::map<std::string, std::string> brief_names(const std::set<std::string>& names,
                                               std::size_t width);

}  // namespace cuperturb
