#include "tool/suite/fleet/node_name.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <cstdlib>

namespace cuperturb {
namespace {

constexpr const char* node_placeholder = "%h";

std::string full_host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string short_host_name() {
  const std::string name = full_host_name();
  return name.substr(0, name.find('.'));
}

void blank_out_word(std::string& text, const std::string& word) {
  const std::string stand_in = "(node)";
  const auto is_in_a_word = [&text](std::size_t index) {
    return index < text.size() && std::isalnum(static_cast<unsigned char>(text[index])) != 0;
  };
  for (std::size_t at = text.find(word); !word.empty() && at != std::string::npos;) {
    const bool stands_alone = !is_in_a_word(at - 1) && !is_in_a_word(at + word.size());
    if (stands_alone) {
      text.replace(at, word.size(), stand_in);
    }
    at = text.find(word, at + (stands_alone ? stand_in.size() : 1));
  }
}

}  // namespace

std::string node_name() {
  // An mpirun inside a job can pass the first node's variables on to all the others.
  const bool is_under_mpirun =
      std::getenv("OMPI_COMM_WORLD_RANK") != nullptr || std::getenv("MPI_LOCALRANKID") != nullptr;
  const char* const from_slurm = std::getenv("SLURMD_NODENAME");
  return from_slurm != nullptr && *from_slurm != '\0' && !is_under_mpirun ? from_slurm
                                                                          : short_host_name();
}

bool has_node_placeholder(const std::filesystem::path& folder) {
  return folder.native().find(node_placeholder) != std::string::npos;
}

std::filesystem::path folder_of_this_node(const std::filesystem::path& folder) {
  return boost::replace_all_copy(folder.native(), node_placeholder, node_name());
}

void forget_node_name(SmallResult& result) {
  for (const std::string& name : {full_host_name(), short_host_name(), node_name()}) {
    blank_out_word(result.failure, name);
    for (std::string& warning : result.warnings) {
      blank_out_word(warning, name);
    }
    for (WorkloadResult& workload : result.workloads) {
      blank_out_word(workload.problem, name);
      blank_out_word(workload.command, name);
    }
  }
  std::ranges::for_each(result.candidates, forget_node_name);
}

}  // namespace cuperturb
