// Slurm's notation for a set of hosts, such as "gpu[01-04,17],login1".
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace cuperturb {

using Hosts = std::set<std::string>;

/// Names may also be separated by white space. Throws InputError.
Hosts hosts_in(std::string_view list);

std::string host_list(const Hosts& hosts);

}  // namespace cuperturb
